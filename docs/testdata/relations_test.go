package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestAMissileChasesItsTargetUntilThatDies(t *testing.T) {
	w := ecs.NewWorld()
	system, ship := homing(w), w.Spawn(ecs.Value(components.Position{X: 2}))
	missile := w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{}))
	ecs.RelationOf[Chases](w).Link(missile, ship, Chases{Speed: 3})
	system(ecs.Tick{})
	w.Despawn(ship)
	system(ecs.Tick{})
	equal(t, "its velocity", *ecs.NewAccessor[components.Velocity](w).Get(missile), components.Velocity{X: 6})
}
