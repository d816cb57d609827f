package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestAFullyWarmPoolNeverAllocates(t *testing.T) {
	const size = 300
	for _, policy := range []pools.Overflow{pools.Reject, pools.EvictOldest} {
		for name, extra := range map[string]ecs.ComponentValue{
			"plain": ecs.Value(Odd{}), "pointer": ecs.Value(Label{"x"}), "CopyFrom": ecs.Value(Trail{Points: []int{1, 2, 3}}),
			"a slice": ecs.Value(Bag{[]int{1, 2, 3}}),
		} {
			t.Run(fmt.Sprint(policy, " ", name), func(t *testing.T) {
				w, prefab := ecs.NewWorld(), append(ecs.Prefab{extra}, moving...)
				p := newPool(t, w, "promised", prefab, pools.Config{Warm: size, Max: size, Overflow: policy})
				// Others crowd into its table, and the world is shrunk around it.
				greedy := newPool(t, w, "greedy", prefab, pools.Config{})
				for range 1000 {
					greedy.Spawn()
					w.Spawn(prefab...)
				}
				w.Shrink()
				s, q := ecs.NewSpawner2[Position, Velocity](p), ecs.NewQuery1[Position](w)
				random, handles := rand.New(rand.NewPCG(1, 2)), make([]ecs.Entity, 2*size)
				churn := func() {
					for range 3 * size {
						switch e := &handles[random.IntN(len(handles))]; random.IntN(8) {
						case 0, 1, 2:
							w.Despawn(*e)
						case 3:
							*e, _ = p.Spawn()
						case 4:
							s.SpawnBatch(random.IntN(3), nil)
						default:
							*e, _ = s.Spawn(Position{X: random.Float32()}, Velocity{})
						}
					}
				}
				noAllocs(t, func() {
					for range 3 {
						churn()
						for range q.All() {
							churn()
							p.Clear()
							s.SpawnBatch(size, nil)
							break
						}
						p.Clear()
					}
				})
				equal(t, "Peak and Misses", [2]int{p.Stats().Peak, int(p.Stats().Misses)}, [2]int{size, 0})
			})
		}
	}
}

type (
	largeLabel struct {
		Label
		Data [256 << 10]byte
	}
	largeTrail struct {
		Trail
		Data [256 << 10]byte
	}
)

func (l *largeTrail) CopyFrom(src *largeTrail) {
	l.Trail.CopyFrom(&src.Trail)
	l.Data = src.Data
}

func TestLargeComponentsMoveWithoutAllocating(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "map", ecs.Prefab{ecs.Value(largeLabel{}), ecs.Value(largeTrail{Trail: Trail{Points: []int{0}}})}, pools.Config{Warm: 2, Max: 2})
	labels, trails := ecs.NewAccessor[largeLabel](w), ecs.NewAccessor[largeTrail](w)
	var kept ecs.Entity
	noAllocs(t, func() {
		first, _ := p.Spawn()
		kept, _ = p.Spawn()
		labels.Get(kept).Text, trails.Get(kept).Points[0] = "kept", 7
		w.Despawn(first)
		last, _ := p.Spawn()
		w.Despawn(last)
		p.Spawn()
	})
	equal(t, "text", labels.Get(kept).Text, "kept")
	sameList(t, trails.Get(kept).Points, 7)
}

func TestRowsThatWereLiveWhenAPoolWasMadeAreWarmedToo(t *testing.T) {
	w := ecs.NewWorld()
	earlier := newPool(t, w, "earlier", ecs.Prefab{ecs.Value(Trail{Points: []int{9}})}, pools.Config{})
	ecs.NewSpawner1[Trail](earlier).SpawnBatch(100, nil)
	p := newPool(t, w, "later", ecs.Prefab{ecs.Value(Trail{Points: make([]int, 30)})}, pools.Config{Warm: 100, Max: 100})
	for _, row := range ecs.NewQuery1[Trail](w).All() {
		sameList(t, row.Get().Points, 9)
	}
	earlier.Clear()
	noAllocs(t, func() {
		for range 100 {
			p.Spawn()
		}
	})
}

func TestReservedAddsAndRemovesNeverAllocate(t *testing.T) {
	w, p, ships := fleet(t, 200, pools.Config{Warm: 200, Max: 200})
	other := newPool(t, w, "other", moving, pools.Config{})
	for range 200 {
		e, _ := other.Spawn()
		ships = append(ships, e)
	}
	health, velocities, q := ecs.NewAccessor[Health](w), ecs.NewAccessor[Velocity](w), ecs.NewQuery1[Position](w)
	for _, pool := range []*ecs.Pool{p, other} {
		ok(t, health.Reserve(pool, 200))
		ok(t, velocities.Reserve(pool, 200))
	}
	noAllocs(t, func() {
		for e := range q.All() {
			health.Set(e, Health{int32(e.Index())})
		}
		for _, e := range ships {
			health.Remove(e)
			velocities.Remove(e)
		}
		for e := range q.All() {
			velocities.Set(e, Velocity{})
		}
	})
	equal(t, "moving again", ecs.NewQuery1[Velocity](w).Count(), 400)
	fails(t, health.Reserve(p, pools.MaxSize+1), "limit")
	fails(t, ecs.NewAccessor[Health](ecs.NewWorld()).Reserve(p, 1), "another world")
	inLoop(w, func() { fails(t, health.Reserve(p, 1), "inside a loop") })
	ok(t, w.CheckInvariants())
}

