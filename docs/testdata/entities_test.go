package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestACopiedPathSharesNothing(t *testing.T) {
	var copied Path
	original := Path{Points: []components.Position{{X: 1}}, Next: 1}
	copied.CopyFrom(&original)
	original.Points[0].X = 2
	equal(t, "the point", copied.Points[0].X, 1)
	equal(t, "next", copied.Next, 1)
}

func TestChillFreezesTheWeakAboveTheTop(t *testing.T) {
	w, above := ecs.NewWorld(), ecs.Value(components.Position{Y: -1})
	want := map[ecs.Entity]bool{
		w.Spawn(above):                            true,
		w.Spawn(above, ecs.Value(Health{9})):      true,
		w.Spawn(above, ecs.Value(Health{10})):     false,
		w.Spawn(ecs.Value(components.Position{})): false,
	}
	chill(w)(ecs.Tick{})
	for e, frozen := range want {
		equal(t, "frozen", ecs.NewAccessor[Frozen](w).Has(e), frozen)
	}
}

func TestFreezingAndEachHitHurtOnce(t *testing.T) {
	w := ecs.NewWorld()
	e, health, system := w.Spawn(ecs.Value(Health{10})), ecs.NewAccessor[Health](w), damage(w)
	freezeAndHurt(e, health, ecs.NewAccessor[Frozen](w))
	ecs.EventsOf[Hit](w).Send(Hit{e, 2})
	system(ecs.Tick{})
	system(ecs.Tick{})
	equal(t, "points", health.Get(e).Points, 5)
}

func TestDragSlows(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(ecs.Value(components.Velocity{X: 1}))
	drag(w)(ecs.Tick{})
	equal(t, "speed", ecs.NewAccessor[components.Velocity](w).Get(e).X, 0.99)
}

func TestAnEnemyThatBurnsThaws(t *testing.T) {
	w := ecs.NewWorld()
	enemies, err := newEnemies(w)
	equal(t, "the error", err, nil)
	hot, _ := enemies.Spawn()
	cold, _ := enemies.Spawn()
	frozen := ecs.NewAccessor[Frozen](w)
	frozen.SetAll(ecs.NewQuery0(w), Frozen{})
	ecs.NewAccessor[Burn](w).Set(hot, Burn{})
	thaw(w)(ecs.Tick{})
	equal(t, "frozen", [2]bool{frozen.Has(hot), frozen.Has(cold)}, [2]bool{false, true})
}
