package main

import (
	"github.com/hajimehoshi/ebiten/v2"
)

// A host is what surrounds the game: the bar of a desktop window, or a web page.
// It shows the buttons, reads the mouse or the fingers, and keeps the quick saves.
type host interface {
	// height is how many pixels it adds below the scene.
	height() int
	// read runs once a frame, and leaves in the window's devices only the pointers that are the game's.
	read(*window) gestures
	// draw draws the game and the controls.
	draw(w *window, screen *ebiten.Image)
	// save and load return a notice of what they did.
	save(*session) (string, error)
	load(*session) (string, error)
	// explain adds advice to Ebitengine's failure to start.
	explain(error) error
}

// gestures is what has been done to the host's own controls since the last frame.
type gestures struct {
	pressed, held []*button
	paused        bool // the host has stopped the game
}
