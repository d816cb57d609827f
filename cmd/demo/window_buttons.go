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
	press func(*window)
	// lit, if it has one, says whether the button is switched on.
	lit func(*window) bool
	// label, if it has one, replaces the name. An empty label hides the button.
	label func(scene.Guide) string
}

func (b *button) text(w *window) string {
	if b.label != nil {
		return b.label(w.Guide)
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
		&button{name: "Restart", group: "tools", press: (*window).restart},
		&button{name: "Autopilot", group: "tools", press: func(w *window) { w.Input.Manual = !w.Input.Manual }, lit: func(w *window) bool { return !w.Input.Manual }},
		rewindButton,
		&button{name: "Save", group: "tools", key: "F5", press: (*window).quickSave},
		&button{name: "Load", group: "tools", key: "F9", press: (*window).quickLoad},
		&button{name: "Pools", group: "tools", key: "F1", press: func(w *window) { w.overlay.Visible = !w.overlay.Visible }, lit: func(w *window) bool { return w.overlay.Visible }},
		&button{name: "Pause", group: "play", press: func(w *window) { w.Input.Pause = true }, label: pauseLabel},
		&button{name: "Action", group: "play", press: func(w *window) { w.Input.Pressed = true }, label: func(g scene.Guide) string { return g.Action }},
	)
}

func pauseLabel(g scene.Guide) string {
	if g.Pauses {
		return "Pause"
	}
	return ""
}
