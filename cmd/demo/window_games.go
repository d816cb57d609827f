package main

import (
	"fmt"
)

// changeScene goes to another scene. The game of -save is saved as it is left, and
// loaded on the way back.
func (w *window) changeScene(name string) {
	if name == w.Name {
		return
	}
	if err := w.saveFiles(w.options); err != nil {
		w.announce("", fmt.Errorf("staying in %s, which could not be saved: %w", w.Name, err))
		return
	}
	w.begin(name, w.options.save)
}

// restart leaves the new game to whoever was playing the old one.
func (w *window) restart() {
	manual := w.Manual
	w.begin(w.Name, "")
	w.Manual = manual
}

// begin starts a new game, or in the flags' scene a saved one. If it cannot, the old one goes on.
func (w *window) begin(name, saved string) {
	old, o := w.Scene, w.options
	o.load = saved
	w.keepBest()
	s, err := newSession(name, o)
	if err != nil {
		w.announce("", err)
		return
	}
	if err = s.loadFiles(o); err == nil {
		err = w.show(s, w.overlay.Visible)
	}
	if w.announce("playing "+name, err); err != nil {
		s.Close()
		return
	}
	old.Close()
	w.keepBest()
	w.notice = "" // it is plain to see, and would hide the new scene's help
	if saved != "" && name == o.scene {
		w.wait()
	}
}

// keepBest comes before and after a game takes another's place, and carries the best score across.
func (w *window) keepBest() {
	if w.BestScore != nil {
		*w.BestScore = max(*w.BestScore, w.bests[w.Name])
		w.bests[w.Name] = *w.BestScore
	}
}

func (w *window) quickSave() { w.announce(w.host.save(w.session)) }

func (w *window) quickLoad() { w.loadBy(w.host.load) }

// loadBy replaces the game with one that the host has kept.
func (w *window) loadBy(load func(*session) (string, error)) {
	w.keepBest()
	done, err := load(w.session)
	if err == nil {
		w.rewinder = newRewinder(w.World)
		w.jumped()
		w.keepBest()
		w.wait()
	}
	w.announce(done, err)
}

const waitingNotice = "use any control to play on"

// wait stops a loaded game until its player is ready, since the autopilot would
// play it for them, and with nobody in control it would soon be lost.
func (w *window) wait() { w.Manual, w.waiting = true, true }

// wake ends a wait once a control is used, or the autopilot is switched on.
func (w *window) wake() {
	for player := range w.Controls.Players {
		w.waiting = w.waiting && w.Manual && w.Devices.Take(player).Held == 0
	}
}
