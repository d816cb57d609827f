package scene

import (
	"fmt"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

// The inspector's buttons can do these to any entity.
func TestEverySceneSurvivesLosingOrGainingAnyEntity(t *testing.T) {
	for _, name := range Names {
		s := New(name, sized(name, small)).play(120)
		var before ecs.Snapshot
		check(s.World.Snapshot(&before))
		var victims []ecs.Entity
		seen := map[string]int{}
		for e := range s.World.Entities() {
			sort := fmt.Sprintf("%p", s.World.PoolOf(e))
			for c := range s.World.Components(e) {
				sort += fmt.Sprintf(" %T", c)
			}
			if seen[sort]++; seen[sort] <= 2 {
				victims = append(victims, e)
			}
		}
		for what, meddle := range map[string]func(ecs.Entity){
			"despawn": func(e ecs.Entity) { s.World.Despawn(e) },
			"disable": func(e ecs.Entity) { s.World.SetEnabled(e, false) },
			"clone":   func(e ecs.Entity) { s.World.Clone(e) },
		} {
			for _, e := range victims {
				check(s.World.Restore(&before))
				func() {
					defer func() {
						if r := recover(); r != nil {
							t.Errorf("%s, %s %v: %v", name, what, e, r)
						}
					}()
					meddle(e)
					s.play(150)
				}()
			}
		}
	}
}
