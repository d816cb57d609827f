package ecs_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	heat  struct{ N int }
	damp  struct{ N int }
	rate  struct{ N int }
	trace struct{ Seen []int }
)

func weather(t testing.TB, workers, entities int) (*ecs.World, *ecs.Schedule, ecs.Entity) {
	w := ecs.NewWorld(ecs.WithWorkers(workers))
	t.Cleanup(w.Close)
	root := w.Spawn(ecs.Value(rate{1}))
	for i := range entities {
		e := w.Spawn(ecs.Value(heat{}), ecs.Value(damp{}), ecs.Value(rate{i}), ecs.Value(trace{}))
		if i < 5 {
			if err := w.SetParent(e, root); err != nil {
				t.Fatal(err)
			}
		}
	}
	return w, ecs.NewSchedule(w, time.Second/60), root
}

// raise builds a system that changes each T in every way that a parallel system may.
// Inlined, its loops would allocate, since the compiler inlines nothing in a copied closure.
//
//go:noinline
func raise[T ~struct{ N int }](root ecs.Entity) func(*ecs.World) ecs.SystemFunc {
	return func(w *ecs.World) ecs.SystemFunc {
		q, values, watcher := ecs.NewQuery2[T, rate](w, ecs.With[heat]()), ecs.NewAccessor[T](w), ecs.NewWatcher[T](w)
		events, total := ecs.EventsOf[T](w), ecs.Resource[T](w)
		reader := events.NewReader("raise")
		add := func(to *T, n int) { *to = T{struct{ N int }(*to).N*3 + n} }
		chunk := func(_ []ecs.Entity, values []T, rates []rate) {
			for i := range values {
				add(&values[i], rates[i].N)
			}
		}
		return ecs.Every(2, ecs.SystemFunc(func(ecs.Tick) {
			q.Chunks(chunk)
			q.ParallelChunks(chunk)
			for child := range w.Children(root) {
				events.Send(*values.Get(child))
				values.Set(child, *total)
			}
			for event := range reader.All() {
				add(total, struct{ N int }(event).N)
			}
			for range watcher.Changes() {
				continue
			}
		})).Update
	}
}

func TestParallelSystemsGiveTheResultOfRunningInOrder(t *testing.T) {
	record := func(w *ecs.World) ecs.SystemFunc {
		q, traces := ecs.NewQuery1[heat](w), ecs.NewAccessor[trace](w)
		return func(ecs.Tick) {
			for e, row := range q.All() {
				traces.Set(e, trace{[]int{row.Get().N}})
			}
		}
	}
	play := func(workers int, parallel bool) uint64 {
		w, s, root := weather(t, workers, 3000)
		for i, build := range []func(*ecs.World) ecs.SystemFunc{raise[heat](root), raise[damp](root), record} {
			if parallel {
				s.AddParallel(fmt.Sprint(i), build, ecs.ReadOnly[rate]())
			} else {
				s.Add(fmt.Sprint(i), build(w))
			}
		}
		for range 12 {
			s.Tick()
		}
		ecstest.Deterministic(t, w, s, 2)
		return w.Checksum()
	}
	want := play(1, false)
	for _, workers := range []int{1, 2, 4} {
		if got := play(workers, true); got != want {
			t.Errorf("%d workers gave the checksum %x, want %x", workers, got, want)
		}
	}
}

func TestIndependentSystemsRunAtOnce(t *testing.T) {
	if bridge.Debug {
		t.Skip("systems take turns under respawn_debug")
	}
	_, s, _ := weather(t, 2, 1)
	meet := make(chan bool)
	for range 2 {
		s.AddParallel("meet", func(w *ecs.World) ecs.SystemFunc {
			ecs.NewQuery1[rate](w, ecs.Without[heat]())
			return func(ecs.Tick) {
				select {
				case meet <- true:
				case <-meet:
				case <-time.After(10 * time.Second):
					t.Error("the other system did not run meanwhile")
				}
			}
		}, ecs.ReadOnly[rate]())
	}
	s.Tick()
}

