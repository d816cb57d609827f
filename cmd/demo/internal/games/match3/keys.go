package match3

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/render"
)

// keys is the state of play by keys or a gamepad.
type keys struct {
	Cursor cell
	Keyed  bool // they were used last, so the cursor is shown
}

var arrows = [...]struct {
	action components.Actions
	dx, dy float32
}{{scene.Left, -cellSize, 0}, {scene.Right, cellSize, 0}, {scene.Up, 0, -cellSize}, {scene.Down, 0, cellSize}}

// chooseByKeys moves the cursor, which takes a gem that has been picked along with it.
func (g *Game) chooseByKeys(in components.Input) {
	if (in.Held | in.Released).Has(scene.Point | scene.Finger) { // a finger's drag presses the arrows too
		g.Keyed = false
		return
	}
	g.Keyed = g.Keyed || in.Pressed != 0
	at := g.Cursor.centre()
	if in.Pressed.Has(scene.Act) && g.Selected == g.Cursor {
		g.Selected = noCell
	} else if in.Pressed.Has(scene.Act) {
		g.Selected = cellUnder(scene.At(at.X, at.Y))
	}
	for _, a := range arrows {
		if next := cellUnder(scene.At(at.X+a.dx, at.Y+a.dy)); in.Pressed.Has(a.action) && next != noCell {
			if g.Selected == g.Cursor {
				g.swap(g.Cursor, next)
			}
			g.Cursor = next
			return
		}
	}
}

func (g *Game) paintCursor(c *render.Canvas) {
	const thick = 3
	at := g.Cursor.centre()
	x, y := at.X-cellSize/2, at.Y-cellSize/2
	for _, far := range [...]float32{0, cellSize - thick} {
		c.Rect(x, y+far, cellSize, thick, neon.White)
		c.Rect(x+far, y, thick, cellSize, neon.White)
	}
}
