package ecs_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestACloneHasThePresentComponentsAndNothingElse(t *testing.T) {
	for _, during := range []func(*ecs.World, func()){inLoop, func(_ *ecs.World, fn func()) { fn() }} {
		w := ecs.NewWorld()
		p := newPool(t, w, "ship", append(ecs.Prefab{ecs.Spare[Label](), ecs.Spare[Odd](), ecs.Value(Odd{})}, moving...), pools.Config{})
		e, _ := p.Spawn()
		parent, likes := w.Spawn(), ecs.RelationOf[Likes](w)
		ok(t, w.SetParent(e, parent))
		ok(t, w.SetParent(w.Spawn(), e))
		likes.Link(e, e, Likes{})
		const want = "Label{a}Position{0 0}Trail{[1] map[]}"
		var clone ecs.Entity
		var heard []string
		hear := func(e ecs.Entity) { heard = append(heard, componentsText(w, e)) }
		during(w, func() {
			w.SetValue(e, ecs.Value(Label{"a"}))
			w.SetValue(e, ecs.Value(Trail{Points: []int{1}}))
			w.RemoveType(e, reflect.TypeFor[Odd]())
			w.RemoveType(e, reflect.TypeFor[Velocity]())
			w.SetEnabled(e, false)
			p.OnSpawn(hear)
			w.OnSpawn(hear)
			ecs.NewAccessor[Trail](w).OnAdd(hear)
			ecs.NewAccessor[Odd](w).OnAdd(hear)
			clone, _ = w.Clone(e)
		})
		ecs.NewAccessor[Trail](w).Get(e).Points[0] = 2
		sameList(t, append(heard, componentsText(w, clone)), want, want, want, want)
		equal(t, "pool, parent and target", [3]any{w.PoolOf(clone), w.Parent(clone), likes.Target(clone)}, [3]any{p, ecs.Entity{}, ecs.Entity{}})
		sameList(t, slices.Collect(w.Children(clone)))
		expectEnabled(t, w, clone)
	}
}

func TestACloneIsUnderItsPoolsBudget(t *testing.T) {
	w, p, e := fleet(t, 1, pools.Config{Max: 1, Overflow: pools.Reject})
	clone, made := w.Clone(e[0])
	equal(t, "refused", [3]any{clone, made, p.Stats().Rejected}, [3]any{ecs.Entity{}, false, uint64(1)})
	w.Despawn(e[0])
	_, made = w.Clone(e[0])
	equal(t, "a clone of the dead", made, false)
	clone, _ = w.Clone(w.Spawn(ecs.Value(Health{3})))
	equal(t, "a one-off", [2]any{w.PoolOf(clone) == nil, componentsText(w, clone)}, [2]any{true, "Health{3}"})
}

func TestACloneMayEvictItsOriginalWhoseHookClonesToo(t *testing.T) {
	w, p, e := fleet(t, 1, pools.Config{Max: 1, Overflow: pools.EvictOldest})
	w.SetValue(e[0], ecs.Value(Label{"mine"}))
	other := w.Spawn(ecs.Value(Label{"other"}))
	p.OnDespawn(func(ecs.Entity) { other, _ = w.Clone(other) })
	clone, _ := w.Clone(e[0])
	equal(t, "both", componentsText(w, clone)+componentsText(w, other), "Label{mine}Position{0 0}Velocity{1 0}Label{other}")
	equal(t, "the original lives", w.Alive(e[0]), false)
	ok(t, w.CheckInvariants())
}

func TestACloneThatPanicsTakesNothing(t *testing.T) {
	w, p, e := fleet(t, 2, pools.Config{Max: 2, Overflow: pools.EvictOldest})
	w.SetValue(e[1], ecs.Value(kit{Stats: &stats{}}))
	ring := ecs.NewAccessor[kit](w).Get(e[1]).Stats
	ring.Next = ring
	panics(t, func() { w.Clone(e[1]) }, "circle")
	equal(t, "Len", w.Len(), 2)
	p.OnDespawn(func(ecs.Entity) { panic("in a hook") })
	panics(t, func() { w.Guard(func() { w.Clone(e[0]) }) }, "in a hook")
	equal(t, "Live", p.Stats().Live, 1)
	ok(t, w.CheckInvariants())
}

func TestACloneDoesNotInheritTheMarksOfItsRow(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Health]()}, pools.Config{Warm: 2})
	e, _ := p.Spawn()
	w.SetValue(e, ecs.Value(Health{1}))
	last, _ := p.Spawn()
	w.SetEnabled(last, false)
	w.Despawn(last)
	clone, _ := w.Clone(e)
	sameList(t, visited(ecs.NewQuery1[Health](w).All()), e, clone)
}

func TestCloningInAWarmPoolAllocatesNothing(t *testing.T) {
	for name, extra := range map[string]ecs.ComponentValue{"a string": ecs.Value(Label{"a"}), "CopyFrom": ecs.Value(Trail{Points: []int{1, 2}}), "a slice": ecs.Value(Bag{[]int{1}})} {
		t.Run(name, func(t *testing.T) {
			w := ecs.NewWorld()
			p := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Position{}), extra}, pools.Config{Warm: 40, Max: 40, Overflow: pools.EvictOldest})
			e, _ := p.Spawn()
			q := ecs.NewQuery1[Position](w)
			noAllocs(t, func() {
				for range 50 {
					e, _ = w.Clone(e)
				}
				for each := range q.All() {
					w.Clone(each)
				}
			})
			equal(t, "Len", w.Len(), 40)
		})
	}
}
