package work

import "github.com/akmonengine/volt"

// Volt gets its capacity up front, kept queries, its generic calls, and all of
// an entity's components in one call. It has no table iteration, and its
// handles have no generation to check.

// Volt asks each component type for its ID.

func (place) GetComponentId() volt.ComponentId { return 0 } //nolint:revive // Volt's name
func (drift) GetComponentId() volt.ComponentId { return 1 } //nolint:revive // Volt's name
func (fire) GetComponentId() volt.ComponentId  { return 2 } //nolint:revive // Volt's name

type volts struct{ *volt.World }

func newVolts(n int) volts {
	w := volt.CreateWorld(n)
	volt.RegisterComponent[place](w, &volt.ComponentConfig[place]{})
	volt.RegisterComponent[drift](w, &volt.ComponentConfig[drift]{})
	volt.RegisterComponent[fire](w, &volt.ComponentConfig[fire]{})
	return volts{w}
}

func (w volts) spawn(at place, v drift) volt.EntityId {
	e, err := volt.CreateEntityWithComponents2(w.World, at, v)
	check(err)
	return e
}

func voltFilled(l layout, n int) (volts, []volt.EntityId) {
	w, handles := newVolts(n), make([]volt.EntityId, n)
	tags := []volt.TagId{volt.TAGS_INDICES, volt.TAGS_INDICES + 1, volt.TAGS_INDICES + 2, volt.TAGS_INDICES + 3, volt.TAGS_INDICES + 4}
	l.each(n, func(i int32, _ bool, set int) {
		handles[i] = w.spawn(launch(int(i)))
		for _, t := range withTags(nil, tags, set) {
			check(w.AddTag(t, handles[i]))
		}
	})
	return w, handles
}

func (w volts) sum() uint64 {
	return voltColumn[place](w, placeSalt) + voltColumn[drift](w, driftSalt) + voltColumn[fire](w, fireSalt)
}

func voltColumn[T interface {
	~vector
	volt.ComponentInterface
}](w volts, salt uint64) (sum uint64) {
	query := volt.CreateQuery1[T](w.World, volt.QueryConfiguration{})
	for row := range query.Foreach(nil) {
		sum += hash(vector(*row.A), salt)
	}
	return sum
}

func voltAll(l layout, n int) Trial {
	w, _ := voltFilled(l, n)
	movers := volt.CreateQuery2[place, drift](w.World, volt.QueryConfiguration{})
	return Trial{Run: func() { voltMoveRows(&movers) }, Sum: w.sum}
}

//go:noinline
func voltMoveRows(movers *volt.Query2[place, drift]) {
	for row := range movers.Foreach(nil) {
		row.A.X += row.B.X
		row.A.Y += row.B.Y
	}
}

func voltLookUp(n int) Trial {
	w, handles := voltFilled(layout{}, n)
	handles = inOrder(handles, shuffled(n, 1))
	return Trial{Sum: w.sum, Run: func() {
		for _, e := range handles {
			volt.GetComponent[place](w.World, e).X++
		}
	}}
}

func voltSingles(n int) cycle {
	w, handles := newVolts(n), make([]volt.EntityId, n)
	return cycle{
		sum: w.sum,
		do: func() {
			for i := range handles {
				handles[i] = w.spawn(origin, heading)
			}
		},
		undo: func() {
			for _, e := range handles {
				w.RemoveEntity(e)
			}
		},
	}
}

func voltEdits(n int) cycle {
	w, handles := voltFilled(layout{}, n)
	return cycle{
		sum: w.sum,
		do: func() {
			for _, e := range handles {
				check(volt.AddComponent(w.World, e, flame))
			}
		},
		undo: func() {
			for _, e := range handles {
				check(volt.RemoveComponent[fire](w.World, e))
			}
		},
	}
}
