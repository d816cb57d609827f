package ecs_test

import (
	"fmt"
	"runtime"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func bytesAllocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestReservingOneMoreAtATimeAllocatesInProportion(t *testing.T) {
	if ecs.Debug {
		t.Skip("the checks allocate")
	}
	warm := func(prefab ecs.Prefab) func(*ecs.World) func(int) {
		return func(w *ecs.World) func(int) {
			p := newPool(t, w, "warmed", prefab, pools.Config{})
			return func(int) { p.WarmUp(1) }
		}
	}
	for name, start := range map[string]func(*ecs.World) func(int){
		"links":           func(w *ecs.World) func(int) { return ecs.RelationOf[Health](w).Reserve },
		"events":          func(w *ecs.World) func(int) { return ecs.EventsOf[Health](w).Reserve },
		"WarmUp":          warm(moving),
		"WarmUp, buffers": warm(ecs.Prefab{ecs.Value(Bag{make([]int, 4)}), ecs.Spare[Health]()}),
		"Configure": func(w *ecs.World) func(int) {
			p := newPool(t, w, "configured", moving, pools.Config{})
			return func(i int) { ok(t, p.Configure(pools.Config{Warm: i})) }
		},
		"an accessor": func(w *ecs.World) func(int) {
			p, bags := newPool(t, w, "bare", moving, pools.Config{}), ecs.NewAccessor[Bag](w)
			return func(int) {
				p.WarmUp(1)
				ok(t, bags.Reserve(p, 1))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			growsLinearly(t, 3000, func(calls int) int {
				w := ecs.NewWorld(ecs.WithHierarchy(), ecs.WithDisabling())
				ecs.RelationOf[Odd](w).Reserve(1)
				reserve := start(w)
				return bytesAllocated(func() {
					for i := range calls {
						reserve(i)
					}
				})
			})
		})
	}
}

func TestAWatcherOfManyTablesCopiesInProportion(t *testing.T) {
	growsLinearly(t, 20, func(tables int) int {
		w, copies := ecs.NewWorld(), 0
		all := tags(8)
		for set := range tables {
			prefab := ecs.Prefab{ecs.Value(tallied{&copies, make([]int, 4)})}
			for bit, tag := range all {
				if set>>bit&1 != 0 {
					prefab = append(prefab, tag)
				}
			}
			newPool(t, w, fmt.Sprint(set), prefab, pools.Config{Warm: 1})
		}
		copies = 0
		ecs.NewWatcher[tallied](w)
		return copies
	})
}

func TestAWatcherFollowsNewTablesInProportion(t *testing.T) {
	growsLinearly(t, 50, func(tables int) (total int) {
		w := ecs.NewWorld()
		watcher, setters := ecs.NewWatcher[Odd](w), tagSetters(w)
		for set := range tables {
			addTags(setters, w.Spawn(ecs.Value(Odd{})), set)
			total += bytesAllocated(func() { visited(watcher.Changes()) })
		}
		return total
	})
}

type terrain struct{ Cells [1 << 20]byte }

func TestOneLargeValueTakesAFewTimesItsSize(t *testing.T) {
	large := new(terrain)
	large.Cells[len(large.Cells)-1] = 7
	others := append(tags(12), ecs.Value(Position{}))
	prefab := append(ecs.Prefab{ecs.Value(*large)}, others...)
	turn := func(w *ecs.World, e ecs.Entity) {
		ecs.NewAccessor[Velocity](w).Set(e, Velocity{})
		equal(t, "its value", *ecs.NewAccessor[terrain](w).Get(e) == *large, true)
	}
	for name, use := range map[string]func(*ecs.World){
		"a one-off": func(w *ecs.World) { turn(w, w.Spawn(prefab...)) },
		"pooled, in a loop": func(w *ecs.World) {
			p := newPool(t, w, "land", prefab, pools.Config{Warm: 1})
			w.Spawn(others...)
			inLoop(w, func() {
				e, _ := p.Spawn()
				turn(w, e)
			})
		},
		"watched": func(w *ecs.World) {
			turn(w, w.Spawn(prefab...))
			watcher := ecs.NewWatcher[terrain](w)
			equal(t, "changes", len(visited(watcher.Changes())), 1)
			*ecs.Resource[any](w) = watcher
		},
		"lent": func(w *ecs.World) {
			turn(w, w.Spawn(prefab...))
			w.Arche(func(*arche.World) {})
		},
		"a link": func(w *ecs.World) {
			r, e := ecs.RelationOf[terrain](w), w.Spawn()
			r.Reserve(1)
			r.Link(e, e, *large)
			ok(t, w.Snapshot(new(ecs.Snapshot)))
			w.Shrink()
			equal(t, "its value", *r.Get(e, e) == *large, true)
		},
		"an event": func(w *ecs.World) { ecs.EventsOf[terrain](w).Reserve(1) },
	} {
		before, w := heap(), ecs.NewWorld()
		use(w)
		used := heap() - before
		if t.Logf("%s: %.1f MiB", name, float64(used)/(1<<20)); used > 16<<20 {
			t.Errorf("%s takes over 16 MiB", name)
		}
		runtime.KeepAlive(w)
	}
}
