package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// Dice is a resource: the game's only source of chance.
type Dice struct{ State rand.PCG }

// game uses every kind of state, and logs all that it can observe.
type game struct {
	*ecs.World
	sparks   *ecs.Pool
	schedule *ecs.Schedule
	log      strings.Builder
}

func newGame(t testing.TB) *game {
	w := ecs.NewWorld()
	g := &game{World: w, schedule: ecs.NewSchedule(w, time.Second)}
	g.sparks = newPool(t, w, "spark", append(ecs.Prefab{ecs.Value(Trail{Points: []int{1}})}, moving...), pools.Config{Warm: 4, Max: 12, Overflow: pools.EvictOldest})
	ships := newPool(t, w, "ship", moving, pools.Config{Max: 8, MaxIdle: 3, Overflow: pools.Grow})
	labels, trails, q := ecs.NewAccessor[Label](w), ecs.NewAccessor[Trail](w), ecs.NewQuery1[Position](w)
	deaths, dice := ecs.EventsOf[ecs.Entity](w), rand.New(&ecs.Resource[Dice](w).State)
	reader := deaths.NewReader("log")
	g.sparks.OnDespawn(deaths.Send)
	g.schedule.Add("play", ecs.SystemFunc(func(tick ecs.Tick) {
		fmt.Fprintln(&g.log, tick.N, slices.Collect(reader.All()), g.sparks.Stats(), ships.Stats())
		for e, row := range q.All() {
			row.Get().X += dice.Float32()
			fmt.Fprintln(&g.log, e, *row.Get(), labels.Get(e), trails.Get(e) != nil, w.Parent(e), slices.Collect(w.Children(e)))
			if trail := trails.Get(e); trail != nil {
				trail.Points = append(trail.Points, dice.IntN(9))
				fmt.Fprintln(&g.log, trail.Points)
			}
			switch dice.IntN(8) {
			case 0:
				w.Despawn(e)
			case 1:
				labels.Set(e, Label{fmt.Sprint(tick.N)})
			case 2:
				labels.Remove(e)
			case 3, 4, 5:
				child, _ := g.sparks.Spawn()
				_ = w.SetParent(child, e) // e may have been evicted for it
			}
		}
		ships.Spawn()
	}))
	return g
}

// play returns the log of some more ticks.
func (g *game) play(ticks int) string {
	g.log.Reset()
	for range ticks {
		g.schedule.Tick()
	}
	return g.log.String()
}

func TestTheFutureRepeatsAfterARestore(t *testing.T) {
	for name, meanwhile := range map[string]func(*game){
		"nothing": func(*game) {},
		"growth and new archetypes": func(g *game) {
			tags := tagSetters(g.World)
			for i := range 300 {
				addTags(tags, g.Spawn(moving...), i%8)
			}
		},
		"a new pool, resource and queue": func(g *game) {
			newPool(t, g.World, "late", moving, pools.Config{Warm: 9}).Spawn()
			ecs.Resource[Health](g.World).Points = 1
			ecs.EventsOf[int](g.World).NewReader("late")
			ecs.EventsOf[int](g.World).Send(1)
		},
		"Shrink": func(g *game) {
			g.Clear()
			for p := range g.Pools() {
				p.Trim(0)
			}
			g.Shrink()
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, s := newGame(t), new(ecs.Snapshot)
			g.play(40)
			ok(t, g.Snapshot(s))
			want := g.play(40)
			equal(t, "something was evicted", g.sparks.Stats().Evicted > 0, true)
			meanwhile(g)
			for range 2 {
				ok(t, g.Restore(s))
				ok(t, g.CheckInvariants())
				equal(t, "a later resource", *ecs.Resource[Health](g.World), Health{})
				equal(t, "the future", g.play(40), want)
			}
		})
	}
}

func TestRestoreRunsNoHooks(t *testing.T) {
	w, p, ships := fleet(t, 1, pools.Config{})
	s := new(ecs.Snapshot)
	ok(t, w.Snapshot(s))
	later, _ := p.Spawn()
	w.Despawn(ships[0])
	hook := func(ecs.Entity) { t.Error("a hook ran") }
	p.OnSpawn(hook)
	p.OnDespawn(hook)
	ok(t, w.Restore(s))
	equal(t, "alive", [2]bool{w.Alive(ships[0]), w.Alive(later)}, [2]bool{true, false})
}

func TestABadSnapshotIsAnErrorThatChangesNothing(t *testing.T) {
	w, _, ships := fleet(t, 2, pools.Config{})
	s, foreign := new(ecs.Snapshot), new(ecs.Snapshot)
	ok(t, ecs.NewWorld().Snapshot(foreign))
	fails(t, w.Restore(foreign), "another world")
	fails(t, w.Restore(s), "empty")
	fails(t, w.Restore(nil), "empty")
	fails(t, w.Snapshot(nil), "new(ecs.Snapshot)")
	ok(t, w.Snapshot(s))
	w.Despawn(ships[0])
	ecs.NewAccessor[Loose](w).Set(ships[1], Loose{new(1)})
	fails(t, w.Snapshot(s), "Loose.Item", "owned")
	ok(t, w.Restore(s))
	equal(t, "Len", w.Len(), 2)
	*ecs.Resource[map[int]*int](w) = map[int]*int{1: new(1)}
	fails(t, w.Snapshot(s), "map[int]*int", "owned")
}
