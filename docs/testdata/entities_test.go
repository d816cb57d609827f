package page

import (
	"image"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestAMonsterHasItsOwnPathAndStatsAndSharesItsSkin(t *testing.T) {
	w, original := ecs.NewWorld(), Monster{[]components.Position{{X: 1}}, &Stats{1}, new(image.RGBA)}
	copied := ecs.NewAccessor[Monster](w).Get(w.Spawn(ecs.Value(original)))
	original.Path[0].X, original.Stats.Might = 2, 2
	equal(t, "its own", copied.Path[0].X == 1 && copied.Stats.Might == 1, true)
	equal(t, "the skin", copied.Skin, original.Skin)
}

func TestACopiedRouteLeavesItsCacheBehind(t *testing.T) {
	w := ecs.NewWorld()
	copied := ecs.NewAccessor[Route](w).Get(w.Spawn(ecs.Value(Route{make([]components.Position, 2), new(float32)})))
	equal(t, "points, and no length", len(copied.Points) == 2 && copied.length == nil, true)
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

func TestADeadHandleDoesNotReachTheNextEntity(t *testing.T) {
	w := ecs.NewWorld()
	before, after := lifeAndDeath(w)
	equal(t, "alive before and after", [2]bool{before, after}, [2]bool{true, false})
	for e := range w.Entities() {
		equal(t, "the reused ID", e.Index(), 1)
		equal(t, "its description", describe(w, e), "*page.Health &{Points:10}\n")
	}
}

func TestAnEnemyDropsACoinUntilTheHookIsCancelled(t *testing.T) {
	w, at := ecs.NewWorld(), components.Position{X: 3}
	enemies, err := ecs.NewPool(w, "enemy", ecs.Prefab{ecs.Value(at)}, pools.Config{})
	ok(t, err)
	cancel := dropCoins(w, enemies, ecs.NewSpawner1[components.Position](newPool(t, w)))
	for range 2 {
		enemies.Spawn()
		enemies.Clear()
		cancel()
	}
	equal(t, "coins", w.Len(), 1)
	for e := range w.Entities() {
		equal(t, "its place", *ecs.NewAccessor[components.Position](w).Get(e), at)
	}
}

func TestHooksRunInTheOrderOfTheTable(t *testing.T) {
	w, order := ecs.NewWorld(), ""
	p, positions := newPool(t, w), ecs.NewAccessor[components.Position](w)
	for i, add := range []func(func(ecs.Entity)) func(){positions.OnRemove, w.OnDespawn, p.OnDespawn, p.OnSpawn, w.OnSpawn, positions.OnAdd} {
		add(func(ecs.Entity) { order += "654321"[i : i+1] })
	}
	e, _ := p.Spawn()
	w.Despawn(e)
	equal(t, "the order", order, "123456")
}
