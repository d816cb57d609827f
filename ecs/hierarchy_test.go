package ecs_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestChildrenDieFirstEachIntoItsOwnPool(t *testing.T) {
	w, p, ships := fleet(t, 2, pools.Config{})
	turrets := newPool(t, w, "turret", moving, pools.Config{})
	turret, _ := turrets.Spawn()
	ok(t, w.SetParent(turret, ships[0]))
	ok(t, w.SetParent(ships[1], turret))
	var order []ecs.Entity
	note := func(e ecs.Entity) { order = append(order, e) }
	p.OnDespawn(note)
	turrets.OnDespawn(note)
	w.Despawn(ships[0])
	sameList(t, order, ships[1], turret, ships[0])
	equal(t, "idle", [2]int{p.Stats().Idle, turrets.Stats().Idle}, [2]int{2, 1})
}

func TestSetParentRefusesCyclesAndTheDead(t *testing.T) {
	w, _, e := fleet(t, 4, pools.Config{})
	ok(t, w.SetParent(e[1], e[0]))
	ok(t, w.SetParent(e[2], e[1]))
	w.Despawn(e[3])
	fails(t, w.SetParent(e[0], e[0]), "cycle")
	fails(t, w.SetParent(e[0], e[2]), "cycle")
	fails(t, w.SetParent(e[3], e[0]), "child", "dead")
	fails(t, w.SetParent(e[2], e[3]), "parent", "dead")
	equal(t, "Parent", w.Parent(e[2]), e[1])
	ok(t, w.SetParent(e[2], ecs.Entity{}))
	w.Despawn(e[0])
	equal(t, "the detached is alive", w.Alive(e[2]), true)
}

func TestTheHeirOfAnIDHasNoneOfItsChildren(t *testing.T) {
	w, p, e := fleet(t, 4, pools.Config{})
	a := e[0]
	ok(t, w.SetParent(e[1], a))
	ok(t, w.SetParent(e[2], a))
	listing, steps := w.Children(a), 0
	for range listing {
		steps++
		w.Despawn(a)
		b, _ := p.Spawn()
		equal(t, "the heir's index", b.Index(), a.Index())
		ok(t, w.SetParent(e[3], b))
	}
	equal(t, "steps", steps, 1)
	sameList(t, slices.Collect(listing))
}

func TestChildrenSkipsThoseWhoLeaveOrJoinMeanwhile(t *testing.T) {
	w, _, e := fleet(t, 6, pools.Config{})
	for _, child := range e[1:5] {
		ok(t, w.SetParent(child, e[0]))
	}
	var seen []ecs.Entity
	for child := range w.Children(e[0]) {
		if seen = append(seen, child); len(seen) == 1 {
			w.Despawn(child)
			w.Despawn(e[2])
			ok(t, w.SetParent(e[3], e[5]))
			ok(t, w.SetParent(e[5], e[0]))
		}
	}
	sameList(t, seen, e[1], e[4])
	sameList(t, slices.Collect(w.Children(e[0])), e[4], e[5])
}

func TestNestedAndInterleavedListingsOfOneParentKeepTheirPlaces(t *testing.T) {
	w, _, e := fleet(t, 6, pools.Config{})
	for _, child := range e[1:] {
		ok(t, w.SetParent(child, e[0]))
	}
	var seen []ecs.Entity
	for outer := range w.Children(e[0]) {
		seen = append(seen, outer)
		for inner := range w.Children(e[0]) {
			if inner == e[2] {
				w.Despawn(e[2]) // the outer loop's next
				w.Despawn(e[5]) // and the last of both
			}
		}
	}
	sameList(t, seen, e[1], e[3], e[4])
	next, stop := iter.Pull(w.Children(e[0]))
	first, _ := next()
	w.Despawn(e[3])
	second, _ := next()
	stop()
	sameList(t, []ecs.Entity{first, second}, e[1], e[4])
	ok(t, w.Snapshot(new(ecs.Snapshot)))
}

func TestTakingTheFirstOfManyChildrenLooksAtNoOthers(t *testing.T) {
	skipIfQuick(t)
	w, _, e := fleet(t, 300_000, pools.Config{Warm: 300_000})
	for _, child := range e[1:] {
		ok(t, w.SetParent(child, e[0]))
	}
	for _, want := range e[1:] {
		for child := range w.Children(e[0]) {
			equal(t, "the first", child, want)
			w.Despawn(child)
			break
		}
	}
}

// Quadratic work here would take minutes; BenchmarkPair shows the ratio.
func TestADeepChainIsBuiltFromEitherEndAndDespawned(t *testing.T) {
	skipIfQuick(t)
	const depth = 200_000
	for _, fromRoot := range []bool{true, false} {
		w, _, e := fleet(t, depth, pools.Config{Warm: depth, Max: depth}, ecs.WithHierarchy())
		var err error
		noAllocs(t, func() {
			for i := 1; i < depth && err == nil; i++ {
				if fromRoot {
					err = w.SetParent(e[i], e[i-1])
				} else {
					err = w.SetParent(e[depth-i], e[depth-i-1])
				}
			}
		})
		ok(t, err)
		fails(t, w.SetParent(e[0], e[depth-1]), "cycle")
		noAllocs(t, func() { w.Despawn(e[0]) })
		equal(t, "Len", w.Len(), 0)
	}
}

func TestSettingTheSameParentAgainMakesAChildTheLast(t *testing.T) {
	w, _, ships := fleet(t, 3, pools.Config{})
	parent, a, b := ships[0], ships[1], ships[2]
	for _, child := range []ecs.Entity{a, b, a} {
		ok(t, w.SetParent(child, parent))
	}
	sameList(t, slices.Collect(w.Children(parent)), b, a)
	ok(t, w.SetParent(a, parent))
	sameList(t, slices.Collect(w.Children(parent)), b, a)
}

func TestListsHaveWhatALoopHasJustSpawned(t *testing.T) {
	w, p, e := fleet(t, 1, pools.Config{})
	hub, follows := e[0], ecs.RelationOf[Health](w)
	var born []ecs.Entity
	add := func() {
		child, _ := p.Spawn()
		ok(t, w.SetParent(child, hub))
		follows.Link(hub, child, Health{})
		follows.Link(child, hub, Health{})
		born = append(born, child)
	}
	inLoop(w, func() {
		for range 40 { // as far as the stage
			add()
		}
		sameList(t, slices.Collect(w.Children(hub)), born...)
		sameList(t, visited(follows.Targets(hub)), born...)
		sameList(t, visited(follows.Sources(hub)), born...)
		sameList(t, visited(w.Targets(hub)), born...)
		for range w.Children(hub) {
			add()
		}
		for range follows.Targets(hub) {
			add()
		}
		equal(t, "after two lists whose bodies add", len(born), 160)
	})
}
