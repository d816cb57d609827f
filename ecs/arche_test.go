package ecs_test

import (
	"io"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestArchesFiltersSeeExactlyTheLiveAndCanWrite(t *testing.T) {
	w, _, ships := fleet(t, 5, pools.Config{Warm: 100})
	newPool(t, w, "only warm", ecs.Prefab{ecs.Value(Position{})}, pools.Config{Warm: 10})
	w.Despawn(ships[1])
	ecs.NewAccessor[Frozen](w).Set(ships[2], Frozen{})
	var seen []ecs.Entity
	w.Arche(func(lent *arche.World) {
		query := generic.NewFilter2[Position, ecs.ArcheOwner]().Without(generic.T[Frozen]()).Query(lent)
		for query.Next() {
			at, owner := query.Get()
			at.Y = at.X + 10
			seen = append(seen, owner.Entity)
		}
	})
	sameSet(t, seen, ships[0], ships[3], ships[4])
	equal(t, "written", *ecs.NewAccessor[Position](w).Get(ships[4]), Position{4, 14})
	ok(t, w.CheckInvariants())
}

func TestTheAllocationPromiseHoldsAfterAnyLoan(t *testing.T) {
	for name, borrow := range map[string]func(*arche.World){
		"nothing":       func(*arche.World) {},
		"an open query": func(lent *arche.World) { lent.Query(arche.All()) },
		"create":        func(lent *arche.World) { panics(t, func() { lent.NewEntity() }, "locked") },
		"remove": func(lent *arche.World) {
			query := lent.Query(arche.All())
			query.Next()
			panics(t, func() { lent.RemoveEntity(query.Entity()) }, "locked")
			query.Close()
		},
		"a panic": func(*arche.World) { panic("boom") },
	} {
		t.Run(name, func(t *testing.T) {
			w := ecs.NewWorld()
			p := newPool(t, w, "comet", ecs.Prefab{ecs.Value(Trail{Points: []int{1, 2}}), ecs.Value(Label{"x"})}, pools.Config{Warm: 100, Max: 100})
			first, _ := p.Spawn()
			func() {
				defer func() { equal(t, "it panicked", recover() != nil, name == "a panic") }()
				w.Arche(borrow)
			}()
			noAllocs(t, func() {
				for range 99 {
					p.Spawn()
				}
			})
			equal(t, "Len", w.Len(), 100)
			sameList(t, ecs.NewAccessor[Trail](w).Get(first).Points, 1, 2)
			w.Spawn(ecs.Value(Odd{}))
			ok(t, w.CheckInvariants())
		})
	}
}

func TestALoanIsALoopToItsOwnWorld(t *testing.T) {
	w, p, ships := fleet(t, 3, pools.Config{Warm: 3, Max: 3})
	var heir ecs.Entity
	w.Arche(func(*arche.World) {
		w.Despawn(ships[0])
		heir, _ = p.Spawn()
		ecs.NewAccessor[Health](w).Set(ships[1], Health{})
		panics(t, func() { w.Arche(nil) }, "inside a loop")
	})
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), heir, ships[1], ships[2])
	equal(t, "with health", ecs.NewQuery1[Health](w).Count(), 1)
}

func TestArchesOwnSpecialTypesAreRefused(t *testing.T) {
	type childOf struct{ arche.Relation }
	w := ecs.NewWorld()
	panics(t, func() { ecs.NewAccessor[childOf](w) }, "relation", "SetParent")
	panics(t, func() { ecs.NewAccessor[ecs.ArcheOwner](w) }, "Arche code only")
}

func TestAFieldNamedRelationWorksOrIsAnError(t *testing.T) {
	type (
		first struct{ Relation arche.Relation }
		later struct {
			N        int
			Relation arche.Relation
		}
		renamed struct{ Link arche.Relation }
	)
	w := ecs.NewWorld()
	_, err := ecs.NewPool(w, "first", ecs.Prefab{ecs.Value(first{})}, pools.Config{Warm: 1})
	fails(t, err, "relation", "SetParent")
	e, _ := newPool(t, w, "others", ecs.Prefab{ecs.Value(later{N: 1}), ecs.Value(renamed{})}, pools.Config{Warm: 1}).Spawn()
	w.Arche(func(lent *arche.World) {
		for query := generic.NewFilter1[later]().Query(lent); query.Next(); {
			query.Get().N++
		}
	})
	equal(t, "N", ecs.NewAccessor[later](w).Get(e).N, 2)
}

