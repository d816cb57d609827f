package ecs_test

import (
	"io"
	"iter"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestATickEndsTheLoopsThatAPanicLeft(t *testing.T) {
	w, pool, _ := fleet(t, 2, pools.Config{})
	q, s, seen := ecs.NewQuery1[Position](w), ecs.NewSchedule(w, time.Second), 0
	s.Add("count", ecs.SystemFunc(func(ecs.Tick) { seen = len(visited(q.All())) }))
	for i, tick := range []func(){s.Tick, func() { w.Guard(s.Tick) }, func() { s.Advance(time.Second) }} {
		panics(t, func() {
			for range q.All() {
				q.Chunks(func([]ecs.Entity, []Position) { panic("boom") })
			}
		}, "boom")
		pool.Spawn()
		tick()
		equal(t, "entities seen", seen, 3+i)
		ok(t, w.Save(io.Discard))
	}
}

func TestATickLeavesALoopThatIsRunning(t *testing.T) {
	w, pool, ships := fleet(t, 2, pools.Config{})
	q, s := ecs.NewQuery1[Position](w), ecs.NewSchedule(w, time.Second)
	ok(t, w.SetParent(ships[1], ships[0]))
	tick := func() {
		s.Tick()
		fails(t, w.Save(io.Discard), "inside a loop")
	}
	var deep func(int)
	deep = func(n int) {
		if n == 0 {
			tick()
		} else {
			deep(n - 1)
		}
	}
	for range q.All() {
		tick()
		deep(300)
	}
	q.Chunks(func([]ecs.Entity, []Position) { tick() })
	for range w.Children(ships[0]) {
		tick()
	}
	pool.SpawnFunc(func(ecs.Entity) { tick() })
	next, stop := iter.Pull2(q.All())
	next()
	tick()
	stop()
	ok(t, w.Save(io.Discard))
}
