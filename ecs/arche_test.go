package ecs_test

import (
	"testing"

	serde "github.com/mlange-42/arche-serde"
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

func TestArcheSerdeSerialisesALentWorld(t *testing.T) {
	w, _, ships := fleet(t, 4, pools.Config{Warm: 50})
	w.Despawn(ships[0])
	ecs.NewAccessor[Label](w).Set(ships[3], Label{"flagship"})
	ecs.Resource[Health](w).Points = 7
	var text []byte
	var err error
	w.Arche(func(lent *arche.World) { text, err = serde.Serialize(lent) })
	ok(t, err)

	plain, health := arche.NewWorld(), Health{}
	at, label := arche.ComponentID[Position](&plain), arche.ComponentID[Label](&plain)
	arche.ComponentID[Velocity](&plain)
	owner := arche.ComponentID[ecs.ArcheOwner](&plain)
	arche.AddResource(&plain, &health)
	ok(t, serde.Deserialize(text, &plain))
	var seen []ecs.Entity
	for query := plain.Query(arche.All()); query.Next(); {
		e := (*ecs.ArcheOwner)(query.Get(owner)).Entity
		seen = append(seen, e)
		equal(t, "its position", ships[int((*Position)(query.Get(at)).X)], e)
		equal(t, "it has a label", query.Has(label), e == ships[3])
	}
	sameSet(t, seen, ships[1:]...)
	equal(t, "resource", health, Health{7})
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
