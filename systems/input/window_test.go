package input

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/render"
)

const inWindow = "RESPAWN_INPUT_WINDOW"

// A window needs the main thread, so the test starts its own program again.
func TestMain(m *testing.M) {
	if os.Getenv(inWindow) == "" {
		os.Exit(m.Run())
	}
	controls, err := New(config())
	if err == nil {
		ebiten.SetWindowTitle(inWindow)
		ebiten.SetTPS(ebiten.SyncWithFPS)
		err = ebiten.RunGame(&window{Controls: controls, canvas: render.NewCanvas(nil), steps: []struct {
			command string
			until   value
		}{
			{"search --sync --onlyvisible --name " + inWindow + " windowfocus --sync mousemove --window %1 9 9", value{}},
			{"key --delay 0 space", letsGo},
			{"click 1", value{Released: fire}},
			{"keydown space sleep 0.8", jumps}, // long enough for the key to repeat
			// While the root has the focus, the window under the mouse gets the keys.
			{"mousemove 1599 1199 search --maxdepth 0 --name ^$ windowfocus", letsGo},
		}})
	}
	if err != nil {
		fmt.Println(err)
	}
}

// window runs xdotool inside a frame, and prints the edges that follow.
type window struct {
	*Controls
	canvas *render.Canvas
	steps  []struct {
		command string
		until   value
	}
	waiting bool
	frames  int
	drawn   []bool
}

func (w *window) Layout(_, _ int) (width, height int) { return 320, 160 }

func (w *window) Update() error {
	if w.frames++; len(w.drawn) < 2 {
		return nil
	}
	if len(w.steps) == 0 {
		fmt.Println("drawn", w.drawn)
		return ebiten.Termination
	}
	if !w.waiting {
		w.waiting = true
		return exec.Command("xdotool", strings.Fields(w.steps[0].command)...).Run()
	}
	if err := w.Controls.Update(); err != nil || w.frames%3 != 0 {
		return err
	}
	in := w.Take(0)
	if in != in.Next() {
		fmt.Printf("+%d-%d ", in.Pressed, in.Released)
	}
	if in == w.steps[0].until {
		w.steps, w.waiting = w.steps[1:], false
	}
	return nil
}

// Draw notes whether a button shows, before a touch and after one.
func (w *window) Draw(screen *ebiten.Image) {
	if len(w.drawn) < 2 {
		w.canvas.Draw(screen, w.Controls.Draw)
		_, _, _, alpha := screen.At(205, 105).RGBA()
		w.drawn = append(w.drawn, alpha > 0)
		w.Feed(&Devices{Touches: []Touch{{At: components.Vec{X: 205, Y: 105}}}})
	}
}

func TestARealWindowGivesATapInAFrameAClickAndALossOfFocus(t *testing.T) {
	for _, tool := range []string{"xvfb-run", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
			t.Skip(err)
		}
	}
	patience, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(patience, "xvfb-run", "-a", "-s", "-screen 0 1600x1200x24", "timeout", "120", os.Args[0])
	cmd.Env = append(os.Environ(), inWindow+"=1")
	out, err := cmd.Output()
	equal(t, "edges", string(out), "+4-0 +0-4 +8-0 +0-8 +4-0 +0-4 drawn [false true]\n")
	ok(t, err)
}
