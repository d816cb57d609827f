package scene

import (
	"image/color"
	"math"
	"math/bits"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
)

const (
	cellSize            = 64
	boardLeft, boardTop = (Width - boardSide*cellSize) / 2, 32
	glideStep           = 12 // pixels a tick
	thinkTicks          = 25
	gemPoints           = 10
)

var (
	gemImage   = image("gem")
	gemColours = [gemKinds]color.NRGBA{cyan, pink, green, violet, gold, amber}
)

type match3State struct {
	Kinds    board
	Gems     [len(board{})]ecs.Entity
	Selected cell
	Swapped  [2]cell // a swap that has yet to be judged
	// Cascade counts the matches that the last swap has led to, and multiplies their points.
	Score, Cascade int
	Still          int // ticks since the board came to rest
}

type match3 struct {
	*Scene
	*match3State
	gems      *ecs.Pool
	dropper   *ecs.Spawner2[position, sprite]
	positions *ecs.Accessor[position]
	sparks    particles
}

func newMatch3(o Options) *match3 {
	s, w := start("match3", o)
	g := &match3{Scene: s, match3State: state[match3State](s, "match3"), positions: ecs.NewAccessor[position](w), sparks: newParticles(s, 512)}
	g.gems = s.pool("gem", len(g.Gems), pools.Reject, ecs.Value(position{}), ecs.Value(sprite{}))
	g.dropper = ecs.NewSpawner2[position, sprite](g.gems)
	g.deal()

	s.system("board", g.advance)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	backdrop := sky(violet, pink)
	s.Under = func(c *render.Canvas) { backdrop(c); g.paintBoard(c) }
	s.Over = g.paint
	s.Guide = Guide{Mouse: "click or drag to swap gems", Touch: "swipe a gem to swap it", Margin: boardLeft - 12}
	s.Points = func() int { return g.Score }
	return g
}

func (c cell) centre() position {
	return position{X: boardLeft + float32(cellSize*c.column()+cellSize/2), Y: boardTop + float32(cellSize*c.row()+cellSize/2)}
}

func cellUnder(click Click) cell {
	x, y := (click.X-boardLeft)/cellSize, (click.Y-boardTop)/cellSize
	if !click.Happened || !(x >= 0 && y >= 0 && x < boardSide && y < boardSide) {
		return noCell
	}
	return cell(int(y)*boardSide + int(x))
}

// towards returns the neighbour of c on the way to a click, however far off that
// is. It is noCell for a click on c itself, and past the edge of the board.
func (c cell) towards(click Click) cell {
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
	return cellUnder(Click{true, at.X, at.Y})
}

// deal fills the board so that it has a move and no match.
func (g *match3) deal() {
	g.gems.Clear()
	g.Selected, g.Swapped = noCell, [2]cell{noCell, noCell}
	for again := true; again; again = g.Kinds.matches() != 0 || g.Kinds.countMoves() == 0 {
		for c := range g.Kinds {
			g.Kinds[c] = uint16(g.random.IntN(gemKinds))
		}
	}
	for c := range cell(len(g.Gems)) {
		g.drop(c, boardSide)
	}
}

// drop spawns the gem of a cell, some rows above it.
func (g *match3) drop(c cell, rows int) {
	at := c.centre()
	at.Y -= float32(rows * cellSize)
	g.Gems[c], _ = g.dropper.Spawn(at, sprite{Image: gemImage, Frame: g.Kinds[c]})
}

func (g *match3) advance(ecs.Tick) {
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
	case g.input.Manual:
		g.Still++
		g.choose()
	default:
		g.Still++
		g.autopilot()
	}
}

// glide moves each gem towards its cell, and reports whether any had to.
func (g *match3) glide() (moved bool) {
	for c, gem := range g.Gems {
		if at, to := g.positions.Get(gem), cell(c).centre(); at != nil && *at != to {
			at.X += min(max(to.X-at.X, -glideStep), glideStep)
			at.Y += min(max(to.Y-at.Y, -glideStep), glideStep)
			moved = true
		}
	}
	return moved
}

func (g *match3) choose() {
	if grabbed := cellUnder(g.input.Grab); g.Selected.beside(grabbed) {
		g.swap(g.Selected, grabbed)
	} else if g.input.Grab.Happened {
		g.Selected = grabbed
	}
	if drop := g.input.Drop; drop.Happened && g.Selected != noCell {
		if next := g.Selected.towards(drop); next != noCell {
			g.swap(g.Selected, next)
		}
	}
}

func (g *match3) autopilot() {
	if g.Still < thinkTicks {
		return
	}
	skip := g.random.IntN(g.Kinds.countMoves())
	for from, to := range g.Kinds.moves() {
		if skip--; skip < 0 {
			g.swap(from, to)
			return
		}
	}
}

func (g *match3) swap(a, b cell) {
	g.exchange(a, b)
	g.Selected, g.Swapped, g.Cascade = noCell, [2]cell{a, b}, 0
}

func (g *match3) exchange(a, b cell) {
	g.Kinds[a], g.Kinds[b], g.Gems[a], g.Gems[b] = g.Kinds[b], g.Kinds[a], g.Gems[b], g.Gems[a]
}

// collect returns the matched gems to their pool, lets the rest fall, and drops
// in new ones, which reuse the same rows.
func (g *match3) collect(matched uint64) {
	g.Cascade++
	g.Score += gemPoints * g.Cascade * bits.OnesCount64(matched)
	for column := range cell(boardSide) {
		gaps := 0
		for c := column + boardSide*(boardSide-1); c >= 0; c -= boardSide {
			if matched>>c&1 == 0 {
				g.exchange(c, c+cell(gaps*boardSide))
				continue
			}
			g.sparks.burst(c.centre(), 30, 170, gemColours[g.Kinds[c]%gemKinds])
			g.World.Despawn(g.Gems[c])
			gaps++
		}
		for row := range cell(gaps) {
			g.Kinds[column+row*boardSide] = uint16(g.random.IntN(gemKinds))
			g.drop(column+row*boardSide, gaps+1)
		}
	}
}

func (g *match3) paintBoard(c *render.Canvas) {
	for i := range cell(len(g.Gems)) {
		at, shade := i.centre(), color.NRGBA{R: 150, G: 160, B: 255, A: uint8(14 + 12*((i.row()+i.column())%2))}
		if i == g.Selected {
			shade.A = 130
		}
		c.Rect(at.X-cellSize/2+1, at.Y-cellSize/2+1, cellSize-2, cellSize-2, shade)
	}
}

func (g *match3) paint(c *render.Canvas) {
	const y = boardTop + boardSide*cellSize + 10
	noteFace.pen(c, boardLeft, y, white).Text("SCORE ").Int(g.Score)
	if g.Cascade > 1 {
		noteFace.pen(c, Width/2+40, y, gold).Text("CASCADE x").Int(g.Cascade)
	}
}
