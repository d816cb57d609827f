package ecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// A game has a level, a pause menu and a title screen. One schedule runs them
// all, and When chooses the systems of each.
func Example_states() {
	type Mode int
	const (
		title Mode = iota
		playing
		paused
	)
	// A resource, so that snapshots and saves include it.
	type State struct {
		Mode, Next Mode
		Level      ecs.Entity // the root of all that the level has spawned
	}
	type Key string
	type Monster struct{ Steps int }

	w := ecs.NewWorld(ecs.WithHierarchy())
	state, keys := ecs.Resource[State](w), ecs.EventsOf[Key](w)
	monsters, err := ecs.NewPool(w, "monster", ecs.Prefab{ecs.Value(Monster{})}, pools.Config{Warm: 3, Max: 3})
	if err != nil {
		log.Fatal(err)
	}
	schedule := ecs.NewSchedule(w, time.Second/60)
	during := func(mode Mode, name string, system ecs.SystemFunc) {
		schedule.Add(name, ecs.When(func() bool { return state.Mode == mode }, system))
	}
	// An event is kept until every reader has seen it. So outside its mode a
	// reader skips, or it would hoard the keys and act on them when it came back.
	onKey := func(mode Mode, name string, handle func(Key)) {
		reader := keys.NewReader(name)
		schedule.Add(name, ecs.SystemFunc(func(ecs.Tick) {
			if state.Mode != mode {
				reader.Skip()
			}
			for key := range reader.All() {
				handle(key)
			}
		}))
	}

	onKey(title, "title", func(key Key) {
		if key != "enter" || w.Alive(state.Level) {
			return
		}
		state.Level, state.Next = w.Spawn(), playing
		for range 3 {
			monster, _ := monsters.Spawn()
			if err := w.SetParent(monster, state.Level); err != nil {
				log.Fatal(err)
			}
		}
	})
	onKey(playing, "controls", func(key Key) {
		switch key {
		case "space":
			fmt.Println("the player jumps")
		case "escape":
			state.Next = paused
		}
	})
	walkers := ecs.NewQuery1[Monster](w)
	during(playing, "walk", func(ecs.Tick) {
		for _, row := range walkers.All() {
			row.Get().Steps++
		}
	})
	onKey(paused, "menu", func(key Key) {
		switch key {
		case "escape":
			state.Next = playing
		case "q":
			w.Despawn(state.Level) // the monsters go back to their pool
			state.Next = title
		}
	})
	// The mode changes between ticks. If it changed at once, the escape that
	// opens the menu would also reach the menu, and close it.
	schedule.Add("mode", ecs.SystemFunc(func(ecs.Tick) { state.Mode = state.Next }))

	for _, key := range []Key{"enter", "space", "escape", "space", "space", "escape", "up", "escape", "q", "enter"} {
		keys.Send(key)
		schedule.Tick()
		steps := 0
		for _, row := range walkers.All() {
			steps += row.Get().Steps
		}
		fmt.Printf("%-6s -> %-7s %d monsters, %d steps\n", key, [...]string{"title", "playing", "paused"}[state.Mode], walkers.Count(), steps)
	}
	// Output:
	// enter  -> playing 3 monsters, 0 steps
	// the player jumps
	// space  -> playing 3 monsters, 3 steps
	// escape -> paused  3 monsters, 6 steps
	// space  -> paused  3 monsters, 6 steps
	// space  -> paused  3 monsters, 6 steps
	// escape -> playing 3 monsters, 6 steps
	// up     -> playing 3 monsters, 9 steps
	// escape -> paused  3 monsters, 12 steps
	// q      -> title   0 monsters, 0 steps
	// enter  -> playing 3 monsters, 0 steps
}
