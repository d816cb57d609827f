package table

import "slices"

// Filter chooses rows by their components.
type Filter struct {
	With, Without Mask
	// Disabled lets in the rows with that mark too.
	Disabled bool
}

// Match is the tables that may have rows for a filter, in the order of their
// types' names. Equal filters share one, so making a query over and over leaks nothing.
type Match struct {
	Views  []View
	filter Filter
}

// View is one table as a filter sees it. It has the rows that are no holes, and
// whose marks among care are exactly want.
type View struct {
	Table      *Table
	care, want Marks
	selection  *Selection
}

// Sorted returns every table that queries can see, in the order of iteration.
func (s *Store) Sorted() []View { return s.matches[0].Views }

// MatchOf returns the match for a filter, which the store then updates for good.
func (s *Store) MatchOf(f Filter) *Match {
	m := s.byFilter[f]
	if m != nil {
		return m
	}
	m = &Match{filter: f}
	s.byFilter[f], s.matches = m, append(s.matches, m)
	for _, all := range s.Sorted() {
		if v, accepted := s.viewOf(all.Table, &f); accepted {
			m.Views = append(m.Views, v)
		}
	}
	return m
}

func (s *Store) viewOf(t *Table, f *Filter) (v View, accepted bool) {
	if f.With.Less(t.Shape.Columns) != (Mask{}) || f.Without.And(t.Shape.Columns.Less(t.Shape.Spares)) != (Mask{}) {
		return v, false
	}
	if v.Table = t; !f.Disabled {
		v.care = Disabled
	}
	for c := range s.Each(t.Shape.Spares.And(f.With.Or(f.Without))) {
		spare := c.In[t.Index].Spare()
		if v.care |= spare; f.Without.Has(c) {
			v.want |= spare
		}
	}
	if v.care&^Disabled != 0 {
		v.selection = t.selection(v.care, v.want)
	}
	return v, true
}

// publish adds the new tables to the matches, which no loop is walking.
func (s *Store) publish() {
	for _, t := range s.Tables[s.published:] {
		for _, m := range s.matches {
			if v, accepted := s.viewOf(t, &m.filter); accepted {
				i, _ := slices.BinarySearchFunc(m.Views, t, func(v View, t *Table) int { return compareTables(v.Table, t) })
				m.Views = slices.Insert(m.Views, i, v)
			}
		}
	}
	s.published = len(s.Tables)
}

// Count returns how many rows the match has.
func (m *Match) Count() (n int) {
	for i := range m.Views {
		n += m.Views[i].Count()
	}
	return n
}

// marksThatMatter is care, less a mark that no row has.
func (v *View) marksThatMatter() Marks {
	if v.Table.disabled == 0 {
		return v.care &^ Disabled
	}
	return v.care
}

// MayLack returns those of some spares that a row of the view may be without.
func (v *View) MayLack(marks Marks) Marks { return marks &^ (v.care &^ v.want) }

// Whole reports whether the view has every row that is no hole.
func (v *View) Whole() bool { return v.marksThatMatter() == 0 }

// Has reports whether a row that loops can see is in the view.
func (v *View) Has(row int) bool {
	return v.Table.Rows.Owners()[row] != 0 && (v.Whole() || v.Table.Marks[row]&v.care == v.want)
}

// Count returns how many rows the view has.
func (v *View) Count() (n int) {
	t := v.Table
	if v.Whole() {
		return t.Seen() - t.Rows.Holes()
	}
	if v.selection != nil && t.Rows.Holes() == 0 {
		return v.Selection().count
	}
	for row := range t.Seen() {
		if v.Has(row) {
			n++
		}
	}
	return n
}

// Run returns the first stretch of the view's rows from a row on, which is empty
// if there is none. It starts below limit and ends there at the latest, and its
// rows agree in the marks of split. Where the end has to be searched for, it has
// at most window rows.
func (v *View) Run(from, limit, window int, split Marks) (start, end int) {
	t, care := v.Table, v.marksThatMatter()
	holes := t.Rows.Holes() > 0 && from <= t.lastHole
	if !holes && care|split == 0 {
		return from, limit
	}
	owners := t.Rows.Owners()[:limit]
	for start = from; start < limit && (holes && owners[start] == 0 || care != 0 && t.Marks[start]&care != v.want); {
		start++
	}
	if start == limit {
		return limit, limit
	}
	end = start + min(window, limit-start)
	if care |= split; care != 0 {
		end = start + alike(t.Marks[start:end], care)
	}
	if holes && start < t.lastHole {
		if hole := slices.Index(owners[start:end], 0); hole >= 0 {
			end = start + hole
		}
	}
	return start, end
}

// Alike returns how many of n main rows agree with the first in some marks, and
// which of those marks it has.
func (t *Table) Alike(first, n int, care Marks) (int, Marks) {
	if t.disabled == 0 {
		care &^= Disabled
	}
	if care == 0 {
		return n, 0
	}
	return alike(t.Marks[first:first+n], care), t.Marks[first] & care
}

// alike returns how many marks from the first agree with it in care.
func alike(marks []Marks, care Marks) int {
	first, n := marks[0], 1
	for ; n+4 <= len(marks); n += 4 {
		four := (*[4]Marks)(marks[n:])
		if ((four[0]^first)|(four[1]^first)|(four[2]^first)|(four[3]^first))&care != 0 {
			break
		}
	}
	for n < len(marks) && (marks[n]^first)&care == 0 {
		n++
	}
	return n
}
