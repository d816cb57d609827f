package main

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// A button does for a mouse or a finger what a key does. Every host shows the same ones.
type button struct {
	name  string
	group string // a host keeps each group together
	key   string // the name of its key, if it has one
	// Each button has one of these: what it does, or which of the game's actions it holds.
	press func(*window)
	plays func(*scene.Controls) scene.Button
	// lit, if it has one, says whether the button is switched on.
	lit func(*window) bool
	// inMatch keeps a button that has a press shown during a match.
	inMatch bool
}

// text is empty for a button that is hidden.
func (b *button) text(w *window) string {
	if b.plays != nil {
		return b.plays(&w.Controls).Label
	}
	if w.match != nil && !b.inMatch {
		return ""
	}
	return b.name
}

func (b *button) isLit(w *window) bool { return b.lit != nil && b.lit(w) }

// rewindButton acts for as long as it is held, so a press does nothing more.
var rewindButton = &button{name: "Rewind", group: "tools", key: "R", press: func(*window) {}, lit: func(w *window) bool { return w.rewinding }}

func newButtons() (all []*button) {
	for _, name := range games.Names {
		all = append(all, &button{name: name, group: "scenes", press: func(w *window) { w.changeScene(name) }, lit: func(w *window) bool { return w.Name == name }})
	}
	return append(all,
		&button{name: "Restart", group: "tools", key: "F8", press: (*window).restart},
		&button{name: "Autopilot", group: "tools", key: "F2", inMatch: true, press: (*window).switchAutopilot, lit: func(w *window) bool { return !w.Manual }},
		rewindButton,
		&button{name: "Save", group: "tools", key: "F5", press: (*window).quickSave},
		&button{name: "Load", group: "tools", key: "F9", press: (*window).quickLoad},
		&button{name: "Pools", group: "tools", key: "F1", inMatch: true, press: func(w *window) { w.overlay.Visible = !w.overlay.Visible }, lit: func(w *window) bool { return w.overlay.Visible }},
		&button{name: "Pause", group: "play", plays: pauseButton},
		&button{name: "Action2", group: "play", plays: gameButton(1)},
		&button{name: "Action", group: "play", plays: gameButton(0)},
	)
}

func pauseButton(c *scene.Controls) scene.Button {
	if c.Has(scene.Pause) {
		return scene.Button{Label: "Pause", Actions: scene.Pause}
	}
	return scene.Button{}
}

func gameButton(i int) func(*scene.Controls) scene.Button {
	return func(c *scene.Controls) scene.Button {
		if i < len(c.Buttons) {
			return c.Buttons[i]
		}
		return scene.Button{}
	}
}