func TestHooksAddNoAllocationsOfTheirOwn(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{Warm: 50, Max: 50, Overflow: pools.EvictOldest})
	calls := 0
	count := func(ecs.Entity) { calls++ }
	p.OnSpawn(count)
	p.OnDespawn(count)
	ecs.NewAccessor[Position](w).OnRemove(count)
	noAllocs(t, func() {
		for range 200 {
			p.Spawn()
		}
		w.Clear()
	})
	equal(t, "calls", calls, 600)
}

func TestTheRestOfATickAllocatesOnlyUpToItsHighWaterMark(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	health, trails, q := ecs.NewAccessor[Health](w), ecs.NewAccessor[Trail](w), ecs.NewQuery2[Position, Velocity](w)
	events, points := ecs.EventsOf[Health](w), []int{1, 2, 3}
	reader, snapshot, total := events.NewReader("test"), new(ecs.Snapshot), int32(0)
	s := ecs.NewSchedule(w, time.Second)
	s.Add("all", ecs.SystemFunc(func(tick ecs.Tick) {
		root, _ := p.Spawn()
		for i := range int32(100) {
			e, _ := p.Spawn()
			health.Set(e, Health{i})
			trails.Set(e, Trail{Points: points})
			_ = w.SetParent(e, root)
		}
		for e := range q.All() {
			if h := health.Get(e); h != nil {
				events.Send(*h)
				health.Remove(e)
			}
		}
		q.Chunks(func(entities []ecs.Entity, _ []Position, _ []Velocity) {
			health.Set(entities[0], Health{int32(tick.N)})
		})
		for range w.Children(root) {
			total++
		}
		if w.Snapshot(snapshot) != nil || w.Restore(snapshot) != nil {
			total = -1
		}
		for h := range reader.All() {
			total += h.Points
		}
		w.Despawn(root)
	}))
	s.Advance(0)
	for range 3 { // rows swap their buffers, so it takes a few rounds to reach them all
		s.Tick()
	}
	total = 0
	noAllocs(t, func() {
		for range 20 {
			s.Tick()
		}
	})
	equal(t, "total", total, 20*(100+4950))
}

func TestAReservationIsBesideWhateverElseFillsItsTable(t *testing.T) {
	withHealth := append(ecs.Prefab{ecs.Value(Health{})}, moving...)
	for name, crowd := range map[string]func(w *ecs.World, n int){
		"unpooled": func(w *ecs.World, n int) {
			for range n {
				w.Spawn(withHealth...)
			}
		},
		"unpooled in a loop": func(w *ecs.World, n int) {
			inLoop(w, func() {
				for range n {
					w.Spawn(withHealth...)
				}
			})
		},
		"moved": func(w *ecs.World, n int) {
			for range n {
				ecs.NewAccessor[Health](w).Set(w.Spawn(moving...), Health{})
			}
		},
		"a pool": func(w *ecs.World, n int) { newPool(t, w, "crowd", withHealth, pools.Config{Warm: n}) },
	} {
		for _, n := range []int{200, 250} {
			for _, early := range []bool{true, false} {
				t.Run(fmt.Sprintf("%d %s, early %t", n, name, early), func(t *testing.T) {
					w, p, ships := fleet(t, 64, pools.Config{Warm: 64, Max: 64})
					health := ecs.NewAccessor[Health](w)
					if early {
						crowd(w, n)
					}
					ok(t, health.Reserve(p, 64))
					if !early {
						crowd(w, n)
					}
					noAllocs(t, func() {
						for _, e := range ships {
							health.Set(e, Health{1})
						}
					})
					equal(t, "the last", *health.Get(ships[63]), Health{1})
				})
			}
		}
	}
}

func TestAPoolMadeDuringALoanNeverAllocates(t *testing.T) {
	w := ecs.NewWorld()
	newPool(t, w, "short", ecs.Prefab{ecs.Value(Trail{})}, pools.Config{Warm: 100})
	var p *ecs.Pool
	w.Arche(func(*arche.World) {
		p = newPool(t, w, "long", ecs.Prefab{ecs.Value(Trail{Points: make([]int, 50)})}, pools.Config{Warm: 8, Max: 8})
	})
	noAllocs(t, func() { p.Spawn() })
	equal(t, "Len", w.Len(), 1)
}