// archeResource returns what Arche code finds, which may be nil.
func archeResource[T any](w *ecs.World) (found *T) {
	w.Arche(func(lent *arche.World) { found, _ = lent.Resources().Get(arche.ResourceID[T](lent)).(*T) })
	return found
}

// setArcheResource has Arche code remove the resource, and add v if that is not nil.
func setArcheResource[T any](w *ecs.World, v *T) {
	w.Arche(func(lent *arche.World) {
		resource := generic.NewResource[T](lent)
		if resource.Has() {
			resource.Remove()
		}
		if v != nil {
			resource.Add(v)
		}
	})
}

func TestAResourceThatArcheCodeAddsIsState(t *testing.T) {
	w := ecs.NewWorld()
	var before, after ecs.Snapshot
	ok(t, w.Snapshot(&before))
	setArcheResource(w, &Health{1})
	ok(t, w.Snapshot(&after))
	file := saved(t, w)

	archeResource[Health](w).Points = 2
	ok(t, w.Restore(&after))
	equal(t, "restored", *archeResource[Health](w), Health{1})
	ok(t, w.Restore(&before))
	equal(t, "from before it was added", archeResource[Health](w), nil)
	ok(t, load(w, file))
	equal(t, "loaded", *archeResource[Health](w), Health{1})

	fresh := ecs.NewWorld()
	ecs.Register[Health](fresh)
	ok(t, load(fresh, file))
	equal(t, "loaded elsewhere", *archeResource[Health](fresh), Health{1})
}

func TestAnArcheResourceThatCannotBeCopiedOrSavedIsAnErrorUnlessItIsLocal(t *testing.T) {
	type handlers struct{ All []*func() }
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	setArcheResource(w, &handlers{[]*func(){new(t.Fail)}})
	fails(t, w.Snapshot(s), "handlers.All", "owned")
	fails(t, w.Save(io.Discard), "handlers.All", "NotSaved")
	ecs.Register[handlers](w, ecs.Local())
	ok(t, w.Snapshot(s))
	ok(t, w.Restore(s))
	ok(t, load(w, saved(t, w)))
	equal(t, "handlers", len(archeResource[handlers](w).All), 1)
}

func TestASaveOpensBeforeArcheCodeHasAddedItsResource(t *testing.T) {
	w := ecs.NewWorld()
	setArcheResource(w, &Health{1})
	ok(t, load(ecs.NewWorld(), saved(t, w)))
}

func TestAResourceThatArcheCodeReplacesOrRemovesStaysSo(t *testing.T) {
	w := ecs.NewWorld()
	own := ecs.Resource[Health](w)
	own.Points = 1
	setArcheResource(w, &Health{2})
	w.Shrink()
	equal(t, "for Arche code", *archeResource[Health](w), Health{2})
	equal(t, "for the game", *own, Health{2})

	setArcheResource[Health](w, nil)
	equal(t, "removed", archeResource[Health](w), nil)
	equal(t, "for the game", *own, Health{})
	setArcheResource(w, &Health{3})
	equal(t, "added again", *archeResource[Health](w), Health{3})
	equal(t, "it never moves", ecs.Resource[Health](w), own)
}

func TestArcheCodeKeepsItsOwnResourceValues(t *testing.T) {
	w, day, night := ecs.NewWorld(), &Health{1}, &Health{2}
	setArcheResource(w, day)
	setArcheResource(w, night)
	equal(t, "the one that was taken out", *day, Health{1})
	night.Points++
	equal(t, "the one that was put in", *archeResource[Health](w), Health{3})
	setArcheResource[Health](w, nil)
	setArcheResource(w, night)
	equal(t, "the one that was put back", *archeResource[Health](w), Health{3})
}
