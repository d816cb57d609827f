package work

import arche "github.com/mlange-42/arche/ecs"

// Arche gets its capacity up front, registered filters, and the calls by ID,
// which are faster than its generic ones. It has no table iteration. Its
// "pointer" rows are safe only because the string is a constant.

type archeWorld struct {
	arche.World
	position, velocity, lifetime arche.ID
	ids                          []arche.ID
	moving                       arche.CachedFilter
}

func newArcheWorld(s shape, capacity int) *archeWorld {
	a := &archeWorld{World: arche.NewWorld(capacity)}
	w := &a.World
	a.position, a.velocity, a.lifetime = arche.ComponentID[position](w), arche.ComponentID[velocity](w), arche.ComponentID[lifetime](w)
	a.ids = []arche.ID{a.position, a.velocity}
	switch s {
	case ten:
		a.ids = append(a.ids, arche.ComponentID[extra1](w), arche.ComponentID[extra2](w), arche.ComponentID[extra3](w),
			arche.ComponentID[extra4](w), arche.ComponentID[extra5](w), arche.ComponentID[extra6](w))
		fallthrough
	case four:
		a.ids = append(a.ids, a.lifetime, arche.ComponentID[stats](w))
	case pointed:
		a.ids = append(a.ids, arche.ComponentID[name](w))
	}
	filter := arche.All(a.position, a.velocity).Without(arche.ComponentID[burning](w))
	a.moving = w.Cache().Register(&filter)
	return a
}

func (a *archeWorld) spawn(i int32, ids []arche.ID) arche.Entity {
	e := a.NewEntity(ids...)
	*(*position)(a.GetUnchecked(e, a.position)), *(*velocity)(a.GetUnchecked(e, a.velocity)) = start(i)
	return e
}

func (a *archeWorld) sum() (sum uint64) {
	query := a.Query(&a.moving)
	for query.Next() {
		sum += digest((*position)(query.Get(a.position)))
	}
	return sum
}

func (a *archeWorld) move(dt float32) {
	query := a.Query(&a.moving)
	for query.Next() {
		at, v := (*position)(query.Get(a.position)), (*velocity)(query.Get(a.velocity))
		at.X += v.X * dt
		at.Y += v.Y * dt
	}
}

func newArche(s shape, n int) crowd {
	a := newArcheWorld(s, n)
	handles, fire := make([]arche.Entity, n), []arche.ID{arche.ComponentID[burning](&a.World)}
	return crowd{
		sum: a.sum,
		spawn: func(numbers []int32) {
			for _, i := range numbers {
				if handles[i] = a.spawn(i, a.ids); s == pointed {
					*(*name)(a.GetUnchecked(handles[i], a.ids[2])) = label
				}
			}
		},
		despawn: func(numbers []int32) {
			for _, i := range numbers {
				a.RemoveEntity(handles[i])
			}
		},
		toggle: func() {
			for _, e := range handles {
				a.Add(e, fire...)
				*(*burning)(a.GetUnchecked(e, fire[0])) = burning{1, 2}
			}
			for _, e := range handles {
				a.Remove(e, fire...)
			}
		},
	}
}

func archeFilled(n int) (*archeWorld, []arche.Entity) {
	a, handles := newArcheWorld(two, n), make([]arche.Entity, n)
	for i := range handles {
		handles[i] = a.spawn(int32(i), a.ids)
	}
	return a, handles
}

func archeBatch(n int) Trial {
	a := newArcheWorld(two, n)
	return Trial{Sum: a.sum, Run: func() {
		a.Batch().RemoveEntities(&a.moving)
		query, next := a.Batch().NewQ(n, a.ids...), int32(0)
		for ; query.Next(); next++ {
			*(*position)(query.Get(a.position)), *(*velocity)(query.Get(a.velocity)) = start(next)
		}
	}}
}

func archeAccess(n int) Trial {
	a, handles := archeFilled(n)
	handles = inOrder(handles, shuffled(n, 1))
	return Trial{Sum: a.sum, Run: func() {
		for _, e := range handles {
			(*position)(a.Get(e, a.position)).X++
		}
	}}
}

func archeRows(l layout, n int) Trial {
	a := newArcheWorld(two, 128)
	w := &a.World
	tags := []arche.ID{
		arche.ComponentID[tag[[0]int]](w), arche.ComponentID[tag[[1]int]](w), arche.ComponentID[tag[[2]int]](w), arche.ComponentID[tag[[3]int]](w),
		arche.ComponentID[tag[[4]int]](w), arche.ComponentID[tag[[5]int]](w), arche.ComponentID[tag[[6]int]](w), arche.ComponentID[tag[[7]int]](w),
	}
	l.each(n, func(i int32, moves bool, set int) {
		if ids := withTags([]arche.ID{a.position}, tags, set); moves {
			a.spawn(i, append(ids, a.velocity))
		} else {
			a.NewEntity(ids...)
		}
	})
	return Trial{Run: func() { a.move(1) }, Sum: a.sum}
}

func archeMovement(n int) Trial {
	a, _ := archeFilled(n)
	return Trial{Run: func() { a.move(dt) }, Sum: a.sum}
}

func archeTick(n int) Trial {
	a := newArcheWorld(four, n)
	spawn := func(count int, life func(int) lifetime) {
		query := a.Batch().NewQ(count, a.ids...)
		for i := 0; query.Next(); i++ {
			*(*position)(query.Get(a.position)), *(*velocity)(query.Get(a.velocity)), *(*lifetime)(query.Get(a.lifetime)) = muzzle, speed, life(i)
		}
	}
	spawn(n, firstLife)
	expired := make([]arche.Entity, 0, n/60+1)
	return Trial{Sum: a.sum, Run: func() {
		dead, query := expired, a.Query(&a.moving)
		for query.Next() {
			life := (*lifetime)(query.Get(a.lifetime))
			if life.Remaining -= dt; life.Remaining <= 0 {
				dead = append(dead, query.Entity())
			}
		}
		for _, e := range dead {
			a.RemoveEntity(e)
		}
		spawn(len(dead), func(int) lifetime { return fullLife })
		a.move(dt)
	}}
}
