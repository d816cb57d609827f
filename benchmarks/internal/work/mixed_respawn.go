package work

import (
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func value[T any]() ecs.ComponentValue {
	var zero T
	return ecs.Value(zero)
}

func respawnPool(s shape, c pools.Config, options ...ecs.WorldOption) (*ecs.World, *ecs.Pool) {
	prefab := ecs.Prefab{value[position](), value[velocity]()}
	switch s {
	case ten:
		prefab = append(prefab, value[extra1](), value[extra2](), value[extra3](), value[extra4](), value[extra5](), value[extra6]())
		fallthrough
	case four:
		prefab = append(prefab, value[lifetime](), value[stats]())
	case pointed:
		prefab = append(prefab, value[name]())
	}
	w := ecs.NewWorld(options...)
	p, err := ecs.NewPool(w, "bullet", prefab, c)
	if err != nil {
		panic(err)
	}
	return w, p
}

func respawnSum(w *ecs.World) func() uint64 {
	return func() (sum uint64) {
		ecs.NewQuery1[position](w, ecs.With[velocity](), ecs.Without[burning]()).Chunks(func(_ []ecs.Entity, positions []position) { sum += digestAll(positions) })
		return sum
	}
}

// Every side is given the position, the velocity and the name, and leaves the
// other components at zero, in the cheapest way that it has.
func newRespawn(s shape, n int) crowd {
	w, p := respawnPool(s, warm(n))
	handles, fire, gun := make([]ecs.Entity, n), ecs.NewAccessor[burning](w), ecs.NewSpawner2[position, velocity](p)
	c := crowd{
		sum: respawnSum(w),
		despawn: func(numbers []int32) {
			for _, i := range numbers {
				w.Despawn(handles[i])
			}
		},
		spawn: func(numbers []int32) {
			for _, i := range numbers {
				handles[i], _ = gun.Spawn(start(i))
			}
		},
		toggle: func() {
			for _, e := range handles {
				fire.Set(e, burning{1, 2})
			}
			for _, e := range handles {
				fire.Remove(e)
			}
		},
	}
	if s == pointed {
		gun := ecs.NewSpawner3[position, velocity, name](p)
		c.spawn = func(numbers []int32) {
			for _, i := range numbers {
				at, v := start(i)
				handles[i], _ = gun.Spawn(at, v, label)
			}
		}
	}
	return c
}

func respawnFilled(n int, options ...ecs.WorldOption) (*ecs.World, []ecs.Entity) {
	w, p := respawnPool(two, warm(n), options...)
	handles, gun := make([]ecs.Entity, n), ecs.NewSpawner2[position, velocity](p)
	for i := range handles {
		handles[i], _ = gun.Spawn(start(int32(i)))
	}
	return w, handles
}

func respawnBatch(n int) Trial {
	w, p := respawnPool(two, warm(n))
	gun := ecs.NewSpawner2[position, velocity](p)
	return Trial{Sum: respawnSum(w), Run: func() {
		p.Clear()
		next := int32(0)
		gun.SpawnBatch(n, func(_ []ecs.Entity, positions []position, velocities []velocity) {
			for i := range positions {
				positions[i], velocities[i] = start(next + int32(i))
			}
			next += int32(len(positions))
		})
	}}
}

func respawnAccess(n int) Trial {
	w, handles := respawnFilled(n)
	handles = inOrder(handles, shuffled(n, 1))
	positions := ecs.NewAccessor[position](w)
	return Trial{Sum: respawnSum(w), Run: func() {
		for _, e := range handles {
			positions.Get(e).X++
		}
	}}
}

func respawnRows(n int) Trial {
	w, _ := respawnFilled(n)
	query := ecs.NewQuery2[position, velocity](w)
	return Trial{Sum: respawnSum(w), Run: func() {
		for _, row := range query.All() {
			at, v := row.Get()
			at.X += v.X
			at.Y += v.Y
		}
	}}
}

func respawnTags() []ecs.ComponentValue {
	return []ecs.ComponentValue{
		value[tag[[0]int]](), value[tag[[1]int]](), value[tag[[2]int]](), value[tag[[3]int]](),
		value[tag[[4]int]](), value[tag[[5]int]](), value[tag[[6]int]](), value[tag[[7]int]](),
	}
}

func respawnChunks(l layout, n int) Trial {
	w := ecs.NewWorld()
	tags := respawnTags()
	l.each(n, func(i int32, moves bool, set int) {
		at, v := start(i)
		values := withTags([]ecs.ComponentValue{ecs.Value(at)}, tags, set)
		if moves {
			values = append(values, ecs.Value(v))
		}
		w.Spawn(values...)
	})
	query := ecs.NewQuery2[position, velocity](w)
	return Trial{Sum: respawnSum(w), Run: func() {
		query.Chunks(func(_ []ecs.Entity, positions []position, velocities []velocity) { advance(positions, velocities) })
	}}
}

func respawnMovement(n int) Trial {
	w, _ := respawnFilled(n)
	movement := systems.NewMovement(w)
	return Trial{Run: func() { movement.Update(ecs.Tick{Dt: dt}) }, Sum: respawnSum(w)}
}

func respawnBullets(n int, c pools.Config) (*ecs.World, *ecs.Spawner3[position, velocity, lifetime]) {
	w, p := respawnPool(four, c)
	gun := ecs.NewSpawner3[position, velocity, lifetime](p)
	for i := range n {
		gun.Spawn(muzzle, speed, firstLife(i))
	}
	return w, gun
}

// RespawnTick expires, respawns and moves n bullets, with the stock systems on
// a schedule.
func RespawnTick(n int) Trial { return respawnTick(n, warm(n)) }

// RespawnGrownTick is [RespawnTick] in a pool with no warm-up and no limit.
func RespawnGrownTick(n int) Trial { return respawnTick(n, pools.Config{}) }

func respawnTick(n int, c pools.Config) Trial {
	w, gun := respawnBullets(n, c)
	schedule := ecs.NewSchedule(w, time.Second/64)
	schedule.Add("lifecycle", systems.NewLifecycle(w))
	schedule.Add("respawn", ecs.SystemFunc(func(ecs.Tick) {
		gun.SpawnBatch(n-w.Len(), func(_ []ecs.Entity, positions []position, velocities []velocity, lifetimes []lifetime) {
			for i := range positions {
				positions[i], velocities[i], lifetimes[i] = muzzle, speed, fullLife
			}
		})
	}))
	schedule.Add("movement", systems.NewMovement(w))
	return Trial{Run: schedule.Tick, Sum: respawnSum(w)}
}
