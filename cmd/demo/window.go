package main

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/art"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/sound"
)

var errNoWindow = errors.New("no window could be opened")

// A screenshot with the overlay draws this many of its last ticks, to fill the graph.
const graphTicks = 160

const voices = 24

// window is the ebiten.Game that plays one session after another.
type window struct {
	*session
	host        host
	game        *render.Game
	overlay     *render.Overlay
	options     options
	mixer       *sound.Mixer // silent with no audio device
	inspector   *inspector
	interrupted context.Context
	rewinder    *rewinder
	devices     input.Devices  // in this frame
	bests       map[string]int // each scene's best score

	ticksLeft   int64
	paused      bool
	waiting     bool // for the player, after a load
	rewinding   bool
	rewindOwed  time.Duration
	notice      string
	noticeLasts time.Duration
	noticeSince time.Time // zero until it has been drawn

	opened, done bool
	failure      error
}

func runWindow(interrupted context.Context, s *session, inspector *inspector, o options) (*session, error) {
	mixer, err := sound.NewMixer(pools.Config{Warm: voices, Max: voices, Overflow: pools.EvictOldest})
	if err != nil {
		return nil, err
	}
	defer mixer.Close()
	w := &window{session: s, host: newHost(), options: o, mixer: mixer, inspector: inspector, interrupted: interrupted, bests: map[string]int{}, ticksLeft: o.runTicks()}
	if s.match != nil {
		w.ticksLeft = int64(s.match.end)
	}
	ebiten.SetWindowTitle("Respawn")
	ebiten.SetWindowSize(w.Layout(0, 0))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err := ebiten.RunGame(w); err != nil && !w.opened {
		return nil, w.host.explain(err)
	} else if err != nil {
		return nil, err
	}
	w.meter.stop()
	return w.session, w.failure
}

// show makes s the session on screen.
func (w *window) show(s *session, overlay bool) error {
	atlas, err := art.Atlas(s.Pictures())
	if err != nil {
		return err
	}
	game := render.NewGame(s.World, s.Schedule, atlas, scene.Width, scene.Height)
	s.Show(game)
	game.Elapsed = w.elapsed
	w.session, w.game, w.overlay, w.rewinder = s, game, render.NewOverlay(game, s.World, s.Schedule), newRewinder(s.World)
	w.overlay.Visible, w.waiting = overlay, false
	s.showIn(w.inspector)
	for name, pool := range s.Objects() {
		w.overlay.Watch(name, pool)
	}
	// A rewind runs no ticks, so it plays no sounds.
	if w.options.screenshot == "" && s.UseMixer(w.mixer) {
		w.mixer.Start()
		w.overlay.Watch("voice", w.mixer)
		w.inspector.Watch("voice", w.mixer)
	}
	if s.match != nil {
		game.Advance = s.advance
	} else {
		s.Schedule.Add("meter", ecs.SystemFunc(w.countTick))
	}
	s.meter.windowed = true
	s.meter.start()
	return nil
}

func (w *window) countTick(ecs.Tick) {
	var tick time.Duration
	for t := range w.Schedule.Timings() {
		tick += t.Last
	}
	w.meter.record(tick)
	w.ticksLeft--
}

func (w *window) isOnline() bool { return w.match != nil && w.match.online }

// finished reports whether the run has had all its ticks.
func (w *window) finished() bool {
	if w.match != nil {
		return w.match.ended
	}
	return w.ticksLeft == 0
}

// hurry runs the ticks before a screenshot, except those that its overlay must draw.
func (w *window) hurry() (err error) {
	for err == nil && !w.finished() && !w.isOnline() && w.interrupted.Err() == nil {
		if w.overlay.Visible && w.ticksLeft <= graphTicks {
			break
		} else if w.match == nil {
			w.Schedule.Tick()
		} else {
			_, err = w.advance(scene.Step)
			w.ticksLeft = int64(w.match.end - w.Net.Status().Tick)
		}
	}
	return err
}

// Layout leaves the host's controls out of a screenshot.
func (w *window) Layout(_, _ int) (width, height int) {
	if w.options.screenshot != "" {
		return scene.Width, scene.Height
	}
	return scene.Width, scene.Height + w.host.height()
}

func (w *window) Update() error {
	if !w.opened {
		w.opened = true
		if err := w.show(w.session, w.options.overlay); err != nil {
			return err
		}
		if w.options.waits {
			w.wait()
		}
	}
	if w.done || w.interrupted.Err() != nil {
		return ebiten.Termination
	}
	if w.options.screenshot != "" {
		if err := w.hurry(); err != nil {
			return err
		}
		return w.overlay.Update()
	}
	if w.match != nil {
		if err := w.readControls(); err != nil {
			return err
		}
		return w.overlay.Update()
	}
	w.reload(w.announce)
	if err := errors.Join(w.readControls(), w.rewinder.record()); err != nil {
		return err
	}
	var err error
	if w.guard(func() { err = w.overlay.Update() }); err != nil {
		return err
	}
	if w.rewinding {
		return w.rewind()
	}
	return w.rewinder.record()
}

// guard lets the inspector undo an edit that makes fn panic. A match cannot go back alone.
func (w *window) guard(fn func()) {
	if w.match != nil {
		fn()
	} else if w.inspector.Guard(fn) {
		w.rewinder, w.rewinding = newRewinder(w.World), false
		w.jumped()
	}
}

// elapsed never pays for more ticks than are left.
func (w *window) elapsed(measured time.Duration) time.Duration {
	played := w.inspector.Elapsed(measured)
	switch {
	case w.isOnline(): // the others do not wait
		return measured
	case w.options.screenshot != "":
		played = scene.Step
	case w.paused || w.waiting:
		return 0
	case w.rewinding:
		w.rewindOwed += measured
		return 0
	}
	if w.match != nil { // which knows its own end
		return played
	}
	return min(played, time.Duration(min(w.ticksLeft, 60))*scene.Step)
}

// rewind runs time backwards at the speed that it ran forwards.
func (w *window) rewind() error {
	if w.rewindOwed < 0 {
		return nil
	}
	before := w.rewinder.now()
	err := w.rewinder.back(1 + int64(w.rewindOwed/scene.Step))
	w.rewindOwed = min(0, w.rewindOwed-time.Duration(before-w.rewinder.now())*scene.Step)
	w.jumped()
	return err
}

func (w *window) Draw(screen *ebiten.Image) {
	if w.overlay == nil {
		return
	}
	w.guard(func() { w.host.draw(w, screen) })
	if w.finished() && !w.done {
		if w.done = true; w.options.screenshot != "" {
			w.failure = writePNG(w.options.screenshot, screen)
		}
	}
}

func writePNG(path string, screen *ebiten.Image) error {
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
