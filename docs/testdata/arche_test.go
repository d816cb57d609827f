package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestArcheCodeMovesAndDespawnsEntities(t *testing.T) {
	w := ecs.NewWorld()
	high := w.Spawn(ecs.Value(components.Position{}))
	w.Spawn(ecs.Value(components.Position{Y: 1000}))
	wrapped(w)(ecs.Tick{})
	equal(t, "entities", w.Len(), 1)
	equal(t, "height", ecs.NewAccessor[components.Position](w).Get(high).Y, 1)
}
