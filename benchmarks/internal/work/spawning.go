package work

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// spawning returns the workloads that spawn into warm rows and despawn.
func spawning() []Workload {
	return []Workload{
		{Name: "Pool.Spawn", Sides: sides{Respawn: doing(ourSingles), Ark: doing(arkSingles), Donburi: doing(donburiSingles), Volt: doing(voltSingles)}},
		{Name: "Despawn", Sides: sides{Respawn: undoing(ourSingles), Ark: undoing(arkSingles), Donburi: undoing(donburiSingles), Volt: undoing(voltSingles)}},
		{Name: "Pool.Spawn, 10 components", Sides: sides{doing(ourSingleTens), doing(arkSingleTens)}},
		{Name: "Despawn, 10 components", Sides: sides{undoing(ourSingleTens), undoing(arkSingleTens)}},
		{Name: "Batch spawn, 10 components", Sides: sides{doing(ourTens), doing(arkTens)}},
		// Ark zeroes a row when it is removed, and Respawn writes it when it is spawned.
		{Name: "Batch spawn and DespawnAll, 10 components", Sides: sides{both(ourTens), both(arkTens)}},
		{Name: "DespawnAll", Sides: sides{undoing(ourTwos), undoing(arkTwos)}},
	}
}

func ourSingles(n int) cycle { return newOurs(prefabOf(2), warm(n)).singles(n) }

func arkSingles(n int) cycle { return newArks(n).singles(n) }

// singles spawns n equal entities one at a time, and despawns them oldest first.
func (w ours) singles(n int) cycle {
	handles := make([]ecs.Entity, n)
	return cycle{
		sum: w.sum,
		do: func() {
			for i := range handles {
				handles[i], _ = w.pool.Spawn()
			}
		},
		undo: func() {
			for _, e := range handles {
				w.Despawn(e)
			}
		},
	}
}

func (w arks) singles(n int) cycle {
	handles, m := make([]ark.Entity, n), ark.NewMap2[place, drift](w.World)
	return cycle{
		sum: w.sum,
		do: func() {
			for i := range handles {
				handles[i] = m.NewEntity(&origin, &heading)
			}
		},
		undo: func() {
			for _, e := range handles {
				w.RemoveEntity(e)
			}
		},
	}
}

func ourSingleTens(n int) cycle { return newOurs(prefabOf(10), warm(n)).singles(n) }

func arkSingleTens(n int) cycle {
	w := newArks(n)
	handles, m := make([]ark.Entity, n), w.tens()
	return cycle{
		sum: w.sum,
		do: func() {
			for i := range handles {
				handles[i] = m.NewEntity(&origin, &heading, &pad[[0]int]{}, &pad[[1]int]{}, &pad[[2]int]{}, &pad[[3]int]{}, &pad[[4]int]{}, &pad[[5]int]{}, &pad[[6]int]{}, &pad[[7]int]{})
			}
		},
		undo: func() {
			for _, e := range handles {
				w.RemoveEntity(e)
			}
		},
	}
}

type arkMapOfTen = ark.Map10[place, drift, pad[[0]int], pad[[1]int], pad[[2]int], pad[[3]int], pad[[4]int], pad[[5]int], pad[[6]int], pad[[7]int]]

func (w arks) tens() *arkMapOfTen { return (*arkMapOfTen)(nil).New(w.World) }

func ourTwos(n int) cycle { return newOurs(prefabOf(2), warm(n)).batch(n) }

func ourTens(n int) cycle { return newOurs(prefabOf(10), warm(n)).batch(n) }

func arkTwos(n int) cycle { return newArks(n).batchOfTwos(n) }

func arkTens(n int) cycle {
	w := newArks(n)
	m := w.tens()
	return w.batch(func() { m.NewBatchFn(n, nil) })
}

// batch spawns n entities at once, with the values of [launch] and pads of
// zero, and despawns them at once.
func (w ours) batch(n int) cycle {
	gun, movers := ecs.NewSpawner2[place, drift](w.pool), ecs.NewQuery2[place, drift](w.World)
	return cycle{
		sum: w.sum,
		do: func() {
			next := 0
			gun.SpawnBatch(n, func(_ []ecs.Entity, places []place, drifts []drift) {
				launchAll(next, places, drifts)
				next += len(places)
			})
		},
		undo: func() { w.DespawnAll(movers) },
	}
}

func (w arks) batchOfTwos(n int) cycle {
	m := ark.NewMap2[place, drift](w.World)
	return w.batch(func() { m.NewBatchFn(n, nil) })
}

func (w arks) batch(create func()) cycle {
	movers := w.movers()
	return cycle{
		sum: w.sum,
		do: func() {
			create()
			launchTables(movers)
		},
		undo: func() { w.RemoveEntities(movers.Batch(), nil) },
	}
}
