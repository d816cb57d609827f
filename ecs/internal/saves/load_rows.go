package saves

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// rowKind is all that decides where a saved row goes.
type rowKind struct {
	pool   uint32 // its number in the save
	absent uint16 // a bit for each of its table's spares
}

// route is where the rows of one kind go.
type route struct {
	pool  *Pool
	table *table.Table
	marks table.Marks
	// saved is the components that they had, and gained those that they get from the prefab.
	saved, gained table.Mask
}

// savedRun is some rows of one kind that follow each other, and the first of their rows in the state.
type savedRun struct {
	route      *route
	first, len int32
}

func (t *savedTable) kindOf(row int) rowKind {
	k := rowKind{pool: t.rows.At(2*row + 1)}
	for i := range t.spares {
		if !t.spares[i].present.Has(row) {
			k.absent |= 1 << i
		}
	}
	return k
}

func (l *loader) placeRows(t *savedTable) (err error) {
	routes := map[rowKind]*route{}
	for from, to := 0, 0; to < t.len(); from = to {
		kind := t.kindOf(from)
		for to++; to < t.len() && t.kindOf(to) == kind; {
			to++
		}
		if routes[kind] == nil {
			if routes[kind], err = l.route(t, kind); err != nil {
				return err
			}
		}
		if err := l.placeRun(t, routes[kind], from, to); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) placeRun(t *savedTable, r *route, from, to int) error {
	state := &l.state.Tables[r.table.Index]
	t.runs = append(t.runs, savedRun{r, int32(len(state.Owners)), int32(to - from)})
	state.Owners = slices.Grow(state.Owners, to-from)
	for row := from; row < to; row++ {
		id, marks := t.rows.At(2*row), r.marks
		h := l.state.Slots.Handle(id)
		if h == 0 || l.placed[id] {
			return fault.Corrupt("ID %d is dead but has a row, or has two", id)
		}
		if len(t.disabled) > 0 && t.disabled.Has(row) {
			marks |= table.Disabled
		}
		*l.state.Slots.At(id), l.placed[id] = l.world.Store.Append(state, r.table, h, r.pool.Index, marks), true
	}
	l.live[r.pool.Index] += to - from
	return nil
}

func (l *loader) route(t *savedTable, kind rowKind) (_ *route, err error) {
	if kind.pool >= uint32(len(l.pools)) {
		return nil, fault.Corrupt("a row is in pool %d of %d", kind.pool, len(l.pools)-1)
	}
	r, spares := &route{pool: l.pools[kind.pool], saved: t.shape.Columns}, t.shape.Spares
	for i, c := range t.spares {
		if kind.absent>>i&1 != 0 {
			r.saved.Toggle(c.Component)
		}
	}
	if r.pool.Home != nil {
		spares, r.gained = r.pool.Home.Shape.Spares, l.gained[kind.pool].Less(r.saved)
	}
	present := r.saved.Or(r.gained)
	if r.table, err = l.world.Store.TableOf(table.Shape{Columns: present.Or(spares), Spares: spares}); err != nil {
		return nil, err
	}
	l.state.Tables, r.marks = value.Lengthen(l.state.Tables, len(l.world.Store.Tables)), r.table.MarksFor(present)
	return r, nil
}
