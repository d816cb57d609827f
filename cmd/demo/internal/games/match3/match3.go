// Package match3 is a game of swapping gems, which return to their pool when matched.
package match3

import (
	"image/color"
	"math"
	"math/bits"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
)

type (
	position = components.Position
	sprite   = components.Sprite
)

const (
	cellSize            = 64
	boardLeft, boardTop = (scene.Width - boardSide*cellSize) / 2, 32
	glideStep           = 12 // pixels a tick
	thinkTicks          = 25
	gemPoints           = 10
)

var (
	gemImage   = components.ImageNamed("gem")
	gemColours = [gemKinds]color.NRGBA{neon.Cyan, neon.Pink, neon.Green, neon.Violet, neon.Gold, neon.Amber}
)

type state struct {
	Kinds    board
	Gems     [len(board{})]ecs.Entity
	Selected cell    `ecs:"min=-1,max=63"`
	Swapped  [2]cell `ecs:"min=-1,max=63"` // a swap that has yet to be judged
	// Cascade counts the matches that the last swap has led to, and multiplies their points.
	Score, Cascade int
	Still          int // ticks since the board came to rest
}

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	*keys
	gems      *ecs.Pool
	dropper   *ecs.Spawner2[position, sprite]
	positions *ecs.Accessor[position]
	sparks    neon.Sparks
}

// New starts a game.
func New(seed uint64) *Game {
	s, w := scene.Start("match3", seed)
	g := &Game{Base: s, state: scene.State[state](s, "match3"), positions: ecs.NewAccessor[position](w), sparks: neon.NewSparks(s, 512)}
	g.keys = scene.State[keys](s, "keys")
	g.gems = s.Pool("gem", len(g.Gems), pools.Reject, ecs.Value(position{}), ecs.Value(sprite{}))
	g.dropper = ecs.NewSpawner2[position, sprite](g.gems)
	g.deal()

	s.System("board", g.advance)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.Declare(scene.Controls{Actions: []input.Action{scene.ActAs("pick")}})
	s.Guide = scene.Guide{
		Keys: "arrows move, SPACE picks a gem, an arrow swaps it", Mouse: "click or drag to swap gems", Touch: "swipe a gem to swap it",
		Margin: boardLeft - 12,
	}
	return g
}

// Points returns the score.
func (g *Game) Points() int { return g.Score }

func (c cell) centre() position {
	return position{X: boardLeft + float32(cellSize*c.column()+cellSize/2), Y: boardTop + float32(cellSize*c.row()+cellSize/2)}
}

func cellUnder(click scene.Click) cell {
	x, y := (click.X-boardLeft)/cellSize, (click.Y-boardTop)/cellSize
	if !click.Happened || !(x >= 0 && y >= 0 && x < boardSide && y < boardSide) {
		return noCell
	}
	return cell(int(y)*boardSide + int(x))
}

// towards returns the neighbour of c on the way to a click, however far off that
// is. It is noCell for a click on c itself, and past the edge of the board.
func (c cell) towards(click scene.Click) cell {
	if cellUnder(click) == c {
		return noCell
	}
	at := c.centre()
	dx, dy := click.X-at.X, click.Y-at.Y
	if max(dx, -dx) > max(dy, -dy) {
		at.X += float32(math.Copysign(cellSize, float64(dx)))
	} else {
		at.Y += float32(math.Copysign(cellSize, float64(dy)))
	}
	return cellUnder(scene.At(at.X, at.Y))
}

// deal fills the board so that it has a move and no match.
func (g *Game) deal() {
	g.gems.Clear()
	g.Selected, g.Swapped = noCell, [2]cell{noCell, noCell}
	for again := true; again; again = g.Kinds.matches() != 0 || g.Kinds.countMoves() == 0 {
		for c := range g.Kinds {
			g.Kinds[c] = uint16(g.Random.IntN(gemKinds))
		}
	}
	for c := range cell(len(g.Gems)) {
		g.drop(c, boardSide)
	}
}

// drop spawns the gem of a cell, some rows above it.
func (g *Game) drop(c cell, rows int) {
	at := c.centre()
	at.Y -= float32(rows * cellSize)
	g.Gems[c], _ = g.dropper.Spawn(at, sprite{Image: gemImage, Frame: g.Kinds[c]})
}

