package main

import (
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// A pointer is a mouse or a finger, on a demo that is running. Its places are in
// the scene's pixels. Its look fails the test once the demo has had its time.
type pointer interface {
	press(x, y float32)
	drag(x, y float32)
	pressButton(name string)
	release()
	dash() // by a right click, or a finger on the button
	look() *scene.Scene
}

func until(p pointer, done func(*scene.Scene) bool) {
	for !done(p.look()) {
		time.Sleep(20 * time.Millisecond)
	}
}

func click(p pointer, x, y float32) {
	p.press(x, y)
	p.release()
}

func clickButton(p pointer, name string) {
	p.pressButton(name)
	p.release()
}

// playEveryScene needs a demo with no autopilot, and a seed of 1.
func playEveryScene(t *testing.T, p pointer) {
	for i, play := range []func(*testing.T, pointer){playShooter, playMatch3, playRunner, playSwarm, playHorde} {
		clickButton(p, scene.Names[i])
		until(p, func(s *scene.Scene) bool { return s.Name == scene.Names[i] })
		t.Log("playing", scene.Names[i])
		play(t, p)
	}
}

func playShooter(_ *testing.T, p pointer) {
	p.press(120, 300)
	p.drag(120, 40)
	until(p, func(s *scene.Scene) bool {
		ship := placesOf(s, "ship")
		return len(ship) == 1 && ship[0].Y < 200 && len(placesOf(s, "shot")) > 0
	})
	p.release()
	until(p, func(s *scene.Scene) bool { return len(placesOf(s, "shot")) == 0 })
}

func playMatch3(t *testing.T, p pointer) {
	until(p, func(s *scene.Scene) bool { return s.World.Tick() > 60 })
	equal(t, "score before the drag", p.look().Points(), 0)
	gems := scoringSwap()
	from, to := gems[0], gems[1]
	p.press(from.X, from.Y)
	p.drag(from.X+1.6*(to.X-from.X), from.Y+1.6*(to.Y-from.Y)) // past the neighbour
	p.release()
	until(p, func(s *scene.Scene) bool { return s.Points() >= 30 })
	clickButton(p, "Restart")
	until(p, func(s *scene.Scene) bool { return s.Points() == 0 })
	clickButton(p, "Autopilot")
	until(p, func(s *scene.Scene) bool { return s.Points() > 0 })
}

func playRunner(_ *testing.T, p pointer) {
	until(p, func(s *scene.Scene) bool { return len(placesOf(s, "player")) == 0 })
	// One click restarts, and the next jumps.
	until(p, func(s *scene.Scene) bool {
		click(p, 480, 300)
		at := placesOf(s, "player")
		return len(at) == 1 && at[0].Y < 400
	})
}

func playSwarm(_ *testing.T, p pointer) {
	click(p, 60, 60)
	var moved uint64
	until(p, func(s *scene.Scene) bool {
		moved = s.World.Tick()
		for _, at := range placesOf(s, "mote") {
			if at.X > 600 || at.Y > 600 {
				return false
			}
		}
		return moved > 30
	})
	p.pressButton("Rewind")
	until(p, func(s *scene.Scene) bool {
		moved = max(moved, s.World.Tick())
		return s.World.Tick() < moved
	})
	p.release()
}

func playHorde(_ *testing.T, p pointer) {
	from := placesOf(p.look(), "hero")[0]
	p.dash()
	until(p, func(s *scene.Scene) bool { return placesOf(s, "hero")[0].X > from.X+40 })
	p.press(480, 300)
	p.drag(100, 300)
	until(p, func(s *scene.Scene) bool { return placesOf(s, "hero")[0].X < from.X-20 })
	p.release()
	clickButton(p, "Pause")
	untilStill(p, true)
	click(p, 480, 230) // the menu's first choice, Resume
	untilStill(p, false)
}

// untilStill waits for ticks in which the monsters stand still, or in which they move.
func untilStill(p pointer, still bool) {
	before := p.look()
	until(p, func(s *scene.Scene) bool {
		defer func() { before = s }()
		return s.World.Tick() > before.World.Tick() && slices.Equal(placesOf(s, "ghoul"), placesOf(before, "ghoul")) == still
	})
}

// Each look lets a frame pass, since a window reads the mouse once a frame.
func (p player) press(x, y float32) {
	p.drag(x, y)
	p.do("mousedown 1")
	p.look()
}

func (p player) drag(x, y float32) {
	p.do("mousemove %d %d", int(x), int(y))
	p.look()
}

func (p player) release() {
	p.do("mouseup 1")
	p.look()
}

func (p player) dash() { p.do("click 3") }

func (p player) pressButton(name string) {
	b := newBar()
	b.arrange(&window{session: &session{Scene: p.look()}})
	at := b.places[slices.IndexFunc(b.buttons, func(b *button) bool { return b.name == name })]
	equal(p.t, name+" is in the window, below the scene", at.Max.X <= scene.Width && at.Min.Y >= scene.Height, true)
	p.press(float32(at.Min.X+4), float32(at.Min.Y+4))
}

func TestWindowMouseAlonePlaysEveryScene(t *testing.T) {
	slow(t)
	playEveryScene(t, sitDown(t, "swarm", "-autopilot=false"))
}

func TestBrowserFingerAlonePlaysEveryScene(t *testing.T) {
	b := newTab(t, upright).skipDrawing()
	b.play("?autopilot=false&entities=100")
	playEveryScene(t, b)
}

func TestBrowserMouseAlonePlaysEveryScene(t *testing.T) {
	b := newTab(t, desktop).skipDrawing()
	b.play("?autopilot=false&entities=100")
	playEveryScene(t, b)
}
