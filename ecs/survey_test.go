package ecs_test

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// survey describes each archetype, and checks that its rows come from the pools that it lists.
func survey(t *testing.T, w *ecs.World) (lines []string) {
	for a := range w.Archetypes() {
		line, from := "", slices.Collect(a.Pools())
		for typ, spare := range a.Types() {
			line += fmt.Sprintf("%s:%t ", typ.Name(), spare)
		}
		for row := range a.Len() {
			e := a.Entity(row)
			equal(t, "its pool is listed", e.IsZero() || slices.Contains(from, w.PoolOf(e)), true)
			line += e.String() + " "
		}
		equal(t, "there is room for the rows", a.Cap() >= a.Len(), true)
		lines = append(lines, fmt.Sprintf("%sfrom %d", line, len(from)))
	}
	return lines
}

func TestArchetypesListTheirTypesRowsAndPools(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Frozen]()}, pools.Config{Warm: 4})
	home, _ := p.Spawn()
	away, _ := p.Spawn()
	w.SetValue(away, ecs.Value(Health{}))
	w.SetEnabled(home, false)
	w.Spawn(ecs.Value(Label{}))
	want := []string{"Frozen:true Health:false Position:false 2v1 from 2", "Frozen:true Position:false 1v1 from 1", "Label:false 3v1 from 1"}
	sameList(t, survey(t, w), want...)

	var before ecs.Snapshot
	ok(t, w.Snapshot(&before))
	inLoop(w, func() {
		w.Despawn(home)
		p.Spawn()
		equal(t, "inside a loop", survey(t, w)[1], "Frozen:true Position:false 0v0 from 1")
	})
	w.Despawn(away)
	ok(t, w.Restore(&before))
	sameList(t, survey(t, w), want...)
}

func TestHasTypeAgreesWithAnAccessor(t *testing.T) {
	w := ecs.NewWorld()
	e, frozen := w.Spawn(ecs.Value(Position{}), ecs.Spare[Frozen]()), reflect.TypeFor[Frozen]()
	ecs.Resource[Health](w)
	for _, typ := range []reflect.Type{frozen, reflect.TypeFor[Health](), reflect.TypeFor[Label](), nil} {
		equal(t, fmt.Sprint(typ), w.HasType(e, typ), false)
	}
	inLoop(w, func() {
		w.SetValue(e, ecs.Value(Frozen{}))
		equal(t, "just added", w.HasType(e, frozen), true)
	})
	noAllocs(t, func() { w.HasType(e, frozen) })
	w.Despawn(e)
	equal(t, "dead", w.HasType(e, frozen), false)
}

func TestAWorldListsAnEntitysLinksOfEveryRelation(t *testing.T) {
	w, _, all := fleet(t, 3, pools.Config{})
	list := func(links iter.Seq2[ecs.Entity, any]) (lines []string) {
		for other, value := range links {
			lines = append(lines, fmt.Sprintf("%v %T%[2]v", other, value))
		}
		return lines
	}
	ecs.RelationOf[Label](w).Link(all[0], all[1], Label{"rival"})
	ecs.RelationOf[Frozen](w).Link(all[0], all[2], Frozen{})
	ecs.RelationOf[Frozen](w).Link(all[0], all[0], Frozen{})
	ecs.RelationOf[Health](w)
	sameList(t, list(w.Targets(all[0])), "3v1 *ecs_test.Frozen&{}", "1v1 *ecs_test.Frozen&{}", "2v1 *ecs_test.Label&{rival}")
	sameList(t, list(w.Sources(all[1])), "1v1 *ecs_test.Label&{rival}")
	for other := range w.Targets(all[0]) {
		w.Despawn(other)
		break
	}
	ok(t, w.Snapshot(new(ecs.Snapshot))) // no loop is left open
	sameList(t, list(w.Sources(all[2])))
}

func TestAScheduleTellsItsStep(t *testing.T) {
	equal(t, "step", ecs.NewSchedule(ecs.NewWorld(), time.Second/50).Step(), 20*time.Millisecond)
}