func (g *Game) advance(ecs.Tick) {
	if g.glide() {
		g.Still = 0
		return
	}
	swapped := g.Swapped
	g.Swapped = [2]cell{noCell, noCell}
	switch matched := g.Kinds.matches(); {
	case matched != 0:
		g.collect(matched)
	case swapped[0] != noCell:
		g.exchange(swapped[0], swapped[1]) // it matched nothing, so it goes back
	case g.Still == 0 && g.Kinds.countMoves() == 0:
		g.deal()
	case g.Manual:
		g.Still++
		g.choose()
		g.chooseByKeys(g.Inputs[0])
	default:
		g.Still++
		g.autopilot()
	}
}

// glide moves each gem towards its cell, and reports whether any had to.
func (g *Game) glide() (moved bool) {
	for c, gem := range g.Gems {
		if at, to := g.positions.Get(gem), cell(c).centre(); at != nil && *at != to {
			at.X += min(max(to.X-at.X, -glideStep), glideStep)
			at.Y += min(max(to.Y-at.Y, -glideStep), glideStep)
			moved = true
		}
	}
	return moved
}

func (g *Game) choose() {
	grab := scene.Grab(g.Inputs[0])
	if grabbed := cellUnder(grab); g.Selected.beside(grabbed) {
		g.swap(g.Selected, grabbed)
	} else if grab.Happened {
		g.Selected = grabbed
	}
	if drop := scene.Drop(g.Inputs[0]); drop.Happened && g.Selected != noCell {
		if next := g.Selected.towards(drop); next != noCell {
			g.swap(g.Selected, next)
		}
	}
}

func (g *Game) autopilot() {
	if g.Still < thinkTicks {
		return
	}
	skip := g.Random.IntN(g.Kinds.countMoves())
	for from, to := range g.Kinds.moves() {
		if skip--; skip < 0 {
			g.swap(from, to)
			return
		}
	}
}

func (g *Game) swap(a, b cell) {
	g.exchange(a, b)
	g.Selected, g.Swapped, g.Cascade = noCell, [2]cell{a, b}, 0
}

func (g *Game) exchange(a, b cell) {
	g.Kinds[a], g.Kinds[b], g.Gems[a], g.Gems[b] = g.Kinds[b], g.Kinds[a], g.Gems[b], g.Gems[a]
}

// collect returns the matched gems to their pool, lets the rest fall, and drops
// in new ones, which reuse the same rows.
func (g *Game) collect(matched uint64) {
	g.Cascade++
	g.Score += gemPoints * g.Cascade * bits.OnesCount64(matched)
	for column := range cell(boardSide) {
		gaps := 0
		for c := column + boardSide*(boardSide-1); c >= 0; c -= boardSide {
			if matched>>c&1 == 0 {
				g.exchange(c, c+cell(gaps*boardSide))
				continue
			}
			g.sparks.Burst(c.centre(), 30, 170, gemColours[g.Kinds[c]%gemKinds])
			g.World.Despawn(g.Gems[c])
			gaps++
		}
		for row := range cell(gaps) {
			g.Kinds[column+row*boardSide] = uint16(g.Random.IntN(gemKinds))
			g.drop(column+row*boardSide, gaps+1)
		}
	}
}

// Show adds the sky, the board and the score to the sprites.
func (g *Game) Show(view *render.Game) {
	sky := neon.Sky(neon.Violet, neon.Pink)
	view.Under, view.Over = func(c *render.Canvas) { sky(c); g.paintBoard(c) }, g.paint
}

func (g *Game) paintBoard(c *render.Canvas) {
	for i := range cell(len(g.Gems)) {
		at, shade := i.centre(), color.NRGBA{R: 150, G: 160, B: 255, A: uint8(14 + 12*((i.row()+i.column())%2))}
		if i == g.Selected {
			shade.A = 130
		}
		c.Rect(at.X-cellSize/2+1, at.Y-cellSize/2+1, cellSize-2, cellSize-2, shade)
	}
	if g.Keyed && g.Manual {
		g.paintCursor(c)
	}
}

func (g *Game) paint(c *render.Canvas) {
	const y = boardTop + boardSide*cellSize + 10
	neon.Note.Pen(c, boardLeft, y, neon.White).Text("SCORE ").Int(g.Score)
	if g.Cascade > 1 {
		neon.Note.Pen(c, scene.Width/2+40, y, neon.Gold).Text("CASCADE x").Int(g.Cascade)
	}
}
