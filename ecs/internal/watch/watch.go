// Package watch finds how one component's values differ from those last reported.
// It may not know of hooks, pools or files, and changes nothing in the tables.
//
// It has a shadow of each table: the owners and values that it reported, in the
// rows that they had. Where nothing has happened the two are the same bytes, which
// are quick to compare. An entity whose row has another owner now is displaced:
// its reported value is set aside, and then goes to its new row unless it has gone.
package watch

import (
	"math/bits"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Watcher remembers what it has reported of the rows of one match.
type Watcher struct {
	store     *table.Store
	match     *table.Match
	column    *table.Component
	shadows   []shadow // by table index
	displaced reported
	old       unsafe.Pointer // the value that a report hands out as the old one
}

// reported is entities and the values that were last reported for them.
type reported struct {
	owners []core.Handle
	values unsafe.Pointer
}

type shadow struct {
	reported             // an owner is zero where there is none
	used     int         // no row from here on has an owner
	unsure   []uint64    // a bit for each row that may have something to report
	view     *table.View // during Changes
}

// New returns a watcher that has reported nothing, with room for the rows that there are.
func New(store *table.Store, match *table.Match, column *table.Component) *Watcher {
	w := &Watcher{store: store, match: match, column: column, old: column.Alloc(1)}
	w.fit()
	return w
}

// fit follows the capacities of the tables, so that it allocates only after they have.
func (w *Watcher) fit() {
	w.shadows = value.Lengthen(w.shadows, len(w.store.Tables))
	rows := len(w.displaced.owners)
	for i := range w.match.Views {
		v := &w.match.Views[i]
		s := &w.shadows[v.Table.Index]
		if n := max(s.used, v.Table.Rows.Cap()); n != len(s.owners) {
			w.resize(&s.reported, s.used, n, w.match.Views[i:i+1])
			s.owners, s.unsure = s.owners[:n], make([]uint64, (n+63)/64)
		}
		s.view = v
		rows += len(s.owners)
	}
	if room := cap(w.displaced.owners); rows-len(w.displaced.owners) > room || rows < room/4 {
		w.resize(&w.displaced, len(w.displaced.owners), rows+min(rows, room)/4, w.match.Views)
	}
}

// resize moves the first n of r to memory with the given room, for values from some tables.
func (w *Watcher) resize(r *reported, n, room int, from []table.View) {
	values := w.column.Alloc(room)
	w.column.Assign(values, r.values, n)
	table.Prime(from, w.column, values, room)
	table.Prime(from, w.column, w.old, 1)
	r.owners, r.values = append(make([]core.Handle, 0, room), r.owners[:n]...), values
}

// Changes reports each difference and takes it as known, until report returns
// false. The old value is nil for an entity that is new, and the new one for an
// entity that has gone; those come first. The caller holds a loop open.
func (w *Watcher) Changes(report func(h core.Handle, before, now unsafe.Pointer) bool) {
	w.fit()
	defer w.column.Park(w.old, 0, 1)
	for i := range w.match.Views {
		w.compare(&w.shadows[w.match.Views[i].Table.Index])
	}
	w.replace()
	for c, d := w.column, &w.displaced; len(d.owners) > 0; {
		last := len(d.owners) - 1
		h := d.owners[last]
		c.CloneOne(w.old, c.At(d.values, last))
		c.Park(d.values, last, 1)
		if d.owners = d.owners[:last]; !report(h, w.old, nil) {
			return
		}
	}
	for i := range w.match.Views {
		t := w.match.Views[i].Table
		s := &w.shadows[t.Index]
		for word, set := range s.unsure[:(s.used+63)/64] {
			for ; set != 0; set &= set - 1 {
				if h, before, now := w.update(s, t, 64*word+bits.TrailingZeros64(set)); h != 0 && !report(h, before, now) {
					return
				}
			}
		}
	}
}

// compare displaces the shadow's owners that no longer have their rows, and notes the unsure rows.
func (w *Watcher) compare(s *shadow) {
	clear(s.unsure)
	t, done := s.view.Table, 0
	seen := t.Seen()
	for done < seen {
		from, to := s.view.Run(done, seen, seen, 0)
		w.displaceAll(s, done, from)
		for done = to; from < to; from += compareRows {
			w.compareRun(s, t, from, min(from+compareRows, to))
		}
	}
	w.displaceAll(s, seen, s.used)
	s.used = seen
}

// compareRows is so few that the values are still in the cache when they are displaced.
const compareRows = 512

func (w *Watcher) compareRun(s *shadow, t *table.Table, from, to int) {
	if c := w.column; c.Deep { // equal bytes may lead to buffers that are not
		for row := from; row < to; row++ {
			s.doubt(row)
		}
	} else {
		size := uint32(c.Size)
		eachDifferingWord(c.Bytes(c.At(s.values, from), to-from), c.Bytes(t.Column(c).Row(from), to-from), func(word int) {
			for i := int(8 * uint32(word) / size); from+i < to && i*int(size) < 8*word+8; i++ {
				s.doubt(from + i)
			}
		})
	}
	owners := func(list []core.Handle) []byte { return value.View[byte](unsafe.Pointer(&list[from]), 8*(to-from)) }
	eachDifferingWord(owners(s.owners), owners(t.Rows.Owners()), func(word int) {
		w.displaceAll(s, from+word, from+word+1)
		s.doubt(from + word)
	})
}

func (s *shadow) doubt(row int) { s.unsure[uint(row)/64] |= 1 << (uint(row) % 64) }

func (w *Watcher) displaceAll(s *shadow, from, to int) {
	c, d := w.column, &w.displaced
	for row := from; row < to; row++ {
		h := s.owners[row]
		if h == 0 {
			continue
		}
		i := len(d.owners)
		if i == cap(d.owners) {
			w.resize(d, i, 2*i+1, w.match.Views)
		}
		d.owners, s.owners[row] = append(d.owners, h), 0
		c.CloneOne(c.At(d.values, i), c.At(s.values, row))
		c.Park(s.values, row, 1)
	}
}

// replace gives each displaced entity that still matches its new row of a shadow,
// which compare has emptied. Only those that have gone are left.
func (w *Watcher) replace() {
	c, d, gone := w.column, &w.displaced, 0
	for first := 0; first < len(d.owners); first += 64 {
		// Each slot is a cache miss. Those overlap only in a loop as tight as this.
		var current [64]core.Handle
		some := d.owners[first:min(first+64, len(d.owners))]
		for i, h := range some {
			current[i] = w.store.Slots.Handle(h.Index())
		}
		for i, h := range some {
			from := c.At(d.values, first+i)
			if current[i] == h {
				if s, row := w.rowOf(h); s != nil {
					s.owners[row] = h
					c.CloneOne(c.At(s.values, row), from)
					continue
				}
			}
			if d.owners[gone] = h; gone != first+i {
				c.CloneOne(c.At(d.values, gone), from)
			}
			gone++
		}
	}
	c.Park(d.values, gone, len(d.owners)-gone)
	d.owners = d.owners[:gone]
}

// rowOf returns where a loop would visit a live entity, or nil if it would not.
func (w *Watcher) rowOf(h core.Handle) (s *shadow, row int) {
	at := w.store.Slots.At(h.Index())
	if s = &w.shadows[at.Table]; s.view == nil || !w.store.Seen(at) || at.Flags&table.Dying != 0 || !s.view.Whole() && !s.view.Has(int(at.Row)) {
		return nil, 0
	}
	return s, int(at.Row)
}

// update brings a row of a shadow up to date, and returns what to report, if anything.
func (w *Watcher) update(s *shadow, t *table.Table, row int) (h core.Handle, before, now unsafe.Pointer) {
	c := w.column
	if h = t.Rows.Owners()[row]; h == 0 { // it has died since the comparison
		return 0, nil, nil
	}
	known, now := c.At(s.values, row), c.At(c.In[t.Index].Base, row)
	switch {
	case s.owners[row] != h:
		s.owners[row] = h
	case !c.Equal(known, now):
		before = w.old
		c.CloneOne(before, known)
	default:
		if h = 0; c.Deep { // otherwise the padding may differ, and is worth copying
			return 0, nil, nil
		}
	}
	c.CloneOne(known, now)
	return h, before, now
}
