package scene

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

//go:embed levels
var levelFiles embed.FS

// The grid that monsters find their way on has at most this many cells along a side.
const groundSide = 256

// hordeLevel is a level that is in the world. All are loaded at the start, since
// loading allocates, and all but one are disabled.
type hordeLevel struct {
	Root ecs.Entity
	// Ground is never enabled. It has all of the level's walls as one grid.
	Ground ecs.Entity
	Bounds components.Rect
	Start  vec
}

// loadLevels loads the built-in levels, or a file in place of both.
func (g *horde) loadLevels(file string) (err error) {
	must(ecs.NewPool(g.World, "brazier", ecs.Prefab{
		ecs.Value(position{}), ecs.Value(sprite{Image: image("brazier"), Layer: floorLayer}), ecs.Value(components.Animation{Count: 6, Rate: 9}),
	}, pools.Config{Warm: 64}))
	if file == "" {
		for i, name := range [...]string{"levels/graveyard.tmx", "levels/crypt.tmx"} {
			g.Levels[i] = must(g.loadLevel(levelFiles, name))
		}
		return nil
	}
	// A map's tilesets may lie above its own folder.
	if file, err = filepath.Abs(file); err != nil {
		return err
	}
	top := filepath.VolumeName(file) + string(filepath.Separator)
	if g.Levels[0], err = g.loadLevel(os.DirFS(top), filepath.ToSlash(strings.TrimPrefix(file, top))); err != nil {
		return fmt.Errorf("-level: %w", err)
	}
	g.Levels[1] = g.Levels[0]
	return nil
}

func (g *horde) loadLevel(files fs.FS, name string) (hordeLevel, error) {
	level, err := tiled.Load(g.World, files, name)
	if err != nil {
		return hordeLevel{}, err
	}
	for _, p := range level.Pictures {
		g.Art[p.Name] = render.Art{Name: p.Name, Image: p.Image, Frames: p.Frames}
	}
	edge := level.Bounds
	start := vec{X: edge.MinX + edge.MaxX, Y: edge.MinY + edge.MaxY}.Scale(0.5)
	for _, o := range level.Objects {
		if pool := g.World.PoolOf(o.Entity); pool != nil && pool.Name() != "brazier" {
			return hordeLevel{}, fmt.Errorf("object %d has the class %q, which the game spawns by itself; give it another", o.ID, o.Class)
		}
		if o.Class == "start" || o.Name == "start" {
			start = vec(o.Centre)
		}
	}
	ground := g.survey(level)
	start, ok := ground.openNear(start)
	if !ok {
		return hordeLevel{}, errors.New("the map has no open ground to stand on")
	}
	l := hordeLevel{level.Root, g.World.Spawn(ecs.Value(ground.Walls)), edge, start}
	g.flow.reserve(len(ground.Filled))
	return l, nil
}

// survey lays one grid over a level, whose walls may be in several or in none.
func (g *horde) survey(level *tiled.Level) ground {
	var grids []ground
	cell, edge := vec{X: 48, Y: 48}, level.Bounds
	for e := range g.World.Children(level.Root) {
		if walls := g.walls.Get(e); walls != nil {
			grids, cell = append(grids, ground{*walls, g.at(e)}), vec{X: walls.CellWidth, Y: walls.CellHeight}
		}
	}
	width, height := edge.MaxX-edge.MinX, edge.MaxY-edge.MinY
	all := ground{components.Walls{CellWidth: max(cell.X, width/groundSide), CellHeight: max(cell.Y, height/groundSide)}, vec{X: edge.MinX, Y: edge.MinY}}
	all.Columns = int(math.Ceil(float64(width / all.CellWidth)))
	all.Filled = make([]bool, all.Columns*int(math.Ceil(float64(height/all.CellHeight))))
	for i := range all.Filled {
		for _, grid := range grids {
			all.Filled[i] = all.Filled[i] || grid.blocks(all.point(i, 0.5, 0.5))
		}
	}
	return all
}

func (g *horde) level() *hordeLevel { return &g.Levels[g.Stage%len(g.Levels)] }

func (g *horde) ground() ground {
	l := g.level()
	return ground{*g.walls.Get(l.Ground), vec{X: l.Bounds.MinX, Y: l.Bounds.MinY}}
}

// enterStage starts a stage. The levels take turns, with tougher monsters each time.
func (g *horde) enterStage(stage int) {
	g.Stage, g.Clock, g.Beam, g.Warden, g.Shield = stage, 0, beam{}, ecs.Entity{}, 0
	for _, l := range g.Levels {
		g.enable(l.Root, l.Root == g.level().Root)
		g.World.SetEnabled(l.Ground, false)
	}
	g.crowd.Clear()
	g.World.DespawnAll(g.lying)
	g.World.DespawnAll(g.fleeting)
	*g.positions.Get(g.Hero), *g.velocities.Get(g.Hero) = position(g.level().Start), velocity{}
	g.cameraTargets.Get(g.Hero).Bounds = g.level().Bounds
	if g.snap != nil {
		g.snap(g.Hero)
	}
	g.flow.leadTo(g.level().Start, g.ground())
	g.fillRanks(320)
}

func (g *horde) enable(e ecs.Entity, on bool) {
	g.World.SetEnabled(e, on)
	for child := range g.World.Children(e) {
		g.enable(child, on)
	}
}
