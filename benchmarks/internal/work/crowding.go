package work

import (
	"math"

	"github.com/jakecoffman/cp/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

// A crowd is circles that all steer toward the origin. It starts as a disc with
// little room to spare, and has packed by the end of its set-up. The engines
// give different places, so the sum is how far the crowd reaches, which shows how
// far each lets it be crushed.
const (
	crowdSpeed, crowdSteering = 40, 0.05
	crowdSetupTicks           = 120
)

// crowdPlace is on a spiral that covers a disc evenly.
func crowdPlace(i int) (x, y float64) {
	sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
	distance := 1.2 * circleRadius * math.Sqrt(float64(i)+0.5)
	return distance * cos, distance * sin
}

func steerToOrigin(x, y, vx, vy float64) (float64, float64) {
	toward := -crowdSpeed / (math.Sqrt(x*x+y*y) + 1)
	return vx + crowdSteering*(x*toward-vx), vy + crowdSteering*(y*toward-vy)
}

func packed(t Trial) Trial {
	for range crowdSetupTicks {
		t.Run()
	}
	return t
}

func steerCrowd(crowd *ecs.Query2[position, velocity]) {
	for _, row := range crowd.All() {
		at, v := row.Get()
		x, y := steerToOrigin(float64(at.X), float64(at.Y), float64(v.X), float64(v.Y))
		*v = velocity{X: float32(x), Y: float32(y)}
	}
}

func respawnCrowd(n int) Prepared {
	return func() Trial {
		trial, _ := packedCrowd(n)
		return trial
	}
}

func packedCrowd(n int) (Trial, *systems.Collisions) {
	w, p := colliderPool(n, value[velocity](), value[components.Solid]())
	spawner, crowd := ecs.NewSpawner1[position](p), ecs.NewQuery2[position, velocity](w)
	for i := range n {
		x, y := crowdPlace(i)
		spawner.Spawn(position{X: float32(x), Y: float32(y)})
	}
	movement, collisions := systems.NewMovement(w), systems.NewCollisions(w, n)
	collisions.Reserve(8 * n)
	solids, tick := systems.NewSolids(w, collisions), ecs.Tick{Dt: dt}
	return packed(Trial{Entities: n, Run: func() {
		steerCrowd(crowd)
		movement.Update(tick)
		collisions.Update(tick)
		solids.Update(tick)
	}, Sum: func() (reach uint64) {
		for _, row := range crowd.All() {
			at, _ := row.Get()
			reach = max(reach, uint64(components.Vec(*at).Length()))
		}
		return reach
	}}), collisions
}

// handCrowd is what a game would write for equal circles: one list of the pairs that nearly
// touch, eight pushes in float32, and velocities that lose what the pushes took back.
func handCrowd(n int) Prepared {
	return func() Trial {
		const width, pushes = 2 * circleRadius, 8
		places, unpushed, velocities := make([]position, n), make([]position, n), make([]velocity, n)
		for i := range places {
			x, y := crowdPlace(i)
			places[i] = position{X: float32(x), Y: float32(y)}
		}
		bound := 1.5 * components.Vec(places[n-1]).Length()
		g := newUniformGrid(n, -bound, bound, 1.25*width)
		return packed(Trial{Entities: n, Run: func() {
			for i, at := range places {
				x, y := steerToOrigin(float64(at.X), float64(at.Y), float64(velocities[i].X), float64(velocities[i].Y))
				velocities[i] = velocity{X: float32(x), Y: float32(y)}
				places[i] = position{X: at.X + float32(x)*dt, Y: at.Y + float32(y)*dt}
			}
			copy(unpushed, places)
			g.findPairs(places)
			for range pushes {
				for _, p := range g.pairs {
					a, b := &places[p[0]], &places[p[1]]
					dx, dy := a.X-b.X, a.Y-b.Y
					if square := dx*dx + dy*dy; square < width*width && square > 0 {
						push := width/2/float32(math.Sqrt(float64(square))) - 0.5
						a.X, a.Y, b.X, b.Y = a.X+dx*push, a.Y+dy*push, b.X-dx*push, b.Y-dy*push
					}
				}
			}
			for i, at := range places {
				velocities[i].X += (at.X - unpushed[i].X) * (1 / dt)
				velocities[i].Y += (at.Y - unpushed[i].Y) * (1 / dt)
			}
		}, Sum: func() (reach uint64) {
			for _, at := range places {
				reach = max(reach, uint64(components.Vec(at).Length()))
			}
			return reach
		}})
	}
}

// chipmunkCrowd has cells as wide as a circle, and ten for each, as Chipmunk's manual advises.
// Its version is the one that Ebitengine requires.
func chipmunkCrowd(n int) Prepared {
	return func() Trial {
		space, crowd := cp.NewSpace(), make([]*cp.Body, n)
		space.UseSpatialHash(2*circleRadius, 10*n)
		for i := range crowd {
			x, y := crowdPlace(i)
			crowd[i] = space.AddBody(cp.NewBody(1, cp.INFINITY))
			crowd[i].SetPosition(cp.Vector{X: x, Y: y})
			space.AddShape(cp.NewCircle(crowd[i], circleRadius, cp.Vector{}))
		}
		return packed(Trial{Entities: n, Run: func() {
			for _, body := range crowd {
				at, v := body.Position(), body.Velocity()
				body.SetVelocity(steerToOrigin(at.X, at.Y, v.X, v.Y))
			}
			space.Step(dt)
		}, Sum: func() (reach uint64) {
			for _, body := range crowd {
				reach = max(reach, uint64(body.Position().Length()))
			}
			return reach
		}})
	}
}