func TestParallelSystemsAllocateNothing(t *testing.T) {
	_, s, root := weather(t, 2, 100)
	s.AddParallel("heat", raise[heat](root), ecs.ReadOnly[rate]())
	s.AddParallel("damp", raise[damp](root), ecs.ReadOnly[rate]())
	ticks := func() {
		for range 10 {
			s.Tick()
		}
	}
	ticks()
	if n := ecstest.Allocs(ticks); n != 0 && !bridge.Debug {
		t.Errorf("%d allocations", n)
	}
}

func TestAParallelSystemCannotChangeTheWorld(t *testing.T) {
	for _, workers := range []int{1, 2} {
		w, s, root := weather(t, workers, 10)
		heats, rates := ecs.NewAccessor[heat](w), ecs.NewAccessor[rate](w)
		var change func()
		s.AddParallel("idle", func(*ecs.World) ecs.SystemFunc { return func(ecs.Tick) {} })
		s.AddParallel("change", func(*ecs.World) ecs.SystemFunc { return func(ecs.Tick) { change() } })
		for i, c := range []func(){func() { w.Spawn() }, func() { w.Despawn(root) }, func() { heats.Set(root, heat{}) }, func() { rates.Remove(root) }, s.Tick} {
			change = c
			before := w.Checksum()
			func() {
				defer func() {
					if got := fmt.Sprint(recover()); !strings.Contains(got, "AddParallel") {
						t.Errorf("change %d on %d workers: the panic is %q", i, workers, got)
					}
				}()
				s.Tick()
			}()
			if w.Checksum() != before || !w.Despawn(w.Spawn()) {
				t.Errorf("change %d on %d workers left the world changed or unusable", i, workers)
			}
		}
	}
}

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestDeterministicNamesASystemThatWritesWithNoRight(t *testing.T) {
	for _, asks := range []bool{false, true} {
		w, s, root := weather(t, 2, 10)
		rates := ecs.NewAccessor[rate](w)
		s.AddParallel("cheat", func(w *ecs.World) ecs.SystemFunc {
			if asks {
				rates = ecs.NewAccessor[rate](w)
			}
			return func(ecs.Tick) { rates.Get(root).N++ }
		}, ecs.ReadOnly[rate]())
		c := &complaints{TB: t}
		if ecstest.Deterministic(c, w, s, 1); !strings.Contains(c.text, `"cheat" wrote`) || !strings.Contains(c.text, ".rate") {
			t.Errorf("the complaint is %q", c.text)
		}
	}
}

func TestParallelSystemsShareASpareAndARelation(t *testing.T) {
	w, s, root := weather(t, 2, 0)
	p, err := ecs.NewPool(w, "drops", ecs.Prefab{ecs.Value(rate{1}), ecs.Spare[heat]()}, pools.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var sums [2]int
	for i := range sums {
		s.AddParallel("sum", func(w *ecs.World) ecs.SystemFunc {
			q, links := ecs.NewQuery1[heat](w), ecs.RelationOf[damp](w)
			return func(ecs.Tick) {
				sums[i] = 0
				for e, row := range q.All() {
					for _, link := range links.Sources(links.Target(e)) {
						sums[i] += row.Get().N * link.N
					}
				}
			}
		}, ecs.ReadOnly[heat](), ecs.ReadOnly[damp]())
	}
	for n := 1; n <= 100; n++ {
		p.Spawn()
		e, _ := p.Spawn()
		ecs.NewAccessor[heat](w).Set(e, heat{1})
		ecs.RelationOf[damp](w).Link(e, root, damp{1})
		if s.Tick(); sums != [2]int{n * n, n * n} {
			t.Fatalf("the sums are %v, want %d", sums, n*n)
		}
	}
}
