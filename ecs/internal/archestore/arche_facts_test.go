package archestore_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
)

// These pin what this package relies on. Read them before changing Arche's version.

type (
	odd   [3]byte
	label struct{ Text string }
	tag   struct{}
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func panics(t *testing.T, f func(), want string) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := recover(); got == nil || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("got the panic %v, want one with %q", got, want)
		}
	}()
	f()
}

func nthType(i int) reflect.Type { return reflect.ArrayOf(i+1, reflect.TypeFor[byte]()) }

func checkColumn[T comparable](t *testing.T, kept T) {
	w := arche.NewWorld(1)
	id := arche.ComponentID[T](&w)
	first := w.NewEntity(id)
	before := w.Get(first, id)
	*(*T)(before) = kept
	w.Batch().New(999, id)
	base, row := w.Get(first, id), 0
	equal(t, "the column moved", base != before, true)
	for query := w.Query(arche.All(id)); query.Next(); row++ {
		equal(t, "address", query.Get(id), unsafe.Add(base, uintptr(row)*unsafe.Sizeof(kept)))
		equal(t, "value", *(*T)(query.Get(id)), kept)
		kept = *new(T)
	}
	equal(t, "rows", row, 1000)
}

func TestArcheAppendsZeroedRowsToContiguousColumns(t *testing.T) {
	checkColumn(t, odd{2: 5})
	checkColumn(t, label{"kept"})
	checkColumn(t, [16]odd{15: {2: 5}})
	checkColumn(t, [16]label{15: {"kept"}})
}

func TestArchesCapacitiesArePowersOfTwo(t *testing.T) {
	w := arche.NewWorld(1)
	id := arche.ComponentID[odd](&w)
	first := w.NewEntity(id)
	for n := 1; n < 70; n++ {
		before := w.Get(first, id)
		w.Batch().New(1, id)
		equal(t, fmt.Sprint("the column moved on outgrowing ", n), w.Get(first, id) != before, n&(n-1) == 0)
	}
}

func TestArcheMovesNothingToDropAndReplaceTheLastRow(t *testing.T) {
	w := arche.NewWorld(16)
	id := arche.ComponentID[odd](&w)
	first, last := w.NewEntity(id), w.NewEntity(id)
	firstAt, lastAt := w.Get(first, id), w.Get(last, id)
	*(*odd)(firstAt), *(*odd)(lastAt) = odd{1}, odd{2}
	w.RemoveEntity(last)
	again := w.NewEntity(id)
	equal(t, "addresses", [2]unsafe.Pointer{w.Get(first, id), w.Get(again, id)}, [2]unsafe.Pointer{firstAt, lastAt})
	equal(t, "values", [2]odd{*(*odd)(firstAt), *(*odd)(lastAt)}, [2]odd{{1}, {}})
}

func TestArcheStepsAnExclusiveQueryToARowCountedFromOne(t *testing.T) {
	w := arche.NewWorld(16)
	id := arche.ComponentID[odd](&w)
	w.NewEntity(id, arche.ComponentID[tag](&w))
	entities := []arche.Entity{w.NewEntity(id), w.NewEntity(id), w.NewEntity(id)}
	exactly := arche.All(id).Exclusive()
	query := w.Query(&exactly)
	equal(t, "the second", query.Step(2) && query.Entity() == entities[1], true)
	equal(t, "the third", query.Next() && query.Entity() == entities[2], true)
	equal(t, "more, or a lock, after the last", query.Next() || w.IsLocked(), false)
}

func TestArcheGivesATagAnAddress(t *testing.T) {
	w := arche.NewWorld(16)
	for _, id := range []arche.ID{arche.ComponentID[tag](&w), arche.ComponentID[[16]tag](&w)} {
		equal(t, "it is nil", w.Get(w.NewEntity(id), id) == nil, false)
	}
}

func TestAnOpenQueryLocksArche(t *testing.T) {
	w := arche.NewWorld(16)
	e := w.NewEntity()
	query := w.Query(arche.All())
	panics(t, func() { w.NewEntity() }, "locked")
	panics(t, func() { w.RemoveEntity(e) }, "locked")
	panics(t, func() { arche.ComponentID[odd](&w) }, "locked")
	query.Close()
	equal(t, "locked after Close", w.IsLocked(), false)
}

func TestArcheTakesEveryComponentAndTheOwners(t *testing.T) {
	w := arche.NewWorld(16)
	var ids []arche.ID
	for i := range archestore.MaxComponents + 1 {
		ids = append(ids, arche.TypeID(&w, nthType(i)))
	}
	equal(t, "it has the last", w.Get(w.NewEntity(ids...), ids[archestore.MaxComponents]) != nil, true)
}

func TestArcheTakesExactlyMaxResources(t *testing.T) {
	w := arche.NewWorld(16)
	for i := range archestore.MaxResources {
		id := arche.ResourceTypeID(&w, nthType(i))
		w.Resources().Add(id, i)
		equal[any](t, "resource", w.Resources().Get(id), i)
	}
	panics(t, func() { arche.ResourceTypeID(&w, nthType(archestore.MaxResources)) }, "maximum")
}

func TestExactlyWhatArcheTakesForARelationIsRefused(t *testing.T) {
	for _, v := range []any{
		struct{ arche.Relation }{}, struct{ R arche.Relation }{}, [16]struct{ arche.Relation }{}, tag{},
		struct {
			N int
			arche.Relation
		}{},
	} {
		w, typ := arche.NewWorld(1), reflect.TypeOf(v)
		info, _ := arche.ComponentInfo(&w, arche.TypeID(&w, typ))
		equal(t, typ.String()+" is refused", archestore.CheckStorable(typ) != nil, info.IsRelation)
	}
}
