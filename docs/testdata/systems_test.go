package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func TestABlastDespawnsOnlyTheEnemiesInReach(t *testing.T) {
	w := ecs.NewWorld()
	spawn := func(x float32, layer uint32) ecs.Entity {
		return w.Spawn(ecs.Value(components.Position{X: x}), ecs.Value(components.Collider{Radius: 1, Layer: layer}))
	}
	near := spawn(40, 2)
	spawn(60, 2)
	spawn(40, 1)
	collisions := systems.NewCollisions(w, 3)
	collisions.Update(ecs.Tick{})
	hit := blast(w, collisions, components.Position{}, nil)
	equal(t, "only the near enemy is hit", len(hit) == 1 && hit[0] == near, true)
	equal(t, "survivors", w.Len(), 2)
}
