package ecs_test

import (
	"reflect"
	"testing"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// These pin what arche.go relies on. Read them before changing Arche's version.

func TestArcheAppendsZeroedRowsToContiguousColumns(t *testing.T) {
	w := arche.NewWorld(16)
	odd, label := arche.ComponentID[Odd](&w), arche.ComponentID[Label](&w)
	first := w.NewEntity(odd, label)
	before := w.Get(first, odd)
	*(*Odd)(before), *(*Label)(w.Get(first, label)) = Odd{E: 5}, Label{"kept"}
	w.Batch().New(999, odd, label)
	base := w.Get(first, odd)
	equal(t, "the column moved", base != before, true)
	equal(t, "carried over", (*Label)(w.Get(first, label)).Text, "kept")
	row := 0
	for query := w.Query(arche.All(odd)); query.Next(); row++ {
		equal(t, "address", query.Get(odd), unsafe.Add(base, uintptr(row)*unsafe.Sizeof(Odd{})))
		equal(t, "it is zero", *(*Odd)(query.Get(odd)) == Odd{}, row > 0)
	}
	equal(t, "rows", row, 1000)
}

func TestArcheMovesNothingToDropAndReplaceTheLastRow(t *testing.T) {
	w := arche.NewWorld(16)
	id := arche.ComponentID[Health](&w)
	first, last := w.NewEntity(id), w.NewEntity(id)
	firstAt, lastAt := w.Get(first, id), w.Get(last, id)
	(*Health)(firstAt).Points, (*Health)(lastAt).Points = 1, 2
	w.RemoveEntity(last)
	again := w.NewEntity(id)
	equal(t, "addresses", [2]unsafe.Pointer{w.Get(first, id), w.Get(again, id)}, [2]unsafe.Pointer{firstAt, lastAt})
	equal(t, "values", [2]Health{*(*Health)(firstAt), *(*Health)(lastAt)}, [2]Health{{1}, {}})
}

func TestArcheGivesATagAnAddress(t *testing.T) {
	w := arche.NewWorld(16)
	id := arche.ComponentID[Frozen](&w)
	equal(t, "it is nil", w.Get(w.NewEntity(id), id) == nil, false)
}

func TestAnOpenQueryLocksArche(t *testing.T) {
	w := arche.NewWorld(16)
	query := w.Query(arche.All())
	panics(t, func() { w.NewEntity() }, "locked")
	panics(t, func() { arche.ComponentID[Health](&w) }, "locked")
	query.Close()
	equal(t, "locked after Close", w.IsLocked(), false)
}

func TestArcheTakesOneMoreTypeThanTheLimit(t *testing.T) {
	w := arche.NewWorld(16)
	var ids []arche.ID
	for i := range ecs.MaxComponentTypes + 1 {
		ids = append(ids, arche.TypeID(&w, reflect.ArrayOf(i+1, reflect.TypeFor[byte]())))
	}
	e := w.NewEntity(ids...)
	equal(t, "it has the last", w.Get(e, ids[ecs.MaxComponentTypes]) != nil, true)
}
