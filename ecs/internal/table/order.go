package table

import (
	"cmp"
	"iter"
	"slices"
)

// compareComponents orders by save name. The order of first use can differ after a
// rollback, and the name in Go in the program that loads a save.
func compareComponents(a, b *Component) int {
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(a.sortedAs, b.sortedAs), cmp.Compare(a.Index, b.Index))
}

// compareColumns is an order that no SaveAs changes. Spares get their marks in it,
// and an entity keeps its marks from one table to the next.
func compareColumns(a, b *Component) int {
	return cmp.Or(cmp.Compare(a.Reflect.PkgPath(), b.Reflect.PkgPath()), cmp.Compare(a.Reflect.String(), b.Reflect.String()), cmp.Compare(a.Index, b.Index))
}

func compareTables(a, b *Table) int {
	isSpare := func(t *Table, c *Component) Marks { return min(c.In[t.Index].Spare(), 1) }
	return cmp.Or(
		slices.CompareFunc(a.ByName, b.ByName, compareComponents),
		slices.CompareFunc(a.ByName, b.ByName, func(x, y *Component) int { return cmp.Compare(isSpare(a, x), isSpare(b, y)) }),
	)
}

// Renamed follows a change to the name of a component. The order follows it once no loop is open.
func (s *Store) Renamed() {
	if s.Loops.Any() {
		s.renamed, s.Unsettled = true, true
		return
	}
	s.renamed = false
	for _, c := range s.Components {
		c.sortedAs = c.Name
	}
	for _, t := range s.Tables {
		slices.SortFunc(t.ByName, compareComponents)
	}
	for _, m := range s.matches {
		slices.SortFunc(m.Views, func(a, b View) int { return compareTables(a.Table, b.Table) })
	}
}

// Touched lists the tables that have changed in the open loops, in the order of
// iteration, since which changed first depends on capacities. The body may touch more.
func (s *Store) Touched() iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		slices.SortFunc(s.dirty, compareTables)
		for i := 0; i < len(s.dirty); i++ {
			t, had := s.dirty[i], len(s.dirty)
			if !yield(t) {
				return
			}
			if len(s.dirty) != had {
				slices.SortFunc(s.dirty, compareTables)
				i = slices.Index(s.dirty, t)
			}
		}
	}
}
