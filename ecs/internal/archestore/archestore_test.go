package archestore_test

import (
	"reflect"
	"strconv"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

type owner struct{ Handle core.Handle }

// newStore returns a store with one table, of labels.
func newStore(t *testing.T) (*table.Store, *table.Table) {
	s := &table.Store{}
	s.Init(&archestore.Memory{})
	typ, err := value.New(reflect.TypeFor[label](), new(value.Copier))
	equal(t, "error", err, nil)
	var shape table.Shape
	shape.Columns.Add(s.AddComponent(typ))
	tb, err := s.TableOf(shape)
	equal(t, "error", err, nil)
	return s, tb
}

func TestExtendKeepsTheOldRowsAndAddsZeroOnes(t *testing.T) {
	_, tb := newStore(t)
	var m archestore.Memory
	had := 0
	for _, rows := range []int{1, 16, 17, 3, 1000, 5, 1024, 1025, 20_000} {
		a := m.Extend(tb, rows)
		equal(t, "it has enough rows", len(a.Owners) >= max(rows, had), true)
		labels := value.View[label](a.Bases[0], len(a.Owners))
		for i := range labels {
			text, h := strconv.Itoa(i), core.Handle(i+1)
			if i >= had {
				equal(t, "a new row is zero", labels[i] == label{} && a.Owners[i] == 0, true)
				labels[i].Text, a.Owners[i] = text, h
			}
			equal(t, "an old row is kept", labels[i].Text == text && a.Owners[i] == h, true)
		}
		had = len(labels)
	}
}

func TestATableThatOutgrowsASharedWorldLeavesNothingThereAndIsNotDoubled(t *testing.T) {
	_, tb := newStore(t)
	var m archestore.Memory
	small := (*label)(m.Extend(tb, 100).Bases[0])
	small.Text = "held"
	equal(t, "rows", len(m.Extend(tb, 16_384).Owners), 16_384)
	equal(t, "the row left behind", *small, label{})
}

func TestALoanShowsExactlyTheLiveRowsAndBringsWritesBack(t *testing.T) {
	s, tb := newStore(t)
	l := archestore.Lender{Owner: reflect.TypeFor[owner]()}
	tb.Pooled = 100
	s.Claim(tb)
	at := func(row int) *label { return (*label)(tb.Columns[0].Row(row)) }
	own := at(0)
	for _, rows := range []int{3, 100, 2, 0, 5} {
		tb.Empty()
		for i := range rows {
			at(tb.Rows.Take(core.Handle(i + 1))).Text = strconv.Itoa(i)
		}
		takeBack := l.Lend(s)
		w, row := l.World(), 0
		labels, owners := arche.ComponentID[label](w), arche.ComponentID[owner](w)
		for query := w.Query(arche.All()); query.Next(); row++ {
			equal(t, "owner", (*owner)(query.Get(owners)).Handle, core.Handle(row+1))
			equal(t, "the address on both sides", (*label)(query.Get(labels)), at(row))
			at(row).Text += "!"
		}
		equal(t, "rows", row, rows)
		panics(t, func() { w.NewEntity() }, "locked")
		takeBack()
		equal(t, "the table's own memory", at(0), own)
		for i := range rows {
			equal(t, "text", at(i).Text, strconv.Itoa(i)+"!")
		}
	}
}

func TestAQueryLeftOpenCostsNeitherTheNextLoanNorTheResources(t *testing.T) {
	s, _ := newStore(t)
	l, typ, resource := archestore.Lender{Owner: reflect.TypeFor[owner]()}, reflect.TypeFor[label](), &label{}
	l.SetResource(typ, resource)
	for range 2 {
		takeBack := l.Lend(s)
		l.World().Query(arche.All())
		takeBack()
		equal(t, "locked", l.World().IsLocked(), false)
		equal(t, "resource", (*label)(l.Resource(typ)), resource)
	}
	l.SetResource(typ, nil)
	equal(t, "a removed resource", l.Resource(typ), nil)
}
