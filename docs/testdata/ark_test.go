package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestOnlyTheEnabledShipsAtAPortCount(t *testing.T) {
	w := ecs.NewWorld()
	tons, docked := tonsAt(w), ecs.RelationOf[DockedAt](w)
	port, other := w.Spawn(), w.Spawn()
	ship := func(at ecs.Entity, values ...ecs.ComponentValue) ecs.Entity {
		e := w.Spawn(values...)
		docked.Link(e, at, DockedAt{})
		return e
	}
	ship(port)
	ship(port, ecs.Value(Cargo{Tons: 1}))
	ship(other, ecs.Value(Cargo{Tons: 2}))
	laidUp := ship(port, ecs.Value(Cargo{Tons: 4}))
	equal(t, "tons", tons(port), 5)
	w.SetEnabled(laidUp, false)
	equal(t, "tons with one ship disabled", tons(port), 1)
	listed := 0
	for range docked.Sources(port) {
		listed++
	}
	equal(t, "sources, the disabled too", listed, 3)
}

func TestTheDeadAreRemovedInsideTheLoop(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(ecs.Value(Health{}))
	living := w.Spawn(ecs.Value(Health{Points: 1}))
	removeDead(w)(ecs.Tick{})
	equal(t, "only the living is left", w.Len() == 1 && w.Alive(living), true)
}
