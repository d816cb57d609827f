package work

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

const hillCell, hillColumns = 16, 1600

// hills is a grid with a wall at each end, and between them slopes, crests, flats and steps.
func hills() components.Walls {
	shape := func(left, right float32) components.CellShape {
		p, err := components.NewPolygon(components.Vec{Y: left}, components.Vec{X: hillCell, Y: right}, components.Vec{X: hillCell, Y: hillCell}, components.Vec{Y: hillCell})
		check(err)
		return components.CellShape{Polygons: []components.Polygon{p}}
	}
	walls := components.Walls{Columns: hillColumns, CellWidth: hillCell, CellHeight: hillCell, Shapes: []components.CellShape{shape(hillCell, 0), shape(0, hillCell), shape(12, 12)}}
	for _, row := range [...]string{"................", "................", "................", "...1#2..........", "..1###2..12..33.", "################"} {
		for x := range hillColumns {
			cell := row[x%len(row)]
			if x == 0 || x == hillColumns-1 {
				cell = '#'
			}
			walls.Filled, walls.ShapeOf = append(walls.Filled, cell != '.'), append(walls.ShapeOf, uint16(max(cell, '0')-'0'))
		}
	}
	return walls
}

// steerCharacters turns them at walls, and has them jump now and then.
func steerCharacters(all *ecs.Query3[components.Character, components.Gravity, velocity], tick uint64) (grounded uint64) {
	for e, row := range all.All() {
		c, g, v := row.Get()
		if !c.Left.IsZero() {
			v.X = 120
		} else if !c.Right.IsZero() {
			v.X = -120
		}
		if !g.Ground.IsZero() {
			if grounded++; (tick+uint64(7*e.Index()))%200 == 0 {
				v.Y = -200
			}
		}
	}
	return grounded
}

// characters run over the hills, through each other. The sum is how many are on the ground.
func characters(n int) Prepared {
	return func() Trial {
		w, p := colliderPool(n, value[velocity](), value[components.Solid](), ecs.Value(components.Gravity{Y: 900}), ecs.Value(components.Character{StepUp: 4}))
		w.Spawn(value[position](), ecs.Value(hills()))
		spawner := ecs.NewSpawner3[position, velocity, components.Collider](p)
		for i := range n {
			at := position{X: 2*hillCell + float32(i*(hillColumns-4)*hillCell/n), Y: 2 * hillCell}
			spawner.Spawn(at, velocity{X: float32(i%2*240 - 120)}, components.Collider{HalfWidth: 5, HalfHeight: 7, Layer: 2, Mask: 1})
		}
		all := ecs.NewQuery3[components.Character, components.Gravity, velocity](w)
		movement, collisions := systems.NewMovement(w), systems.NewCollisions(w, n)
		solids, tick, grounded := systems.NewSolids(w, collisions), ecs.Tick{Dt: dt}, uint64(0)
		return packed(Trial{Entities: n, Sum: func() uint64 { return grounded }, Run: func() {
			tick.N++
			grounded = steerCharacters(all, tick.N)
			movement.Update(tick)
			collisions.Update(tick)
			solids.Update(tick)
		}})
	}
}
