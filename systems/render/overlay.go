package render

import (
	"runtime/metrics"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// Overlay wraps any [ebiten.Game], and shows over it a gauge for each pool, the
// time of each system, the readers that have missed events, a graph of frame times,
// and the collector's cycles. F1 toggles it.
type Overlay struct {
	// Visible is what F1 toggles. It starts false.
	Visible bool

	game     ebiten.Game
	layout   ebiten.LayoutFer
	final    ebiten.FinalScreenDrawer
	world    *ecs.World
	schedule *ecs.Schedule
	canvas   *Canvas

	gauges      []gauge
	entityPools int       // how many of the world's have a gauge
	costs       []float64 // each system's smoothed time, in microseconds

	frames    [graphFrames]frameSample // a ring
	next      int
	lastFrame time.Time
	collector [1]metrics.Sample
	cycles    uint64
}

const graphFrames = 160

type frameSample struct {
	length    time.Duration
	collected bool
}

// Budgeted is what *pools.Pool, *pools.Sync and *ecs.Pool have in common.
type Budgeted interface {
	Config() pools.Config
	Stats() pools.Stats
}

type gauge struct {
	name  string
	pool  Budgeted
	stats pools.Stats
	// When the misses, rejections and evictions last rose.
	rose [3]time.Time
}

// NewOverlay returns game with an overlay of the world's pools, later ones
// too, and the schedule's systems:
//
//	ebiten.RunGame(render.NewOverlay(game, w, schedule))
func NewOverlay(game ebiten.Game, w *ecs.World, schedule *ecs.Schedule) *Overlay {
	o := &Overlay{game: game, world: w, schedule: schedule, canvas: NewCanvas(nil)}
	o.layout, _ = game.(ebiten.LayoutFer)
	o.final, _ = game.(ebiten.FinalScreenDrawer)
	o.collector[0].Name = "/gc/cycles/total:gc-cycles"
	o.sample(time.Time{})
	return o
}

// Watch adds a gauge for an object pool.
func (o *Overlay) Watch(name string, pool Budgeted) {
	o.gauges = append(o.gauges, gauge{name: name, pool: pool, stats: pool.Stats()})
}

// Update reads F1, and updates the game.
func (o *Overlay) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyF1) {
		o.Visible = !o.Visible
	}
	return o.game.Update()
}

// Draw draws the game, and then the overlay if it is visible.
func (o *Overlay) Draw(screen *ebiten.Image) {
	o.game.Draw(screen)
	if o.sample(time.Now()); o.Visible {
		o.canvas.Draw(screen, o.paint)
	}
}

// Layout is the game's.
func (o *Overlay) Layout(outsideWidth, outsideHeight int) (width, height int) {
	return o.game.Layout(outsideWidth, outsideHeight)
}

// LayoutF is the game's, if it has one.
func (o *Overlay) LayoutF(outsideWidth, outsideHeight float64) (width, height float64) {
	if o.layout != nil {
		return o.layout.LayoutF(outsideWidth, outsideHeight)
	}
	w, h := o.Layout(max(1, int(outsideWidth)), max(1, int(outsideHeight)))
	return float64(w), float64(h)
}

// DrawFinalScreen is the game's, if it has one.
func (o *Overlay) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	if o.final != nil {
		o.final.DrawFinalScreen(screen, offscreen, geoM)
	} else {
		ebiten.DefaultDrawFinalScreen(screen, offscreen, geoM)
	}
}

// sample runs while the overlay is hidden too, so that it opens on the recent past.
func (o *Overlay) sample(now time.Time) {
	metrics.Read(o.collector[:])
	cycles := o.collector[0].Value.Uint64()
	if !o.lastFrame.IsZero() {
		o.frames[o.next] = frameSample{now.Sub(o.lastFrame), cycles != o.cycles}
		o.next = (o.next + 1) % graphFrames
	}
	o.lastFrame, o.cycles = now, cycles

	n := 0
	for p := range o.world.Pools() {
		if n++; n > o.entityPools {
			o.Watch(p.Name(), p)
			o.entityPools = n
		}
	}
	for i := range o.gauges {
		g := &o.gauges[i]
		before := troubles(g.stats)
		g.stats = g.pool.Stats()
		for j, count := range troubles(g.stats) {
			if count > before[j] {
				g.rose[j] = now
			}
		}
	}
	n = 0
	for t := range o.schedule.Timings() {
		o.costs = reaching(o.costs, n)
		o.costs[n] += (float64(t.Last)/1e3 - o.costs[n]) / 8
		n++
	}
}

func troubles(s pools.Stats) [3]uint64 { return [3]uint64{s.Misses, s.Rejected, s.Evicted} }
