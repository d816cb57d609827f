package work

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// editing returns the workloads that add a component and remove it again,
// or switch an entity off and on.
func editing() []Workload {
	return []Workload{
		{Name: "Add, remove", Sides: sides{Respawn: both(ourEditsBeside(2)), Ark: both(arkEdits(2)), Donburi: both(donburiEdits), Volt: both(voltEdits)}},
		{Name: "Add, remove, beside 1", Sides: sides{both(ourEditsBeside(1)), both(arkEdits(1))}},
		{Name: "Add, remove, beside 11", Sides: sides{both(ourEditsBeside(11)), both(arkEdits(11))}},
		{Name: "Add, remove a spare, beside 11", Sides: sides{both(ourSpareEdits), both(arkEdits(11))}},
		{Name: "Add, remove in bulk, beside 1", Sides: sides{both(ourBulk(1)), both(arkBulk(1))}},
		{Name: "Add, remove in bulk, beside 11", Sides: sides{both(ourBulk(11)), both(arkBulk(11))}},
		{Name: "Add, remove in a loop", Share: 2, Sides: sides{both(ourLoopEdits), both(arkLoopEdits)}},
		// A table makes its marks when the first of its entities is disabled.
		{Name: "SetEnabled off, on", Allocates: InFirstRound, Sides: sides{both(ourSwitches), both(arkSwitches)}},
	}
}

// flammable has n entities of k components, and room for each to gain a fire.
func flammable(k, n int) (ours, []ecs.Entity, *ecs.Accessor[fire]) {
	w := newOurs(prefabOf(k), warm(n))
	fires := ecs.NewAccessor[fire](w.World)
	check(fires.Reserve(w.pool, n))
	return w, w.fill(n), fires
}

func ourEditsBeside(k int) func(int) cycle {
	return func(n int) cycle { return editEach(flammable(k, n)) }
}

func ourSpareEdits(n int) cycle {
	w := newOurs(append(prefabOf(11), ecs.Spare[fire]()), warm(n))
	return editEach(w, w.fill(n), ecs.NewAccessor[fire](w.World))
}

func editEach(w ours, handles []ecs.Entity, fires *ecs.Accessor[fire]) cycle {
	return cycle{
		sum: w.sum,
		do: func() {
			for _, e := range handles {
				fires.Set(e, flame)
			}
		},
		undo: func() {
			for _, e := range handles {
				fires.Remove(e)
			}
		},
	}
}

func arkEdits(k int) func(int) cycle {
	return func(n int) cycle {
		w := newArks(n)
		handles, fires := w.fill(k, n), ark.NewMap[fire](w.World)
		return cycle{
			sum: w.sum,
			do: func() {
				for _, e := range handles {
					fires.Add(e, &flame)
				}
			},
			undo: func() {
				for _, e := range handles {
					fires.Remove(e)
				}
			},
		}
	}
}

func ourBulk(k int) func(int) cycle {
	return func(n int) cycle {
		w, _, fires := flammable(k, n)
		cold, alight := ecs.NewQuery0(w.World, ecs.With[place](), ecs.Without[fire]()), ecs.NewQuery0(w.World, ecs.With[fire]())
		return cycle{sum: w.sum, do: func() { fires.SetAll(cold, flame) }, undo: func() { fires.RemoveAll(alight) }}
	}
}

func arkBulk(k int) func(int) cycle {
	return func(n int) cycle {
		w := newArks(n)
		w.fill(k, n)
		fires := ark.NewMap[fire](w.World)
		cold, alight := ark.NewFilter1[place](w.World).Without(ark.C[fire]()).Register(), ark.NewFilter1[fire](w.World).Register()
		return cycle{
			sum: w.sum,
			do: func() {
				fires.AddBatchFn(cold.Batch(), nil) // AddBatch would make a call for each entity
				query, f := alight.Query(), flame
				for query.NextTable() {
					column := query.GetColumns()
					for i := range column {
						column[i] = f
					}
				}
			},
			undo: func() { fires.RemoveBatch(alight.Batch(), nil) },
		}
	}
}

// ourLoopEdits has one loop light the half that its drift picks, and another
// put out each fire that is spent, which all are.
func ourLoopEdits(n int) cycle {
	w, _, fires := flammable(2, n)
	cold, alight := ecs.NewQuery1[drift](w.World, ecs.Without[fire]()), ecs.NewQuery1[fire](w.World)
	return cycle{
		sum: w.sum,
		do: func() {
			for e, row := range cold.All() {
				if row.Get().W != 0 {
					fires.Set(e, flame)
				}
			}
		},
		undo: func() {
			for e, row := range alight.All() {
				if row.Get().W == 0 {
					fires.Remove(e)
				}
			}
		},
	}
}

// arkLoopEdits collects and then acts, since a query locks Ark's world.
func arkLoopEdits(n int) cycle {
	w := newArks(n)
	w.fill(2, n)
	fires, room := ark.NewMap[fire](w.World), make([]ark.Entity, 0, n)
	cold, alight := ark.NewFilter1[drift](w.World).Without(ark.C[fire]()).Register(), ark.NewFilter1[fire](w.World).Register()
	return cycle{
		sum: w.sum,
		do: func() {
			chosen, query := room, cold.Query()
			for query.NextTable() {
				entities, drifts := query.Entities(), query.GetColumns()
				for i := range drifts {
					if drifts[i].W != 0 {
						chosen = append(chosen, entities[i])
					}
				}
			}
			for _, e := range chosen {
				fires.Add(e, &flame)
			}
		},
		undo: func() {
			chosen, query := room, alight.Query()
			for query.NextTable() {
				entities, column := query.Entities(), query.GetColumns()
				for i := range column {
					if column[i].W == 0 {
						chosen = append(chosen, entities[i])
					}
				}
			}
			for _, e := range chosen {
				fires.Remove(e)
			}
		},
	}
}

// ourSwitches disables every entity, which hides it from the sum's queries.
func ourSwitches(n int) cycle {
	w := newOurs(prefabOf(2), warm(n))
	handles := w.fill(n)
	setAll := func(enabled bool) {
		for _, e := range handles {
			w.SetEnabled(e, enabled)
		}
	}
	return cycle{
		sum:  func() uint64 { return ourColumn[place](w, placeSalt) },
		do:   func() { setAll(false) },
		undo: func() { setAll(true) },
	}
}

// arkSwitches adds a tag, which a filter leaves out.
func arkSwitches(n int) cycle {
	type disabled struct{}
	w := newArks(n)
	handles, tags := w.fill(2, n), ark.NewMap[disabled](w.World)
	enabled := ark.NewFilter1[place](w.World).Without(ark.C[disabled]())
	return cycle{
		sum: func() (sum uint64) {
			query := enabled.Query()
			for query.NextTable() {
				sum += hashAll(query.GetColumns(), placeSalt)
			}
			return sum
		},
		do: func() {
			for _, e := range handles {
				tags.AddFn(e, nil)
			}
		},
		undo: func() {
			for _, e := range handles {
				tags.Remove(e)
			}
		},
	}
}
