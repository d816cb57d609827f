package arena

import (
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	colours = [seats]color.NRGBA{neon.Cyan, neon.Pink, neon.Green, neon.Amber}
	names   = [seats]string{"P1 ", "P2 ", "P3 ", "P4 "}
	rounds  = [seats]string{"BLUE WINS THE ROUND", "PINK WINS THE ROUND", "GREEN WINS THE ROUND", "AMBER WINS THE ROUND"}
	matches = [seats]string{"BLUE WINS THE MATCH!", "PINK WINS THE MATCH!", "GREEN WINS THE MATCH!", "AMBER WINS THE MATCH!"}
	title   = neon.NewTypeface(60)
	dim     = neon.RGB(0x262b55)
)

// Show adds the floor, the ring and the scores to the sprites.
func (g *Game) Show(view *render.Game) {
	view.Under, view.WorldUnder, view.Over = neon.Sky(neon.Violet, neon.Cyan), paintFloor, g.paintScores
	view.WorldOver = func(c *render.Canvas) {
		g.paintRing(c)
		for seat, f := range g.Fighters {
			if at, shown := view.Position(f.Entity); shown {
				g.paintHealth(c, seat, at)
			}
		}
	}
}

func paintFloor(c *render.Canvas) {
	for row, line := range plan {
		for column := range line {
			x, y := float32(column*cell), top+float32(row*cell)
			if !isWall(column, row) {
				c.Rect(x+cell/2-1, y+cell/2-1, 2, 2, dim)
				continue
			}
			c.Rect(x, y, cell, cell, neon.RGB(0x151338))
			for _, side := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
				if !isWall(column+side[0], row+side[1]) {
					c.Rect(x+float32(max(side[0], 0)*(cell-2)), y+float32(max(side[1], 0)*(cell-2)),
						float32(2+side[1]*side[1]*(cell-2)), float32(2+side[0]*side[0]*(cell-2)), neon.Violet)
				}
			}
		}
	}
}

func (g *Game) paintRing(c *render.Canvas) {
	const dashes = 90
	for i := range dashes {
		angle := 2*math.Pi*float32(i)/dashes + float32(g.Clock)/400
		from, to := centre.Add(vec{X: g.ring()}.Rotate(angle)), centre.Add(vec{X: g.ring()}.Rotate(angle+4.0/dashes))
		c.Line(from.X, from.Y, to.X, to.Y, 12, color.NRGBA{R: 255, G: 60, B: 60, A: 50})
		c.Line(from.X, from.Y, to.X, to.Y, 3, neon.RGB(0xff5050))
	}
}

func (g *Game) paintHealth(c *render.Canvas, seat int, at position) {
	c.Rect(at.X-20, at.Y-32, 40, 4, dim)
	c.Rect(at.X-20, at.Y-32, 40*float32(g.Fighters[seat].Health)/fullHealth, 4, colours[seat])
	if seat == g.Seat() {
		c.Line(at.X-7, at.Y-46, at.X+1, at.Y-38, 3, neon.White)
		c.Line(at.X+7, at.Y-46, at.X-1, at.Y-38, 3, neon.White)
	}
}

func (g *Game) paintScores(c *render.Canvas) {
	c.Rect(0, 0, scene.Width, top, neon.RGB(0x070818))
	for seat := range seats {
		x, name := float32(24+seat*scene.Width/seats), names[seat]
		if seat == g.Seat() {
			name = "YOU "
		} else if !g.Seats.Present[seat] {
			name = "BOT "
		}
		neon.Note.Pen(c, x, 4, colours[seat]).Text(name)
		neon.Note.Pen(c, x+84, 4, neon.White).Int(g.Scores[seat])
		for win := range winsToMatch {
			fill := dim
			if win < g.Wins[seat] {
				fill = colours[seat]
			}
			c.Rect(x+float32(win*62), 46, 56, 6, fill)
		}
	}
	if !neon.PaintLink(c, g.Net) {
		g.paintTitle(c)
	}
}

func (g *Game) paintTitle(c *render.Canvas) {
	const y = 290
	switch {
	case g.Clock < readyTicks:
		title.Pen(c, 345, y, neon.White).Text("ROUND ").Int(g.Round)
	case g.Cheering == 0:
	case g.Winner == nobody:
		title.PaintCentred(c, y, neon.White, "A DRAW")
	case g.matchIsWon():
		title.PaintCentred(c, y, colours[g.Winner], matches[g.Winner])
	default:
		title.PaintCentred(c, y, colours[g.Winner], rounds[g.Winner])
	}
}
