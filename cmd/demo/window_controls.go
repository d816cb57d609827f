package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// readControls runs once a frame.
func (w *window) readControls() error {
	g := w.host.read(w)
	w.paused = g.paused
	if justPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	if justPressed(ebiten.KeyTab) {
		step := 1
		if ebiten.IsKeyPressed(ebiten.KeyShift) {
			step = len(games.Names) - 1
		}
		w.changeScene(games.Names[(slices.Index(games.Names, w.Name)+step)%len(games.Names)])
	}
	if justPressed(ebiten.KeyF5) {
		w.quickSave()
	}
	if justPressed(ebiten.KeyF9) {
		w.quickLoad()
	}
	for _, b := range g.pressed {
		b.press(w)
	}
	if w.rewinding = g.held == rewindButton || ebiten.IsKeyPressed(ebiten.KeyR) && !inShortcut(); !w.rewinding {
		w.rewindOwed = 0
		readPlayer(&w.Input, g)
	}
	return nil
}

// inShortcut reports whether keys are meant for the system, as in Alt+Tab.
func inShortcut() bool {
	return ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyAlt) || ebiten.IsKeyPressed(ebiten.KeyMeta)
}

func justPressed(key ebiten.Key) bool { return inpututil.IsKeyJustPressed(key) && !inShortcut() }

func readPlayer(in *scene.Input, g gestures) {
	held := func(keys ...ebiten.Key) float32 {
		if slices.ContainsFunc(keys, ebiten.IsKeyPressed) {
			return 1
		}
		return 0
	}
	in.X = held(ebiten.KeyRight, ebiten.KeyD) - held(ebiten.KeyLeft, ebiten.KeyA)
	in.Y = held(ebiten.KeyDown, ebiten.KeyS) - held(ebiten.KeyUp, ebiten.KeyW)
	in.Held = ebiten.IsKeyPressed(ebiten.KeySpace)
	in.Pressed = in.Pressed || justPressed(ebiten.KeySpace) || g.action
	in.Pause = in.Pause || justPressed(ebiten.KeyP)
	in.Grab, in.Drop, in.Hold, in.Stick = cmp.Or(g.grab, in.Grab), cmp.Or(g.drop, in.Drop), g.hold, g.stick
	in.Manual = in.Manual || in.X != 0 || in.Y != 0 || in.Held || in.Pressed || in.Grab.Happened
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
	manual := w.Input.Manual
	w.changeScene(w.Name)
	w.Input.Manual = manual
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
