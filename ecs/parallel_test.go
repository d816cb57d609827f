package ecs_test

import (
	"maps"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// crowd returns 20,000 ships in two tables.
func crowd(t *testing.T, workers int) (*ecs.World, *ecs.Pool, []ecs.Entity) {
	w, p, _ := fleet(t, 0, pools.Config{}, ecs.WithWorkers(workers))
	t.Cleanup(w.Close)
	ecs.NewSpawner1[Position](p).SpawnBatch(15_000, nil)
	ecs.NewSpawner1[Position](newPool(t, w, "other", append(ecs.Prefab{ecs.Value(Frozen{})}, moving...), pools.Config{})).SpawnBatch(5000, nil)
	return w, p, visited(ecs.NewQuery1[Position](w).All())
}

func TestParallelChunksAreTheSameForAnyNumberOfWorkers(t *testing.T) {
	var first map[ecs.Entity]int
	for _, workers := range []int{1, 2, 7} {
		w, _, ships := crowd(t, workers)
		q, velocities := ecs.NewQuery1[Position](w), ecs.NewAccessor[Velocity](w)
		var mu sync.Mutex
		chunks := map[ecs.Entity]int{}
		inLoop(w, func() {
			w.Despawn(ships[7000]) // a hole
			q.ParallelChunks(func(entities []ecs.Entity, positions []Position) {
				for i, e := range entities {
					positions[i].X += velocities.Get(e).X
				}
				mu.Lock()
				defer mu.Unlock()
				chunks[entities[0]] = len(entities)
			})
		})
		for _, row := range q.All() {
			equal(t, "X", row.Get().X, 1)
		}
		if first == nil {
			first = chunks
		}
		equal(t, "the same chunks", maps.Equal(chunks, first), true)
	}
}

func TestParallelChunksDoesNotAllocate(t *testing.T) {
	w, _, _ := crowd(t, 4)
	q := ecs.NewQuery1[Position](w)
	fn := func(_ []ecs.Entity, positions []Position) {
		positions[0].X++
		runtime.Gosched() // lets the workers in
	}
	noAllocs(t, func() {
		for range 100 {
			q.ParallelChunks(fn)
		}
	})
}

func TestAChangeInsideParallelChunksPanicsInTheCaller(t *testing.T) {
	w, p, ships := crowd(t, 3)
	q, health, events := ecs.NewQuery1[Position](w), ecs.NewAccessor[Health](w), ecs.EventsOf[int](w)
	s, velocities := ecs.NewSpawner1[Position](p), ecs.NewAccessor[Velocity](w)
	p.WarmUp(10)
	for _, change := range []func(){
		func() { w.Despawn(ships[0]) }, func() { p.Spawn() }, func() { s.Spawn(Position{}) }, func() { w.Spawn() },
		func() { health.Set(ships[0], Health{}) }, func() { velocities.Remove(ships[0]) }, w.Clear, p.Clear, w.Shrink,
		func() { _ = w.SetParent(ships[0], ships[1]) }, func() { events.Send(1) }, func() { p.Trim(0) }, func() { p.WarmUp(1) },
		func() { visited(q.All()) }, func() { q.ParallelChunks(nil) }, func() { ecs.Resource[Odd](w) },
	} {
		panics(t, func() { q.ParallelChunks(func([]ecs.Entity, []Position) { change() }) }, "ParallelChunks", "afterwards")
	}
	panics(t, func() { q.ParallelChunks(func([]ecs.Entity, []Position) { panic("boom") }) }, "boom")
	equal(t, "Len", w.Len(), len(ships))
	ok(t, w.CheckInvariants())
}

// A bubble fails if any of its goroutines outlives it.
func TestCloseLeavesNoGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, _, _ := crowd(t, 5)
		q := ecs.NewQuery1[Position](w)
		q.ParallelChunks(func([]ecs.Entity, []Position) {})
		w.Close()
		rows := 0
		q.ParallelChunks(func(entities []ecs.Entity, _ []Position) { rows += len(entities) })
		equal(t, "rows after Close", rows, 20_000)
	})
}

func TestAForgottenWorldsWorkersEnd(t *testing.T) {
	before := runtime.NumGoroutine()
	w, _, _ := fleet(t, 3000, pools.Config{}, ecs.WithWorkers(50))
	ecs.NewQuery1[Position](w).ParallelChunks(func([]ecs.Entity, []Position) {})
	for i := 0; i < 1000 && runtime.NumGoroutine() > before; i++ {
		runtime.GC()
	}
	equal(t, "goroutines left", max(0, runtime.NumGoroutine()-before), 0)
}

func TestAGoexitInParallelChunksEndsTheCallerToo(t *testing.T) {
	for _, quitter := range []int{0, 1} { // one of the two chunks is on a worker
		w, _, _ := fleet(t, 4096, pools.Config{}, ecs.WithWorkers(2))
		q := ecs.NewQuery1[Position](w)
		// together returns once both goroutines have a chunk.
		var arrived sync.WaitGroup
		together := func() { arrived.Done(); arrived.Wait() }
		arrived.Add(2)
		returned, done := false, make(chan struct{})
		go func() {
			defer close(done)
			q.ParallelChunks(func(_ []ecs.Entity, at []Position) {
				if together(); int(at[0].X)/2048 == quitter {
					runtime.Goexit()
				}
			})
			returned = true
		}()
		<-done
		equal(t, "the call returned", returned, false)
		arrived.Add(2)
		q.ParallelChunks(func([]ecs.Entity, []Position) { together() }) // the worker is back
		ok(t, w.Snapshot(new(ecs.Snapshot)))
		w.Close()
	}
}
