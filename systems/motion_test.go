package systems_test

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func TestMovementAddsVelocityOnAnyNumberOfWorkers(t *testing.T) {
	for _, n := range []int{1, 37, 260_000} {
		w := ecs.NewWorld(ecs.WithWorkers(3))
		defer w.Close()
		moving := ecs.Prefab{ecs.Value(position{X: 1, Y: 2}), ecs.Value(velocity{X: 4, Y: -8})}
		ecs.NewSpawner1[position](newPool(t, w, "dot", pools.Config{Warm: n}, moving...)).SpawnBatch(n, nil)
		still := w.Spawn(append(moving, ecs.Value(frozen{}))...)
		systems.NewMovement(w, ecs.Without[frozen]()).Update(ecs.Tick{Dt: 0.25})
		moved := 0
		for _, row := range ecs.NewQuery1[position](w).All() {
			if *row.Get() == (position{X: 2}) {
				moved++
			}
		}
		equal(t, "moved", moved, n)
		equal(t, "the frozen", get[position](w, still), position{X: 1, Y: 2})
	}
}

func TestBoundsWrapAndBounce(t *testing.T) {
	const wrap, bounce = components.Wrap, components.Bounce
	for _, c := range []struct {
		edge                    components.Edge
		margin, x, wantX, wantV float32
	}{
		{wrap, 0, 110, 110, 5}, {wrap, 0, 113, 13, 5}, {wrap, 0, 7, 107, 5}, {wrap, 0, 1013, 13, 5}, {wrap, 5, 117, 7, 5},
		{bounce, 0, 113, 107, -5}, {bounce, 0, 7, 13, 5}, {bounce, -5, 107, 103, -5}, {bounce, 0, 1e30, 10, -5},
		{wrap, 0, nan, 10, 5}, {bounce, 0, -inf, 10, 5},
	} {
		w := ecs.NewWorld()
		values := ecs.Prefab{ecs.Value(position{X: c.x, Y: 50}), ecs.Value(components.Bounded{Edge: c.edge, Margin: c.margin})}
		still, e := w.Spawn(values...), w.Spawn(append(values, ecs.Value(velocity{X: 5, Y: 1}))...)
		systems.NewBounds(w, components.Rect{MinX: 10, MaxX: 110, MaxY: 100}).Update(tick)
		want := position{X: c.wantX, Y: 50}
		equal(t, "positions", [2]position{get[position](w, e), get[position](w, still)}, [2]position{want, want})
		equal(t, "velocity", get[velocity](w, e), velocity{X: c.wantV, Y: 1})
	}
}

func TestBoundsDespawnsOnlyThoseOutside(t *testing.T) {
	w, alive := ecs.NewWorld(), map[ecs.Entity]bool{}
	for y, inside := range map[float32]bool{-2: true, -3: false, 102: true, 103: false, nan: false, inf: false} {
		alive[w.Spawn(ecs.Value(position{Y: y}), ecs.Value(components.Bounded{Margin: 2}))] = inside
	}
	alive[w.Spawn(ecs.Value(position{Y: 999}))] = true
	systems.NewBounds(w, components.Rect{MaxX: 100, MaxY: 100}).Update(tick)
	for e, want := range alive {
		equal(t, "alive", w.Alive(e), want)
	}
}

func TestFollowPlacesAChainInOneUpdate(t *testing.T) {
	w := ecs.NewWorld()
	link := ecs.Prefab{ecs.Value(position{}), ecs.Value(components.Attachment{X: 10, Angle: math.Pi / 2})}
	// Children come first in their table, and the middle one has no Rotation.
	tip, middle, orphan := w.Spawn(append(link, ecs.Value(rotation{}))...), w.Spawn(link...), w.Spawn(link...)
	root := w.Spawn(ecs.Value(position{X: 100, Y: 100}), ecs.Value(rotation{Angle: math.Pi / 2}))
	loose := w.Spawn(ecs.Value(position{X: 1}))
	ok(t, w.SetParent(tip, middle))
	ok(t, w.SetParent(middle, root))
	ok(t, w.SetParent(loose, root))
	systems.NewFollow(w).Update(tick)
	near(t, "middle", get[position](w, middle), position{X: 100, Y: 110})
	near(t, "tip", get[position](w, tip), position{X: 90, Y: 110})
	near(t, "the tip's angle", position{X: get[rotation](w, tip).Angle}, position{X: 3 * math.Pi / 2})
	equal(t, "the unattached", [2]position{get[position](w, orphan), get[position](w, loose)}, [2]position{{}, {X: 1}})
}

func TestFollowPlacesADeepChain(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for -short")
	}
	w := ecs.NewWorld()
	p := newPool(t, w, "link", pools.Config{Warm: 200_000}, ecs.Value(position{}), ecs.Value(components.Attachment{X: 1}))
	tip := w.Spawn(ecs.Value(position{}))
	for range 200_000 {
		e, _ := p.Spawn()
		ok(t, w.SetParent(e, tip))
		tip = e
	}
	systems.NewFollow(w).Update(tick)
	equal(t, "the tip", get[position](w, tip), position{X: 200_000})
}
