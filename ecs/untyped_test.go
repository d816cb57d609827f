package ecs_test

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

// componentsText prints an entity's components in the order listed.
func componentsText(w *ecs.World, e ecs.Entity) (text string) {
	for c := range w.Components(e) {
		v := reflect.ValueOf(c).Elem()
		text += fmt.Sprint(v.Type().Name(), v)
	}
	return text
}

func TestComponentsListsWhatAccessorsSeeInOrderOfName(t *testing.T) {
	w := ecs.NewWorld()
	e, _ := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Velocity{}), ecs.Spare[Label](), ecs.Value(Position{})}, pools.Config{}).Spawn()
	equal(t, "at first", componentsText(w, e), "Position{0 0}Velocity{0 0}")
	const want = "Frozen{}Health{2}Label{a}Position{0 0}"
	inLoop(w, func() {
		for _, v := range []any{Label{"a"}, Health{1}, Frozen{}} {
			equal(t, "SetValue", w.SetValue(e, ecs.ValueOf(v)), true)
		}
		equal(t, "RemoveType", w.RemoveType(e, reflect.TypeFor[Velocity]()), true)
		for c := range w.Components(e) {
			if health, is := c.(*Health); is {
				health.Points++
			}
		}
		equal(t, "in a loop", componentsText(w, e), want)
	})
	equal(t, "after it", componentsText(w, e), want)
	for _, typ := range []reflect.Type{nil, reflect.TypeFor[Velocity](), reflect.TypeFor[*Health](), reflect.TypeFor[Odd]()} {
		equal(t, "removing what it lacks", w.RemoveType(e, typ), false)
	}
	turns := 0
	for range w.Components(e) {
		turns++
		w.Despawn(e)
	}
	equal(t, "once it is dead", fmt.Sprint(turns, componentsText(w, e), w.SetValue(e, ecs.Value(Odd{})), w.RemoveType(e, reflect.TypeFor[Health]())), "1false false")
	panics(t, func() { ecs.ValueOf(nil) }, "ValueOf", "nil")
	panics(t, func() { w.SetValue(e, ecs.Spare[Odd]()) }, "spare")
}

func TestUntypedChangesRunObservers(t *testing.T) {
	w, _, e := fleet(t, 1, pools.Config{})
	health := ecs.NewAccessor[Health](w)
	var log []int32
	health.OnAdd(func(e ecs.Entity) { log = append(log, health.Get(e).Points) })
	health.OnRemove(func(e ecs.Entity) { log = append(log, -health.Get(e).Points) })
	w.SetValue(e[0], ecs.ValueOf(Health{1}))
	w.SetValue(e[0], ecs.Value(Health{2}))
	w.RemoveType(e[0], reflect.TypeFor[Health]())
	sameList(t, log, 1, -2)
}

// metLate uses T only through ValueOf while its rows move in every way, and then through generics.
func metLate[T any](t *testing.T, of func(int) T) {
	w, numbers := ecs.NewWorld(), map[ecs.Entity]int{}
	p := newPool(t, w, "late", ecs.Prefab{ecs.ValueOf(of(0)), ecs.Value(Position{})}, pools.Config{Warm: 3})
	frozen, snapshot := ecs.NewAccessor[Frozen](w), new(ecs.Snapshot)
	churn := func() {
		for i := range 50 {
			e, _ := p.Spawn()
			w.SetValue(e, ecs.ValueOf(of(i)))
			clone, _ := w.Clone(e)
			numbers[e], numbers[clone] = i, i
			if frozen.Set(e, Frozen{}); i%3 == 0 {
				w.Despawn(clone)
				delete(numbers, clone)
			}
		}
	}
	churn()
	inLoop(w, churn)
	frozen.RemoveAll(ecs.NewQuery0(w))
	ok(t, w.Snapshot(snapshot))
	w.Shrink()
	ok(t, load(w, saved(t, w)))
	for range 2 {
		q := ecs.NewQuery1[T](w)
		equal(t, "Count", q.Count(), len(numbers))
		for e, row := range q.All() {
			equal(t, "value", fmt.Sprint(*row.Get()), fmt.Sprint(of(numbers[e])))
		}
		ok(t, w.Restore(snapshot))
		churn()
	}
}

func TestATypeMetThroughValueOfIsTheSameToGenerics(t *testing.T) {
	metLate(t, func(int) Needs { return Needs{} })
	metLate(t, func(n int) Odd { return Odd{A: int32(n), E: int32(n)} })
	metLate(t, func(n int) Label { return Label{fmt.Sprint(n)} })
	metLate(t, func(n int) Trail { return Trail{[]int{n}, map[int]bool{n: true}} })
}

func TestEntitiesIsALoopOverTheDisabledAndTheEmptyToo(t *testing.T) {
	w, p, e := fleet(t, 3, pools.Config{})
	w.SetEnabled(e[1], false)
	e = append(e, w.Spawn())
	var got []ecs.Entity
	for each := range w.Entities() {
		got = append(got, each)
		w.Despawn(each)
		p.Spawn()
	}
	sameSet(t, got, e...)
}

func TestResourcesAreListedByName(t *testing.T) {
	w := ecs.NewWorld()
	odd, health := ecs.Resource[Odd](w), ecs.Resource[Health](w)
	sameList(t, slices.Collect(w.Resources()), any(health), any(odd))
}

func TestTypesAndPoolsAreFoundByName(t *testing.T) {
	type Point struct{}
	w, p, _ := fleet(t, 0, pools.Config{})
	ecs.Register[Health](w, ecs.SaveAs("hp"))
	ecs.Register[Point](w)
	ecs.Register[image.Point](w)
	for name, want := range map[string]any{"hp": Health{}, "Health": Health{}, "position": Position{}, "ecs_test.Point": Point{}, "image.Point": image.Point{}} {
		got, err := w.TypeNamed(name)
		ok(t, err)
		equal(t, name, got, reflect.TypeOf(want))
	}
	_, err := w.TypeNamed("Point")
	fails(t, err, "image.Point", "ecs_test.Point")
	_, err = w.TypeNamed("")
	equal(t, "unknown", errors.Is(err, ecs.ErrUnknownType), true)
	equal(t, "pools", [3]*ecs.Pool{w.PoolNamed("ship"), w.PoolNamed("boat"), w.PoolNamed("")}, [3]*ecs.Pool{p})
}

func TestUntypedAccessAllocatesNothing(t *testing.T) {
	w, p, e := fleet(t, 2, pools.Config{Warm: 2})
	ok(t, ecs.NewAccessor[Label](w).Reserve(p, 2))
	ecs.Resource[Health](w)
	label, text, count := ecs.ValueOf(Label{"a"}), make([]byte, 0, 64), 0
	noAllocs(t, func() {
		for each := range w.Entities() {
			w.SetValue(each, label)
			for range w.Components(each) {
				count++
			}
		}
		for range w.Resources() {
			count++
		}
		w.RemoveType(e[0], reflect.TypeFor[Label]())
		text, _ = e[1].AppendText(append(text, '#'))
		text, _ = e[1].AppendBinary(text)
	})
	equal(t, "listed", count, 7)
	equal(t, "appended", string(text), "#2v1\x02\x00\x00\x00\x03\x00\x00\x00")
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

func TestSetValueAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(ecs.Value(image.Point{}))
	points := ecs.NewAccessor[image.Point](w)
	if n := ecstest.Allocs(func() { w.SetValue(e, ecs.Value(image.Pt(e.Index(), 7))) }); n != 0 && !testing.Short() || points.Get(e).Y != 7 {
		t.Errorf("%d allocations", n)
	}
}
