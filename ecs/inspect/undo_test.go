package inspect_test

import (
	"io"
	"log"
	"os"
	"testing"
	"testing/synctest"

	"github.com/respawn-ecs/respawn/ecs"
)

// fragile plays a game that panics in a loop, ten ticks after gravity has turned negative,
// or as soon as its first ship is gone.
func fragile(t *testing.T, test func(*testing.T, *game)) {
	play(t, func(t *testing.T, g *game) {
		log.SetOutput(io.Discard)
		defer log.SetOutput(os.Stderr)
		defer synctest.Wait()
		health := ecs.NewAccessor[Health](g.world)
		g.schedule.Add("fall", ecs.SystemFunc(func(ecs.Tick) {
			h := health.Get(g.ships[0])
			if ecs.Resource[Rules](g.world).Gravity < 0 {
				h.Points--
			}
			for range g.world.Entities() {
				if h.Points <= 0 {
					panic("fell up")
				}
			}
		}))
		test(t, g)
	})
}

// undoesWithin runs so many ticks, and counts those in which something was undone.
func (g *game) undoesWithin(ticks int) (undone int) {
	for range ticks {
		if g.Poll() && g.Guard(g.schedule.Tick) {
			undone++
		}
	}
	return undone
}

const upwards = `{"type": "Rules", "path": ["Gravity"], "value": -1}`

func TestAChangeThatMakesASystemPanicIsUndoneWithAllThatFollowed(t *testing.T) {
	for _, c := range []struct {
		request, body, message string
		ticks                  int
	}{
		{"edit", upwards, "the edit of Rules.Gravity was undone, since the game then panicked: fell up", 10},
		{"despawn", `{"entity": "1v1"}`, "despawning 1v1 was undone, since the game then panicked: runtime error: invalid memory address or nil pointer dereference", 1},
	} {
		fragile(t, func(t *testing.T, g *game) {
			call[any](g, "POST /api/edit", heavier)
			g.undoesWithin(5)
			before := g.world.Checksum()
			call[any](g, "POST /api/"+c.request, c.body)
			equal(t, "undone", g.undoesWithin(c.ticks), 1)
			equal(t, "the checksum", g.world.Checksum(), before)
			prints(t, "the status", call[map[string]any](g, "GET /api/status")["undone"], "map[count:1 message:"+c.message+"]")
			equal(t, "undone later", g.undoesWithin(50), 0)
			equal(t, "the tick", g.world.Tick(), 55)
		})
	}
}

func TestTheSchedulesTicksAreGuardedWithoutAsking(t *testing.T) {
	fragile(t, func(t *testing.T, g *game) {
		call[any](g, "POST /api/edit", upwards)
		for range 60 {
			g.schedule.Tick()
		}
		equal(t, "undone", call[map[string]any](g, "GET /api/status")["undone"].(map[string]any)["count"], any(1.0))
		equal(t, "the tick", g.world.Tick(), 50)
	})
}

func TestUndoingGoesBackThroughLaterEditsToTheOneAtFault(t *testing.T) {
	fragile(t, func(t *testing.T, g *game) {
		call[any](g, "POST /api/edit", upwards)
		for i := range 6 {
			call[any](g, "POST /api/edit", `{"type": "Rules", "path": ["Title"], "value": %d}`, i)
			g.undoesWithin(1)
		}
		equal(t, "undone", g.undoesWithin(100), 7)
		equal(t, "the rules", *ecs.Resource[Rules](g.world), Rules{Gravity: 9.8, Title: "Ships"})
	})
}

func TestInAWorldThatCannotBeCopiedTheFieldIsPutBack(t *testing.T) {
	type Borrower struct{ Of *int }
	fragile(t, func(t *testing.T, g *game) {
		ecs.Resource[Borrower](g.world).Of = new(int)
		equal(t, "Snapshot fails", g.world.Snapshot(new(ecs.Snapshot)) != nil, true)
		call[any](g, "POST /api/edit", `{"entity": "1v1", "type": "Health", "path": ["Points"], "value": 0}`)
		equal(t, "undone", g.undoesWithin(5), 1)
		equal(t, "points", ecs.NewAccessor[Health](g.world).Get(g.ships[0]).Points, 10)
	})
}

func TestAPanicThatFollowsNoRecentChangeIsLeftAlone(t *testing.T) {
	for name, since := range map[string]func(*game){
		"a minute":      func(g *game) { g.undoesWithin(3601) },
		"another world": func(g *game) { g.Attach(g.world, g.schedule) },
		"its undoing":   func(g *game) { g.Guard(func() { panic("first") }) },
	} {
		fragile(t, func(t *testing.T, g *game) {
			call[any](g, "POST /api/edit", heavier)
			since(g)
			g.refuses(400, "not a number", "POST /api/edit", `{"type": "Rules", "path": ["Gravity"], "value": "up"}`)
			defer func() { equal(t, "the panic after "+name, recover(), any("a bug")) }()
			g.Guard(func() { panic("a bug") })
		})
	}
}

func TestGuardAllocatesNothing(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		call[any](g, "POST /api/edit", heavier)
		equal(t, "allocations", testing.AllocsPerRun(10, func() { g.Poll(); g.Guard(func() { g.frames++ }) }), 0)
	})
}
