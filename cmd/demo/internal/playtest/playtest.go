// Package playtest plays each game with a pointer alone, for the tests of the
// window and those of the browser.
package playtest

import (
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// A Pointer is a mouse or a finger, on a demo that is running. Its places are in
// the scene's pixels. Its Look fails the test once the demo has had its time.
type Pointer interface {
	Press(x, y float32)
	Drag(x, y float32)
	PressButton(name string)
	Release()
	Dash() // by a right click, or a finger on the button
	Look() *scene.Scene
}

// Until looks at the game until done is true of it.
func Until(p Pointer, done func(*scene.Scene) bool) {
	for !done(p.Look()) {
		time.Sleep(20 * time.Millisecond)
	}
}

func click(p Pointer, x, y float32) {
	p.Press(x, y)
	p.Release()
}

// ClickButton clicks one of the runner's buttons.
func ClickButton(p Pointer, name string) {
	p.PressButton(name)
	p.Release()
}

// PlayEveryScene needs a demo with no autopilot, and a seed of 1.
func PlayEveryScene(t *testing.T, p Pointer) {
	for i, play := range []func(*testing.T, Pointer){playShooter, playMatch3, playRunner, playSwarm, playHorde, playPlatformer, playArena} {
		ClickButton(p, games.Names[i])
		Until(p, func(s *scene.Scene) bool { return s.Name == games.Names[i] })
		t.Log("playing", games.Names[i])
		play(t, p)
	}
}

func playShooter(_ *testing.T, p Pointer) {
	p.Press(120, 300)
	p.Drag(120, 40)
	Until(p, func(s *scene.Scene) bool {
		ship := PlacesOf(s, "ship")
		return len(ship) == 1 && ship[0].Y < 200 && len(PlacesOf(s, "shot")) > 0
	})
	p.Release()
	Until(p, func(s *scene.Scene) bool { return len(PlacesOf(s, "shot")) == 0 })
}

func playMatch3(t *testing.T, p Pointer) {
	Until(p, func(s *scene.Scene) bool { return s.World.Tick() > 60 })
	if points := p.Look().Points(); points != 0 {
		t.Fatalf("the score before the drag is %d", points)
	}
	gems := ScoringSwap()
	from, to := gems[0], gems[1]
	p.Press(from.X, from.Y)
	p.Drag(from.X+1.6*(to.X-from.X), from.Y+1.6*(to.Y-from.Y)) // past the neighbour
	p.Release()
	Until(p, func(s *scene.Scene) bool { return s.Points() >= 30 })
	ClickButton(p, "Restart")
	Until(p, func(s *scene.Scene) bool { return s.Points() == 0 })
	ClickButton(p, "Autopilot")
	Until(p, func(s *scene.Scene) bool { return s.Points() > 0 })
}

func playRunner(_ *testing.T, p Pointer) {
	Until(p, func(s *scene.Scene) bool { return len(PlacesOf(s, "player")) == 0 })
	// One click restarts, and the next jumps.
	Until(p, func(s *scene.Scene) bool {
		click(p, 480, 300)
		at := PlacesOf(s, "player")
		return len(at) == 1 && at[0].Y < 400
	})
}

func playSwarm(_ *testing.T, p Pointer) {
	click(p, 60, 60)
	var moved uint64
	Until(p, func(s *scene.Scene) bool {
		moved = s.World.Tick()
		for _, at := range PlacesOf(s, "mote") {
			if at.X > 600 || at.Y > 600 {
				return false
			}
		}
		return moved > 30
	})
	p.PressButton("Rewind")
	Until(p, func(s *scene.Scene) bool {
		moved = max(moved, s.World.Tick())
		return s.World.Tick() < moved
	})
	p.Release()
}

func playHorde(_ *testing.T, p Pointer) {
	from := PlacesOf(p.Look(), "hero")[0]
	p.Dash()
	Until(p, func(s *scene.Scene) bool { return PlacesOf(s, "hero")[0].X > from.X+40 })
	p.Press(480, 300)
	p.Drag(100, 300)
	Until(p, func(s *scene.Scene) bool { return PlacesOf(s, "hero")[0].X < from.X-20 })
	p.Release()
	ClickButton(p, "Pause")
	UntilStill(p, true)
	click(p, 480, 230) // the menu's first choice, Resume
	UntilStill(p, false)
}

func playPlatformer(_ *testing.T, p Pointer) {
	Until(p, func(s *scene.Scene) bool { return s.World.Tick() > 0 })
	from := PlacesOf(p.Look(), "hero")[0]
	Until(p, func(s *scene.Scene) bool {
		p.Dash() // which here is a jump
		return PlacesOf(s, "hero")[0].Y < from.Y-4
	})
	p.Press(480, 400)
	p.Drag(900, 400)
	Until(p, func(s *scene.Scene) bool { return s.Points() > 0 }) // the first coins lie on the way
	p.Release()
}

func playArena(_ *testing.T, p Pointer) {
	p.Press(480, 300)
	p.Drag(480, 40)
	Until(p, func(s *scene.Scene) bool { return s.Inputs[0].Held.Has(scene.Point) && len(PlacesOf(s, "slug")) > 0 })
	p.Release()
	p.PressButton("Action")
	Until(p, func(s *scene.Scene) bool { return s.Inputs[0].Held == scene.Own })
	p.Release()
}

// UntilStill waits for ticks in which the monsters stand still, or in which they move.
func UntilStill(p Pointer, still bool) {
	before := p.Look()
	Until(p, func(s *scene.Scene) bool {
		defer func() { before = s }()
		return s.World.Tick() > before.World.Tick() && slices.Equal(PlacesOf(s, "ghoul"), PlacesOf(before, "ghoul")) == still
	})
}

// Waits fails the test if the game runs a tick over several frames.
func Waits(t *testing.T, p Pointer) {
	t.Helper()
	from := p.Look().World.Tick()
	for range 5 {
		time.Sleep(20 * time.Millisecond)
		if tick := p.Look().World.Tick(); tick != from {
			t.Fatalf("the game has gone from tick %d to %d", from, tick)
		}
	}
}

// PlacesOf returns where the entities of a pool are.
func PlacesOf(s *scene.Scene, pool string) (places []components.Position) {
	for e, row := range ecs.NewQuery1[components.Position](s.World).All() {
		if p := s.World.PoolOf(e); p != nil && p.Name() == pool {
			places = append(places, *row.Get())
		}
	}
	return places
}

// ScoringSwap returns the places of the two gems that the autopilot swaps first.
func ScoringSwap() (moved []components.Position) {
	guide := scene.Must(games.Open("match3", games.Options{Seed: 1}))
	for tick := 0; len(moved) == 0; tick++ {
		before := PlacesOf(guide, "gem")
		guide.Schedule.Tick()
		for i, at := range PlacesOf(guide, "gem") {
			if tick > 50 && at != before[i] {
				moved = append(moved, before[i])
			}
		}
	}
	return moved
}
