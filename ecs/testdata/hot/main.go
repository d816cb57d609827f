// Command hot uses the hot paths as a game would, for inline_test.go.
package main

import "github.com/respawn-ecs/respawn/ecs"

type position struct{ X, Y float32 }

//go:noinline
func narrow(q *ecs.Query2[position, float32]) {
	for _, row := range q.All() {
		at, speed := row.Get()
		at.X += *speed
	}
}

//go:noinline
func wide(w *ecs.World, q *ecs.Query6[int8, int16, int32, int64, float32, float64], positions *ecs.Accessor[position]) {
	for entity, row := range q.All() {
		a, b, c, d, e, f := row.Get()
		*f += float64(*a) + float64(*b) + float64(*c) + float64(*d) + float64(*e)
		if at := positions.Get(entity); at == nil || at.X > *e {
			w.Despawn(entity)
		}
	}
}

//go:noinline
func access(w *ecs.World, positions *ecs.Accessor[position], e ecs.Entity) {
	if w.Alive(e) {
		positions.Get(e).X++
	}
}

//go:noinline
func spawn(p *ecs.Pool, s *ecs.Spawner1[position], tags *ecs.Accessor[bool]) {
	p.Spawn()
	e, _ := s.Spawn(position{})
	tags.Set(e, true)
}

func main() {
	narrow(nil)
	wide(nil, nil, nil)
	access(nil, nil, ecs.Entity{})
	spawn(nil, nil, nil)
}
