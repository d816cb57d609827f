package page

import (
	"testing"
	"time"

	"github.com/jakecoffman/cp/v2"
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

func game() (*ecs.World, *ecs.Schedule, *systems.Collisions) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(w, time.Second/60)
	return w, s, addPhysics(w, s)
}

func play(s *ecs.Schedule, ticks int) {
	for range ticks {
		s.Tick()
	}
}

func TestAPlateCountsWhatIsOnItEvenIfThatDies(t *testing.T) {
	w, s, _ := game()
	s.Add("weigh", weigh(w))
	plate := w.Spawn(ecs.Value(Plate{}), ecs.Value(components.Position{}), ecs.Value(components.Collider{Radius: 5, Mask: 2}))
	thing := w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Collider{Radius: 1, Layer: 2}))
	play(s, 5)
	equal(t, "load", ecs.NewAccessor[Plate](w).Get(plate).Load, 1)
	w.Despawn(thing)
	play(s, 1)
	equal(t, "load after a death", ecs.NewAccessor[Plate](w).Get(plate).Load, 0)
}

func TestASweptBulletHitsOnlyTheNearestTarget(t *testing.T) {
	w, s, _ := game()
	s.Add("shoot", shoot(w))
	target := ecs.Value(components.Collider{Radius: 1, Layer: enemyLayer})
	far := w.Spawn(ecs.Value(components.Position{X: 60}), target, ecs.Value(Target{}))
	w.Spawn(ecs.Value(components.Position{X: 30}), target, ecs.Value(Target{}))
	w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{X: 6000}), ecs.Value(components.Swept{}), ecs.Value(components.Collider{Radius: 1, Mask: enemyLayer}))
	play(s, 1)
	equal(t, "only the far target is left", w.Len() == 1 && w.Alive(far), true)
}

func TestABulletDiesAtWallsAndLeavesThemStanding(t *testing.T) {
	w, s, _ := game()
	s.Add("shoot", shoot(w))
	walls := buildWalls(w, "..#")
	w.Spawn(ecs.Value(components.Position{Y: 8}), ecs.Value(components.Velocity{X: 6000}), ecs.Value(components.Swept{}), ecs.Value(components.Collider{Radius: 1, Mask: wallLayer}))
	play(s, 1)
	equal(t, "only the walls are left", w.Len() == 1 && w.Alive(walls), true)
}

func TestWallsBearAndStopAHeroAndBlockTheView(t *testing.T) {
	w, s, collisions := game()
	walls := buildWalls(w, "...#.", "#####")
	hero := w.Spawn(ecs.Value(components.Position{X: 8}), ecs.Value(components.Velocity{}), ecs.Value(components.Gravity{Y: 1000}),
		ecs.Value(components.Solid{}), ecs.Value(components.Collider{HalfWidth: 4, HalfHeight: 4, Layer: 4, Mask: wallLayer}))
	at, v, g := ecs.NewAccessor[components.Position](w).Get(hero), ecs.NewAccessor[components.Velocity](w).Get(hero), ecs.NewAccessor[components.Gravity](w).Get(hero)
	for range 60 {
		steer(v, g, 1, false)
		s.Tick()
	}
	equal(t, "position", *at, components.Position{X: 44, Y: 12})
	equal(t, "ground", g.Ground, walls)
	equal(t, "in sight behind", inSight(collisions, *at, components.Position{Y: 12}), true)
	equal(t, "in sight ahead", inSight(collisions, *at, components.Position{X: 72, Y: 12}), false)
	steer(v, g, 0, true)
	s.Tick()
	equal(t, "it is in the air", g.Ground.IsZero() && at.Y < 12, true)
}

func TestAJumpDoesNotKeepAPlatformsSpeed(t *testing.T) {
	w, s, _ := game()
	w.Spawn(ecs.Value(components.Position{Y: 8}), ecs.Value(components.Velocity{X: 60}), ecs.Value(components.Solid{Fixed: true}), ecs.Value(components.Collider{HalfWidth: 99, HalfHeight: 4}))
	hero := w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{}), ecs.Value(components.Gravity{Y: 1000}), ecs.Value(components.Solid{}), ecs.Value(components.Collider{Radius: 4}))
	at, v, g := ecs.NewAccessor[components.Position](w).Get(hero), ecs.NewAccessor[components.Velocity](w).Get(hero), ecs.NewAccessor[components.Gravity](w).Get(hero)
	play(s, 30)
	equal(t, "it is carried, with no speed of its own", at.X > 28 && v.X == 0, true)
	steer(v, g, 0, true)
	s.Tick()
	x := at.X
	play(s, 10)
	equal(t, "x in the air", at.X, x)
}

func TestARigidBodyMovesItsEntityAndLeavesWithIt(t *testing.T) {
	w, space := ecs.NewWorld(), cp.NewSpace()
	space.SetGravity(cp.Vector{Y: 100})
	step := rigidBodies(w, space)
	body := space.AddBody(cp.NewBody(1, cp.MomentForBox(1, 8, 8)))
	body.SetAngularVelocity(1)
	shape := space.AddShape(cp.NewBox(body, 8, 8, 0))
	e := w.Spawn(ecs.Value(Rigid{body}), ecs.Value(components.Position{}), ecs.Value(components.Rotation{}))
	for range 10 {
		step(ecs.Tick{Dt: 0.1})
	}
	equal(t, "it fell and turned", ecs.NewAccessor[components.Position](w).Get(e).Y > 40 && ecs.NewAccessor[components.Rotation](w).Get(e).Angle > 0.9, true)
	w.Despawn(e)
	equal(t, "it is in the space", space.ContainsBody(body) || space.ContainsShape(shape), false)
}

func TestTheHeroLandsOnTheFloor(t *testing.T) {
	w, s, _ := game()
	hero := heroOnAFloor(w)
	play(s, 60)
	equal(t, "its place", *ecs.NewAccessor[components.Position](w).Get(hero), components.Position{Y: 88})
	equal(t, "in the air", ecs.NewAccessor[components.Gravity](w).Get(hero).Ground.IsZero(), false)
}
