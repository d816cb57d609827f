package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/input"
)

// readControls runs once a frame.
func (w *window) readControls() error {
	w.devices.Read()
	g := w.host.read(w)
	w.paused = g.paused
	if w.struck(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	// A match is one unbroken game, so these are for play without one.
	free := w.match == nil
	if !free && slices.ContainsFunc([]ebiten.Key{ebiten.KeyTab, ebiten.KeyF5, ebiten.KeyF9, ebiten.KeyR}, w.struck) {
		w.announce("", errors.New("a match that is online, recorded or replayed cannot change scene, rewind, save or load"))
	}
	if free && w.struck(ebiten.KeyTab) {
		step := 1
		if w.down(ebiten.KeyShift) {
			step = len(games.Names) - 1
		}
		w.changeScene(games.Names[(slices.Index(games.Names, w.Name)+step)%len(games.Names)])
	}
	if free && w.struck(ebiten.KeyF5) {
		w.quickSave()
	}
	if free && w.struck(ebiten.KeyF9) {
		w.quickLoad()
	}
	for _, b := range g.held {
		w.push(b, slices.Contains(g.pressed, b))
	}
	for _, b := range g.pressed {
		if w.push(b, true); b.press != nil && b.text(w) != "" {
			b.press(w)
		}
	}
	w.Devices.Feed(&w.devices)
	if w.rewinding = slices.Contains(g.held, rewindButton) || free && w.down(ebiten.KeyR) && !w.inShortcut(); !w.rewinding {
		w.rewindOwed = 0
	}
	if w.rewinding || w.paused {
		w.Devices.Discard()
	}
	return nil
}

// push has a button hold its actions for this frame, if it has any.
func (w *window) push(b *button, struck bool) {
	if b.plays != nil {
		w.devices.Pushes = append(w.devices.Pushes, input.Push{Actions: b.plays(&w.Controls).Actions, Strength: 1, Struck: struck})
	}
}

func (w *window) down(key ebiten.Key) bool { return w.devices.Keys[key] != input.Up }

// inShortcut reports whether keys are meant for the system, as in Alt+Tab.
func (w *window) inShortcut() bool {
	return w.down(ebiten.KeyControl) || w.down(ebiten.KeyAlt) || w.down(ebiten.KeyMeta)
}

func (w *window) struck(key ebiten.Key) bool {
	return w.devices.Keys[key] == input.Struck && !w.inShortcut()
}

// changeScene starts a new game. If it cannot, the old one goes on.
func (w *window) changeScene(name string) {
	old := w.Scene
	s, err := newSession(name, w.options)
	if err == nil {
		err = w.show(s, w.overlay.Visible)
	}
	if w.announce("playing "+name, err); err == nil {
		w.notice = "" // it is plain to see, and would hide the new scene's help
		old.Close()
	}
}

// restart leaves the new game to whoever was playing the old one.
func (w *window) restart() {
	manual := w.Manual
	w.changeScene(w.Name)
	w.Manual = manual
}

func (w *window) quickSave() { w.announce(w.host.save(w.session)) }

func (w *window) quickLoad() {
	done, err := w.host.load(w.session)
	if err == nil {
		w.rewinder = newRewinder(w.World)
		w.jumped()
	}
	w.announce(done, err)
}

// announce shows what was done, or why it was not, on screen and in the terminal.
func (w *window) announce(done string, err error) {
	lasts := 3 * time.Second
	if err != nil {
		done, lasts = err.Error(), 8*time.Second
	}
	w.notice, w.noticeLasts, w.noticeSince = done, lasts, time.Time{}
	tell(done, err)
}

// currentNotice is empty once the last notice has had its time. That counts from
// the first call, so that a slow frame cannot use it all up.
func (w *window) currentNotice() string {
	if w.noticeSince.IsZero() {
		w.noticeSince = time.Now()
	} else if time.Since(w.noticeSince) > w.noticeLasts {
		w.notice = ""
	}
	return w.notice
}

// help says how to play s with the keys and the mouse.
func help(s *scene.Scene) string {
	return strings.TrimPrefix(s.Guide.Keys+"; "+s.Guide.Mouse, "; ")
}
