package work

import ark "github.com/mlange-42/ark/ecs"

// Ark gets its capacity up front, registered filters, and table iteration
// wherever the workload allows.

func arkSum(w *ark.World) func() uint64 {
	return func() (sum uint64) {
		query := ark.NewFilter1[position](w).With(ark.C[velocity]()).Without(ark.C[burning]()).Query()
		for query.Next() {
			sum += digest(query.Get())
		}
		return sum
	}
}

func newArk(s shape, n int) crowd {
	w := ark.NewWorld(n)
	handles, fire := make([]ark.Entity, n), ark.NewMap[burning](w)
	return crowd{
		sum:   arkSum(w),
		spawn: arkSpawn(w, s, handles),
		despawn: func(numbers []int32) {
			for _, i := range numbers {
				w.RemoveEntity(handles[i])
			}
		},
		toggle: func() {
			for _, e := range handles {
				fire.Add(e, &burning{1, 2})
			}
			for _, e := range handles {
				fire.Remove(e)
			}
		},
	}
}

func arkSpawn(w *ark.World, s shape, handles []ark.Entity) func([]int32) {
	switch s {
	case two:
		m := ark.NewMap2[position, velocity](w)
		return func(numbers []int32) {
			for _, i := range numbers {
				at, v := start(i)
				handles[i] = m.NewEntity(&at, &v)
			}
		}
	case four:
		m := ark.NewMap4[position, velocity, lifetime, stats](w)
		return func(numbers []int32) {
			for _, i := range numbers {
				handles[i] = m.NewEntityFn(func(at *position, v *velocity, _ *lifetime, _ *stats) { *at, *v = start(i) })
			}
		}
	case ten:
		m := ark.NewMap10[position, velocity, lifetime, stats, extra1, extra2, extra3, extra4, extra5, extra6](w)
		return func(numbers []int32) {
			for _, i := range numbers {
				handles[i] = m.NewEntityFn(func(at *position, v *velocity, _ *lifetime, _ *stats, _ *extra1, _ *extra2, _ *extra3, _ *extra4, _ *extra5, _ *extra6) {
					*at, *v = start(i)
				})
			}
		}
	}
	m := ark.NewMap3[position, velocity, name](w)
	return func(numbers []int32) {
		for _, i := range numbers {
			at, v := start(i)
			handles[i] = m.NewEntity(&at, &v, &label)
		}
	}
}

func arkFilled(n int) (*ark.World, []ark.Entity, *ark.Filter2[position, velocity]) {
	w, handles := ark.NewWorld(n), make([]ark.Entity, n)
	arkSpawn(w, two, handles)(ordered(n))
	return w, handles, ark.NewFilter2[position, velocity](w).Register()
}

func arkBatch(n int) Trial {
	w := ark.NewWorld(n)
	m, filter := ark.NewMap2[position, velocity](w), ark.NewFilter2[position, velocity](w).Register()
	return Trial{Sum: arkSum(w), Run: func() {
		w.RemoveEntities(filter.Batch(), nil)
		m.NewBatchFn(n, nil)
		query := filter.Query()
		for query.NextTable() {
			positions, velocities := query.GetColumns()
			for i := range positions {
				positions[i], velocities[i] = start(int32(i))
			}
		}
	}}
}

func arkAccess(n int) Trial {
	w, handles, _ := arkFilled(n)
	handles = inOrder(handles, shuffled(n, 1))
	positions := ark.NewMap[position](w)
	return Trial{Sum: arkSum(w), Run: func() {
		for _, e := range handles {
			positions.Get(e).X++
		}
	}}
}

func arkRows(n int) Trial {
	w, _, filter := arkFilled(n)
	return Trial{Sum: arkSum(w), Run: func() {
		query := filter.Query()
		for query.Next() {
			at, v := query.Get()
			at.X += v.X
			at.Y += v.Y
		}
	}}
}

func arkTags(w *ark.World) []ark.ID {
	return []ark.ID{
		ark.ComponentID[tag[[0]int]](w), ark.ComponentID[tag[[1]int]](w), ark.ComponentID[tag[[2]int]](w), ark.ComponentID[tag[[3]int]](w),
		ark.ComponentID[tag[[4]int]](w), ark.ComponentID[tag[[5]int]](w), ark.ComponentID[tag[[6]int]](w), ark.ComponentID[tag[[7]int]](w),
	}
}

func arkChunks(l layout, n int) Trial {
	w := ark.NewWorld()
	tags := arkTags(w)
	m := ark.NewMap2[position, velocity](w)
	l.each(n, func(i int32, moves bool, set int) {
		ids := withTags([]ark.ID{ark.ComponentID[position](w)}, tags, set)
		if !moves {
			w.Unsafe().NewEntity(ids...)
			return
		}
		at, v := m.Get(w.Unsafe().NewEntity(append(ids, ark.ComponentID[velocity](w))...))
		*at, *v = start(i)
	})
	filter := ark.NewFilter2[position, velocity](w).Register()
	return Trial{Sum: arkSum(w), Run: func() {
		query := filter.Query()
		for query.NextTable() {
			advance(query.GetColumns())
		}
	}}
}

func arkMove(filter *ark.Filter2[position, velocity]) {
	query := filter.Query()
	for query.NextTable() {
		positions, velocities := query.GetColumns()
		integrate(positions, velocities, dt)
	}
}

func arkMovement(n int) Trial {
	w, _, filter := arkFilled(n)
	return Trial{Run: func() { arkMove(filter) }, Sum: arkSum(w)}
}

// ArkTick is [RespawnTick] with plain Go systems on Ark.
func ArkTick(n int) Trial { return arkTick(n, ark.NewWorld(n)) }

// ArkGrownTick is [ArkTick] in a world with the default capacity.
func ArkGrownTick(n int) Trial { return arkTick(n, ark.NewWorld()) }

func arkTick(n int, w *ark.World) Trial {
	m := ark.NewMap4[position, velocity, lifetime, stats](w)
	for i := range n {
		life := firstLife(i)
		m.NewEntity(&muzzle, &speed, &life, &stats{})
	}
	moving, ageing := ark.NewFilter2[position, velocity](w).Register(), ark.NewFilter1[lifetime](w).Register()
	bullets := ark.NewFilter3[position, velocity, lifetime](w).Register()
	expired := make([]ark.Entity, 0, n/60+1)
	return Trial{Sum: arkSum(w), Run: func() {
		dead := arkAge(ageing, expired)
		for _, e := range dead {
			w.RemoveEntity(e)
		}
		m.NewBatchFn(len(dead), nil)
		born := bullets.Query()
		for born.NextTable() { // there is one, and the new rows are its last
			positions, velocities, lifetimes := born.GetColumns()
			for i := len(positions) - len(dead); i < len(positions); i++ {
				positions[i], velocities[i], lifetimes[i] = muzzle, speed, fullLife
			}
		}
		arkMove(moving)
	}}
}

// arkAge appends the entities that expire. Its loop is faster in a function of
// its own: the tick measured a tenth slower with it inline.
//
//go:noinline
func arkAge(ageing *ark.Filter1[lifetime], dead []ark.Entity) []ark.Entity {
	query := ageing.Query()
	for query.NextTable() {
		entities, lifetimes := query.Entities(), query.GetColumns()
		for i := range lifetimes {
			if lifetimes[i].Remaining -= dt; lifetimes[i].Remaining <= 0 {
				dead = append(dead, entities[i])
			}
		}
	}
	return dead
}
