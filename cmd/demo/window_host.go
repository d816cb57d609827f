package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// A host is what surrounds the game: the bar of a desktop window, or a web page.
// It shows the buttons, reads the mouse or the fingers, and keeps the quick saves.
type host interface {
	// height is how many pixels it adds below the scene.
	height() int
	// read runs once a frame.
	read(*window) gestures
	// draw draws the game and the controls.
	draw(w *window, screen *ebiten.Image)
	// save and load return a notice of what they did.
	save(*session) (string, error)
	load(*session) (string, error)
	// explain adds advice to Ebitengine's failure to start.
	explain(error) error
}

// gestures is what the pointer has done since the last frame.
type gestures struct {
	grab, drop, hold scene.Click
	stick            scene.Stick
	action           bool // the right button was pressed
	pressed          []*button
	held             *button
	paused           bool // the host has stopped the game
}
