package games

import (
	"fmt"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/ecs"
)

// The inspector's buttons can do these to any entity.
func TestEverySceneSurvivesLosingOrGainingAnyEntity(t *testing.T) {
	for _, name := range Names {
		s := played(name, sized(name, small), 120)
		var before ecs.Snapshot
		scene.Check(s.World.Snapshot(&before))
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
				scene.Check(s.World.Restore(&before))
				func() {
					defer func() {
						if r := recover(); r != nil {
							t.Errorf("%s, %s %v: %v", name, what, e, r)
						}
					}()
					meddle(e)
					scenetest.Play(s.Game, 150)
				}()
			}
		}
	}
}
