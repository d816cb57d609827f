package render

import (
	"fmt"
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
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
	// Under and Over paint below and above everything else, in pixels.
	Under, Over func(*Canvas)
	// WorldUnder and WorldOver paint below and above the tiles and sprites, in world
	// units and through the same camera. They run once for each view.
	WorldUnder, WorldOver func(*Canvas)
	// Views splits the screen. Without any, the world's camera fills it.
	Views []View
	// Elapsed returns the game time that has passed since the last frame, given
	// the real time. Use it to pause, to slow down, or to make frames repeat exactly.
	Elapsed func(measured time.Duration) time.Duration
	// Advance runs the ticks in place of the schedule's own, as a netplay.Session's does. An error ends the game.
	Advance func(elapsed time.Duration) (alpha float64, err error)

	schedule      *ecs.Schedule
	sprites       *Sprites
	canvas        *Canvas
	width, height int
	clock         clock
	alpha         float64
	shown         []shownView // by the last Draw
	sightings     []sighting  // of each of those
	inView        bool        // one is being drawn
	current       int         // the view being drawn, or else 0
	origin        image.Point // of the last Draw's screen
}

// NewGame returns a game whose screen is width by height pixels, scaled to fit
// the window. A game with no pictures may pass a nil atlas. At its first frame it
// adds a last system, "sprites", to the schedule, in place of any other Game's.
func NewGame(w *ecs.World, schedule *ecs.Schedule, atlas *Atlas, width, height int) *Game {
	if width < 1 || height < 1 {
		panic(fmt.Sprintf("render: a screen of %d by %d pixels is empty; both must be positive", width, height))
	}
	return &Game{schedule: schedule, sprites: NewSprites(w), canvas: NewCanvas(atlas), width: width, height: height}
}

// Update runs Input, then the ticks that are due. It makes up for slow frames, but
// time away, as in another scene or one long stall, counts as one tick.
//
// A slow frame counts for at most a quarter of a second. Several games may take turns on one
// schedule, as with one for each level.
func (g *Game) Update() error {
	if !g.sprites.seated {
		ebiten.SetTPS(ebiten.SyncWithFPS)
		g.sprites.takeSeat(g.schedule)
	}
	elapsed := g.clock.lap(g.schedule.Step())
	if g.Input != nil {
		if err := g.Input(); err != nil {
			return err
		}
	}
	g.sprites.trackOnly(g.Views)
	if g.Elapsed != nil {
		elapsed = g.Elapsed(elapsed)
	}
	if g.Advance == nil {
		g.alpha = g.schedule.Advance(elapsed)
		return nil
	}
	var err error
	g.alpha, err = g.Advance(elapsed)
	return err
}

// Draw paints Under; then WorldUnder, the tiles and sprites, and WorldOver in each
// view; then Over.
//
// Like a [Canvas] and an [Overlay], it counts pixels from the top left of screen, even a
// SubImage, and is clipped to it.
func (g *Game) Draw(screen *ebiten.Image) {
	g.canvas.Draw(screen, func(c *Canvas) {
		if g.aim(screen); g.Under != nil {
			g.Under(c)
			g.aim(screen) // Under may have moved a camera
		}
		g.inView = true
		for i, v := range g.shown {
			if g.current = i; v.target == screen {
				g.paintView(c)
			} else if v.target != nil {
				c.Draw(v.target, g.paintView)
			}
		}
		g.current, g.inView = 0, false
		if g.Over != nil {
			g.Over(c)
		}
	})
}

// Position is [Sprites.Position]. Call it in WorldUnder or WorldOver.
func (g *Game) Position(e ecs.Entity) (components.Position, bool) { return g.sprites.Position(e) }

// SortByY is [Sprites.SortByY].
func (g *Game) SortByY(layers ...int8) { g.sprites.SortByY(layers...) }

// Layout returns the size that the game was made with.
func (g *Game) Layout(_, _ int) (width, height int) { return g.width, g.height }
