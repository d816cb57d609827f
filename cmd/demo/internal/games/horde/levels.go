package horde

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

//go:embed levels
var levelFiles embed.FS

// loadedLevel is a level that is in the world. All are loaded at the start, since
// loading allocates, and all but one are disabled.
type loadedLevel struct {
	Root ecs.Entity
	// Ground has the Walls that monsters find their way on. With no Position, it stops nothing.
	Ground ecs.Entity
	Bounds components.Rect
	Start  vec
}

// loadLevels loads the built-in levels, or a file in place of both.
func (g *Game) loadLevels(file string) error {
	scene.Must(ecs.NewPool(g.World, "brazier", ecs.Prefab{
		ecs.Value(position{}), ecs.Value(sprite{Image: components.ImageNamed("brazier"), Layer: floorLayer}), ecs.Value(components.Animation{Count: 6, Rate: 9}),
	}, pools.Config{Warm: 64}))
	if file == "" {
		for i, name := range [...]string{"levels/graveyard.tmx", "levels/crypt.tmx"} {
			g.Levels[i] = scene.Must(g.prepare(scene.Must(tiled.Load(g.World, levelFiles, name))))
		}
		return nil
	}
	level, err := tiled.LoadFile(g.World, file)
	if err == nil {
		g.Levels[0], err = g.prepare(level)
	}
	if err != nil {
		return fmt.Errorf("-level: %w", err)
	}
	g.Levels[1] = g.Levels[0]
	return nil
}

func (g *Game) prepare(level *tiled.Level) (loadedLevel, error) {
	for _, art := range level.Pictures {
		g.tiles[art.Name] = art
	}
	edge := level.Bounds
	start := vec{X: edge.MinX + edge.MaxX, Y: edge.MinY + edge.MaxY}.Scale(0.5)
	for _, o := range level.Objects {
		if pool := g.World.PoolOf(o.Entity); pool != nil && pool.Name() != "brazier" {
			return loadedLevel{}, fmt.Errorf("object %d has the class %q, which the game spawns by itself; give it another", o.ID, o.Class)
		}
		if o.Class == "start" || o.Name == "start" {
			start = vec(o.Centre)
		}
	}
	ground := ground{level.Walls(), position{X: edge.MinX, Y: edge.MinY}}
	start, ok := ground.openNear(start)
	if !ok {
		return loadedLevel{}, errors.New("the map has no open ground to stand on")
	}
	l := loadedLevel{level.Root, g.World.Spawn(ecs.Value(ground.Walls)), edge, start}
	g.flow.reserve(len(ground.Filled))
	return l, nil
}

// Pictures returns the levels' tiles.
func (g *Game) Pictures() []components.Picture {
	return slices.SortedFunc(maps.Values(g.tiles), func(a, b components.Picture) int { return cmp.Compare(a.Name, b.Name) })
}

func (g *Game) level() *loadedLevel { return &g.Levels[g.Stage%len(g.Levels)] }

// leadTo shows the monsters the way to a goal.
func (g *Game) leadTo(goal vec) {
	l := g.level()
	if walls := g.walls.Get(l.Ground); walls != nil && walls.Columns > 0 { // the inspector can despawn or edit it
		g.flow.leadTo(goal, ground{*walls, position{X: l.Bounds.MinX, Y: l.Bounds.MinY}})
	}
}

// enterStage starts a stage. The levels take turns, with tougher monsters each time.
func (g *Game) enterStage(stage int) {
	g.Stage, g.Clock, g.Beam, g.Warden, g.Shield, g.Hunters = stage, 0, beam{}, ecs.Entity{}, 0, 0
	for _, l := range g.Levels {
		g.World.SetTreeEnabled(l.Root, l.Root == g.level().Root)
	}
	g.World.DespawnAll(g.chasers)
	g.World.DespawnAll(g.lying)
	g.World.DespawnAll(g.fleeting)
	*g.positions.Get(g.Hero), *g.velocities.Get(g.Hero) = position(g.level().Start), velocity{}
	g.cameraTargets.Get(g.Hero).Bounds = g.level().Bounds
	ecs.EventsOf[components.Teleported](g.World).Send(components.Teleported{Entity: g.Hero})
	g.leadTo(g.level().Start)
	g.fillRanks(320)
}
