package work

import (
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/filter"
)

// Donburi gets kept queries, and entries as its handles, which skip a look-up
// and check nothing. It has no capacity to reserve and no table iteration.
// Values are written after the entity is made, since its defaults use reflection.

// Donburi's component types belong to the process.
var (
	donburiPlace = donburi.NewComponentType[place]()
	donburiDrift = donburi.NewComponentType[drift]()
	donburiFire  = donburi.NewComponentType[fire]()
	donburiMover = []donburi.IComponentType{donburiPlace, donburiDrift}
	donburiTags  = []donburi.IComponentType{donburi.NewTag(), donburi.NewTag(), donburi.NewTag(), donburi.NewTag(), donburi.NewTag()}
)

type donburis struct{ donburi.World }

func (w donburis) spawn(types []donburi.IComponentType, at place, v drift) *donburi.Entry {
	e := w.Entry(w.Create(types...))
	*donburi.Get[place](e, donburiPlace), *donburi.Get[drift](e, donburiDrift) = at, v
	return e
}

func donburiFilled(l layout, n int) (donburis, []*donburi.Entry) {
	w, entries := donburis{donburi.NewWorld()}, make([]*donburi.Entry, n)
	l.each(n, func(i int32, _ bool, set int) {
		at, v := launch(int(i))
		entries[i] = w.spawn(withTags(donburiMover, donburiTags, set), at, v)
	})
	return w, entries
}

func (w donburis) sum() uint64 {
	return donburiColumn(w, donburiPlace, placeSalt) + donburiColumn(w, donburiDrift, driftSalt) + donburiColumn(w, donburiFire, fireSalt)
}

func donburiColumn[T ~vector](w donburis, c *donburi.ComponentType[T], salt uint64) (sum uint64) {
	for e := range donburi.NewQuery(filter.Contains(c)).Iter(w.World) {
		sum += hash(vector(*c.Get(e)), salt)
	}
	return sum
}

func donburiAll(l layout, n int) Trial {
	w, _ := donburiFilled(l, n)
	movers := donburi.NewQuery(filter.Contains(donburiMover...))
	return Trial{Run: func() { donburiMoveRows(w.World, movers) }, Sum: w.sum}
}

//go:noinline
func donburiMoveRows(w donburi.World, movers *donburi.Query) {
	for e := range movers.Iter(w) {
		at, v := donburi.Get[place](e, donburiPlace), donburi.Get[drift](e, donburiDrift)
		at.X += v.X
		at.Y += v.Y
	}
}

func donburiLookUp(n int) Trial {
	w, entries := donburiFilled(layout{}, n)
	entries = inOrder(entries, shuffled(n, 1))
	return Trial{Sum: w.sum, Run: func() {
		for _, e := range entries {
			donburi.Get[place](e, donburiPlace).X++
		}
	}}
}

func donburiSingles(n int) cycle {
	w, handles := donburis{donburi.NewWorld()}, make([]donburi.Entity, n)
	return cycle{
		sum: w.sum,
		do: func() {
			for i := range handles {
				handles[i] = w.spawn(donburiMover, origin, heading).Entity()
			}
		},
		undo: func() {
			for _, e := range handles {
				w.Remove(e)
			}
		},
	}
}

func donburiEdits(n int) cycle {
	w, entries := donburiFilled(layout{}, n)
	return cycle{
		sum: w.sum,
		do: func() {
			for _, e := range entries {
				e.AddComponent(donburiFire) // given a pointer, it would share the value
				*donburi.Get[fire](e, donburiFire) = flame
			}
		},
		undo: func() {
			for _, e := range entries {
				e.RemoveComponent(donburiFire)
			}
		},
	}
}
