package render

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/ecs"
)

// Game is an [ebiten.Game] that runs a schedule at its fixed step and draws the
// world between ticks. It has Ebitengine update once a frame, so a frame may
// hold no tick or several. Its fields are all optional.
type Game struct {
	// Input runs once a frame, before the ticks. Read "just pressed" here and
	// keep it until a system has used it; a system that read it for itself
	// could miss a press or see it twice. An error ends the game.
	Input func() error
	// Under and Over paint below and above the sprites.
	Under, Over func(*Canvas)
	// Elapsed returns the game time that has passed since the last frame, given
	// the real time. Use it to pause, to slow down, or to make frames repeat exactly.
	Elapsed func(measured time.Duration) time.Duration

	schedule      *ecs.Schedule
	sprites       *Sprites
	canvas        *Canvas
	width, height int
	lastFrame     time.Time
	alpha         float64
}

// NewGame returns a game whose screen is width by height pixels, scaled to fit
// the window. A game with no pictures may pass a nil atlas. At its first frame it
// adds a last system, "sprites", to the schedule.
func NewGame(w *ecs.World, schedule *ecs.Schedule, atlas *Atlas, width, height int) *Game {
	if width < 1 || height < 1 {
		panic(fmt.Sprintf("render: a screen of %d by %d pixels is empty; both must be positive", width, height))
	}
	return &Game{schedule: schedule, sprites: NewSprites(w), canvas: NewCanvas(atlas), width: width, height: height}
}

// Update runs Input, then the ticks that are due.
func (g *Game) Update() error {
	now := time.Now()
	if g.lastFrame.IsZero() {
		ebiten.SetTPS(ebiten.SyncWithFPS)
		g.schedule.Add("sprites", g.sprites)
		g.lastFrame = now
	}
	elapsed := now.Sub(g.lastFrame)
	g.lastFrame = now
	if g.Input != nil {
		if err := g.Input(); err != nil {
			return err
		}
	}
	if g.Elapsed != nil {
		elapsed = g.Elapsed(elapsed)
	}
	g.alpha = g.schedule.Advance(elapsed)
	return nil
}

// Draw paints Under, the sprites and Over.
func (g *Game) Draw(screen *ebiten.Image) {
	g.canvas.Draw(screen, func(c *Canvas) {
		if g.Under != nil {
			g.Under(c)
		}
		g.sprites.Draw(c, g.alpha)
		if g.Over != nil {
			g.Over(c)
		}
	})
}

// OnScreen is [Sprites.OnScreen]. Call it in Over.
func (g *Game) OnScreen(e ecs.Entity) (x, y float32, ok bool) { return g.sprites.OnScreen(e) }

// Layout returns the size that the game was made with.
func (g *Game) Layout(_, _ int) (width, height int) { return g.width, g.height }
