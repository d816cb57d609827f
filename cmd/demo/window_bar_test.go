package main

import (
	"image"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/render"
)

// Each look lets a frame pass, since a window reads the mouse once a frame.
func (p player) Press(x, y float32) {
	p.Drag(x, y)
	p.do("mousedown 1")
	p.Look()
}

func (p player) Drag(x, y float32) {
	p.do("mousemove %d %d", int(x), int(y))
	p.Look()
}

func (p player) Release() {
	p.do("mouseup 1")
	p.Look()
}

func (p player) Dash() { p.do("click 3") }

func (p player) PressButton(name string) {
	b := newHost().(*bar)
	b.arrange(&window{session: &session{Scene: p.Look()}})
	at := b.places[slices.IndexFunc(b.buttons, func(b *button) bool { return b.name == name })]
	equal(p.t, name+" is in the window, below the scene", at.Max.X <= scene.Width && at.Min.Y >= scene.Height, true)
	p.Press(float32(at.Min.X+4), float32(at.Min.Y+4))
}

func TestTheBarFitsEveryScene(t *testing.T) {
	for _, name := range games.Names {
		b := newHost().(*bar)
		b.arrange(&window{session: &session{Scene: scene.Must(games.Open(name, games.Options{Entities: 1}))}})
		equal(t, name+"'s buttons fit", slices.ContainsFunc(b.places, func(r image.Rectangle) bool { return r.Max.X > scene.Width }), false)
		equal(t, name+"'s help fits", buttonPadding+len(b.help)*render.GlyphWidth <= scene.Width, true)
	}
}

func TestWindowMouseAlonePlaysEveryScene(t *testing.T) {
	slow(t)
	playtest.PlayEveryScene(t, sitDown(t, "swarm", "-autopilot=false"))
}
