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
	if !free && slices.ContainsFunc([]ebiten.Key{ebiten.KeyTab, ebiten.KeyF5, ebiten.KeyF8, ebiten.KeyF9, ebiten.KeyR}, w.struck) {
		w.announce("", errors.New("a match that is online, recorded or replayed cannot change scene, restart, rewind, save or load"))
	}
	if free && w.struck(ebiten.KeyTab) {
		step := 1
		if w.down(ebiten.KeyShift) {
			step = len(games.Names) - 1
		}
		w.changeScene(games.Names[(slices.Index(games.Names, w.Name)+step)%len(games.Names)])
	}
	if w.struck(ebiten.KeyF2) {
		w.switchAutopilot()
	}
	if free && w.struck(ebiten.KeyF8) {
		w.restart()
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
	w.wake()
	return nil
}

func (w *window) switchAutopilot() { w.Manual = !w.Manual }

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

// announce shows what was done, or why it was not, on screen and in the terminal.
func (w *window) announce(done string, err error) {
	lasts := 3 * time.Second
	if err != nil {
		done, lasts = err.Error(), 8*time.Second
	}
	w.notice, w.noticeLasts, w.noticeSince = done, lasts, time.Time{}
	tell(done, err)
}

// currentNotice returns the last notice until it has had its time. That counts from
// the first call, so that a slow frame cannot use it all up.
func (w *window) currentNotice() string {
	if w.noticeSince.IsZero() {
		w.noticeSince = time.Now()
	} else if time.Since(w.noticeSince) > w.noticeLasts {
		w.notice = ""
	}
	if w.waiting {
		return strings.TrimPrefix(w.notice+"; "+waitingNotice, "; ")
	}
	return w.notice
}

// help says how to play s with the keys and the mouse.
func help(s *scene.Scene) string {
	return strings.TrimPrefix(s.Guide.Keys+"; "+s.Guide.Mouse, "; ")
}
