//go:build respawn_debug

package ecs_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type shipyard struct {
	*ecs.World
	pool      *ecs.Pool
	e         []ecs.Entity
	positions *ecs.Accessor[Position]
	health    *ecs.Accessor[Health]
}

func newShipyard(t *testing.T) shipyard {
	w, p, e := fleet(t, 4, pools.Config{})
	return shipyard{w, p, e, ecs.NewAccessor[Position](w), ecs.NewAccessor[Health](w)}
}

func TestAPointerKeptPastAChangeIsPoisonedAndItsWritePanics(t *testing.T) {
	for name, change := range map[string]func(s shipyard){
		"Spawn":      func(s shipyard) { s.pool.Spawn() },
		"a spawner":  func(s shipyard) { ecs.NewSpawner1[Position](s.pool).Spawn(Position{}) },
		"SpawnBatch": func(s shipyard) { ecs.NewSpawner1[Position](s.pool).SpawnBatch(100, nil) },
		"a one-off":  func(s shipyard) { s.Spawn() },
		"Clone":      func(s shipyard) { s.Clone(s.e[0]) },
		"Despawn":    func(s shipyard) { s.Despawn(s.e[0]) },
		"in a loop":  func(s shipyard) { inLoop(s.World, func() { s.Despawn(s.e[0]) }) },
		"Set":        func(s shipyard) { s.health.Set(s.e[0], Health{}) },
		"SetAll":     func(s shipyard) { s.health.SetAll(ecs.NewQuery1[Position](s.World), Health{}) },
		"Remove":     func(s shipyard) { s.positions.Remove(s.e[0]) },
		"WarmUp":     func(s shipyard) { s.pool.WarmUp(1) },
		"Reserve":    func(s shipyard) { ok(t, s.health.Reserve(s.pool, 1)) },
		"Shrink":     func(s shipyard) { s.Shrink() },
		"Restore": func(s shipyard) {
			var snapshot ecs.Snapshot
			ok(t, errors.Join(s.Snapshot(&snapshot), s.Restore(&snapshot)))
		},
		"Load": func(s shipyard) {
			var file bytes.Buffer
			ok(t, errors.Join(s.Save(&file), s.Load(&file)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShipyard(t)
			kept := s.positions.Get(s.e[2])
			change(s)
			equal(t, "it reads as NaN", math.IsNaN(float64(kept.X)), true)
			kept.X++
			runtime.GC()
			panics(t, func() { s.pool.Spawn() }, "ecs_test.Position", "kept too long", "call Get again")
			equal(t, "the real value", *s.positions.Get(s.e[2]), Position{X: 2})
		})
	}
}

func TestAPointerKeptPastItsLoopIsFound(t *testing.T) {
	for name, get := range map[string]func(s shipyard) *Health{
		"of a row": func(s shipyard) *Health { return s.health.Get(s.e[0]) },
		"of an add that waits": func(s shipyard) *Health {
			s.health.Set(s.e[1], Health{})
			return s.health.Get(s.e[1])
		},
		"of the stage": func(s shipyard) *Health { return s.health.Get(s.Spawn(ecs.Value(Health{}))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShipyard(t)
			s.health.Set(s.e[0], Health{})
			var kept *Health
			inLoop(s.World, func() { kept = get(s) })
			kept.Points = 0
			panics(t, func() { inLoop(s.World, func() {}) }, "ecs_test.Health")
		})
	}
}

func TestAPointerKeptForLongIsStillFound(t *testing.T) {
	s := newShipyard(t)
	kept := s.positions.Get(s.e[0])
	for range 500 {
		e, _ := s.pool.Spawn()
		s.positions.Get(e).X = 1
		s.Despawn(e)
	}
	runtime.GC()
	kept.Y = 1
	panics(t, func() {
		for range 50 {
			s.positions.Get(s.e[0])
		}
	}, "ecs_test.Position")
	runtime.KeepAlive(kept)
}

func TestAValidPointerKeepsWorking(t *testing.T) {
	s := newShipyard(t)
	e, q := s.e[0], ecs.NewQuery1[Position](s.World)
	kept := s.positions.Get(e)
	s.positions.Set(e, Position{X: 10})
	s.positions.SetAll(q, Position{X: 20})
	s.health.Remove(e)
	s.SetEnabled(s.e[1], false)
	s.pool.Trim(0)
	ok(t, errors.Join(s.SetParent(s.e[1], e), s.Snapshot(new(ecs.Snapshot))))
	for other, row := range q.All() {
		equal(t, "a row", row.Get(), s.positions.Get(other))
	}
	kept.X++
	equal(t, "after all that changes nothing", *s.positions.Get(e), Position{X: 21})
	q.Chunks(func(entities []ecs.Entity, at []Position) {
		s.positions.Get(entities[0]).X = 1
		s.pool.Spawn()
		at[0].X++
		equal(t, "a chunk, after a spawn", s.positions.Get(entities[0]).X, 2)
	})
}

func TestTwoEntitiesThatOwnOneSliceAreFound(t *testing.T) {
	type skin struct {
		Pixels []int `ecs:"shared"`
		Own    []int
	}
	w, items := ecs.NewWorld(), []int{1}
	skins := ecs.NewAccessor[skin](w)
	a, b := w.Spawn(ecs.Value(skin{items, items})), w.Spawn(ecs.Value(skin{items, items}))
	skins.Get(a).Own, skins.Get(b).Own = []int{}, []int{}
	w.Spawn()
	skins.Get(a).Own, skins.Get(b).Own = items, items
	panics(t, func() { w.Spawn() }, "ecs_test.skin", a.String(), b.String(), "shares a slice")
}
