package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/art"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

var errNoWindow = errors.New("no window could be opened")

// A screenshot with the overlay draws this many of its last ticks, to fill the graph.
const graphTicks = 160

// window is the ebiten.Game that plays one session after another.
type window struct {
	*session
	overlay     *render.Overlay
	options     options
	speaker     *speaker
	interrupted <-chan struct{}
	rewinder    *rewinder

	ticksLeft   int64
	rewinding   bool
	rewindOwed  time.Duration
	notice      string
	noticeUntil time.Time

	opened, done bool
	failure      error
}

func runWindow(interrupted <-chan struct{}, s *session, o options) (*session, error) {
	speaker, err := newSpeaker()
	if err != nil {
		return nil, err
	}
	defer speaker.Close()
	w := &window{session: s, options: o, speaker: speaker, interrupted: interrupted, ticksLeft: o.ticksOr(math.MaxInt64)}
	if o.screenshot != "" {
		w.ticksLeft = o.ticksOr(screenshotTicks)
	}
	ebiten.SetWindowTitle("Respawn")
	ebiten.SetWindowSize(scene.Width, scene.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err := ebiten.RunGame(w); err != nil && !w.opened {
		return nil, fmt.Errorf("%w (%w); it needs a display, and on Linux X11 with the packages libx11-6 and libgl1", errNoWindow, err)
	} else if err != nil {
		return nil, err
	}
	return w.session, w.failure
}

// show makes s the session on screen.
func (w *window) show(s *session, overlay bool) error {
	atlas, err := art.Atlas(s.Art)
	if err != nil {
		return err
	}
	game := render.NewGame(s.World, s.Schedule, atlas, scene.Width, scene.Height)
	game.Elapsed, game.Under, game.Over = w.elapsed, s.Under, w.paint
	if s.Show != nil {
		s.Show(game)
	}
	w.session, w.overlay, w.rewinder = s, render.NewOverlay(game, s.World, s.Schedule), newRewinder(s.World)
	w.overlay.Visible = overlay
	for name, pool := range s.Objects {
		w.overlay.Watch(name, pool)
	}
	// A rewind runs no ticks, so it plays no sounds.
	if s.Noisy && w.options.screenshot == "" {
		w.speaker.Start()
		w.overlay.Watch("voice", w.speaker)
		s.Play = w.speaker.play
	}
	s.Schedule.Add("meter", ecs.SystemFunc(func(ecs.Tick) {
		var tick time.Duration
		for t := range s.Schedule.Timings() {
			tick += t.Last
		}
		s.meter.record(tick)
		w.ticksLeft--
	}))
	s.meter.windowed = true
	s.meter.start()
	return nil
}

func (w *window) Layout(_, _ int) (width, height int) { return scene.Width, scene.Height }

func (w *window) Update() error {
	if !w.opened {
		w.opened = true
		if err := w.show(w.session, w.options.overlay); err != nil {
			return err
		}
	}
	if w.done || closed(w.interrupted) {
		return ebiten.Termination
	}
	if w.options.screenshot != "" {
		for w.ticksLeft > 0 && (!w.overlay.Visible || w.ticksLeft > graphTicks) && !closed(w.interrupted) {
			w.Schedule.Tick()
		}
		return w.overlay.Update()
	}
	if err := errors.Join(w.readControls(), w.rewinder.record()); err != nil {
		return err
	}
	if err := w.overlay.Update(); err != nil {
		return err
	}
	if w.rewinding {
		return w.rewind()
	}
	return w.rewinder.record()
}

// elapsed never pays for more ticks than are left.
func (w *window) elapsed(measured time.Duration) time.Duration {
	switch {
	case w.options.screenshot != "":
		measured = scene.Step
	case w.rewinding:
		w.rewindOwed += measured
		return 0
	}
	return min(measured, time.Duration(min(w.ticksLeft, 60))*scene.Step)
}

// rewind runs time backwards at the speed that it ran forwards.
func (w *window) rewind() error {
	if w.rewindOwed < 0 {
		return nil
	}
	before := w.rewinder.now()
	err := w.rewinder.back(1 + int64(w.rewindOwed/scene.Step))
	w.rewindOwed = min(0, w.rewindOwed-time.Duration(before-w.rewinder.now())*scene.Step)
	w.meter.resume()
	return err
}

func (w *window) Draw(screen *ebiten.Image) {
	if w.overlay == nil {
		return
	}
	w.overlay.Draw(screen)
	if w.ticksLeft == 0 && !w.done {
		if w.done = true; w.options.screenshot != "" {
			w.failure = writePNG(w.options.screenshot, screen)
		}
	}
}

func (w *window) paint(c *render.Canvas) {
	w.Over(c)
	dim, bright := color.NRGBA{R: 150, G: 160, B: 200, A: 255}, color.NRGBA{R: 255, G: 225, B: 74, A: 255}
	c.Rect(0, scene.Height-24, scene.Width, 24, color.NRGBA{R: 5, G: 6, B: 16, A: 200})
	c.Pen(16, scene.Height-19, 1, dim).Text(w.Help).Text("  |  TAB next scene  |  F1 overlay  |  hold R to rewind  |  F5 saves, F9 loads")
	switch status := c.Pen(scene.Width-16-9*render.GlyphWidth, scene.Height-19, 1, bright); {
	case w.rewinding:
		status.Text("<< REWIND")
	case !w.Input.Manual:
		status.Text("AUTOPILOT")
	}
	if time.Now().Before(w.noticeUntil) {
		c.Pen(16, scene.Height-42, 1, bright).Text(w.notice)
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
