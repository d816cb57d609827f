package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// readControls runs once a frame.
func (w *window) readControls() error {
	switch {
	case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
		return ebiten.Termination
	case inpututil.IsKeyJustPressed(ebiten.KeyTab):
		next := scene.Names[(slices.Index(scene.Names, w.Name)+1)%len(scene.Names)]
		w.announce("playing "+next, w.switchTo(next))
	case inpututil.IsKeyJustPressed(ebiten.KeyF5):
		w.announce("saved "+w.quickSave(), w.World.SaveFile(w.quickSave()))
	case inpututil.IsKeyJustPressed(ebiten.KeyF9):
		err := w.Load(w.quickSave())
		if err == nil {
			w.rewinder = newRewinder(w.World)
			w.meter.resume()
		}
		w.announce("loaded "+w.quickSave(), err)
	}
	if w.rewinding = ebiten.IsKeyPressed(ebiten.KeyR); !w.rewinding {
		w.rewindOwed = 0
		readPlayer(&w.Input)
	}
	return nil
}

// switchTo changes the scene. If it cannot, the old one goes on.
func (w *window) switchTo(name string) error {
	s, err := newSession(name, w.options)
	if err != nil {
		return err
	}
	old := w.World
	if err := w.show(s, w.overlay.Visible); err != nil {
		return err
	}
	old.Close()
	return nil
}

func (w *window) quickSave() string { return "respawn-" + w.Name + ".save" }

// announce shows what was done, or why it was not, on screen and in the terminal.
func (w *window) announce(done string, err error) {
	if err != nil {
		done = err.Error()
	}
	w.notice, w.noticeUntil = done, time.Now().Add(3*time.Second)
	fmt.Fprintln(os.Stderr, "demo:", done)
}

func readPlayer(in *scene.Input) {
	held := func(keys ...ebiten.Key) float32 {
		if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
			return 1
		}
		return 0
	}
	in.X = held(ebiten.KeyRight, ebiten.KeyD) - held(ebiten.KeyLeft, ebiten.KeyA)
	in.Y = held(ebiten.KeyDown, ebiten.KeyS) - held(ebiten.KeyUp, ebiten.KeyW)
	in.Held = ebiten.IsKeyPressed(ebiten.KeySpace)
	in.Pressed = in.Pressed || inpututil.IsKeyJustPressed(ebiten.KeySpace)
	in.Pause = in.Pause || inpututil.IsKeyJustPressed(ebiten.KeyP)
	x, y := ebiten.CursorPosition()
	here := scene.Click{Happened: true, X: float32(x), Y: float32(y)}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		in.Grab = here
	}
	if inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) {
		in.Drop = here
	}
	in.Manual = in.Manual || in.X != 0 || in.Y != 0 || in.Held || in.Pressed || in.Grab.Happened
}
