package systems_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

// level is a random room, 192 square, in which nothing overlaps at first. Its right
// side is shut off by a thin fixed solid, and by a gap that no mover fits.
type level struct {
	*arena
	*rand.Rand
	walls                  ecs.Entity
	fixed, movers, sensors []ecs.Entity
}

const levelDivide = 160

func (a *arena) shapeOf(e ecs.Entity) geoShape {
	c, at := get[collider](a.World, e), a.at.Get(e)
	return geoShape{x: float64(at.X), y: float64(at.Y), w: float64(c.HalfWidth), h: float64(c.HalfHeight), r: float64(c.Radius)}
}

func (s geoShape) thinnest() float64 { return min(s.w, s.h) + s.r }

func newLevel(seed uint64, shapes []collider) *level {
	l := &level{arena: newArena(), Rand: rand.New(rand.NewPCG(seed, 12))}
	l.walls = l.room(12, 12)
	for range 8 {
		get[components.Walls](l.World, l.walls).Filled[(1+l.IntN(12))*14+1+l.IntN(9)] = true
	}
	l.fixed = []ecs.Entity{
		l.add(collider{HalfWidth: 0.5, HalfHeight: 85}, position{X: levelDivide, Y: 85}, velocity{}, solidFixed),
		l.add(collider{Radius: 10}, position{X: levelDivide, Y: 174.2}, velocity{}, solidFixed), // 7.8 above the floor
	}
	place := func(list *[]ecs.Entity, count int, values func() []ecs.ComponentValue) {
		for len(*list) < count {
			c, k := shapes[l.IntN(len(shapes))], solidIn(l.Rand, 0.5, 1.5)
			e := l.add(collider{Radius: k * c.Radius, HalfWidth: k * c.HalfWidth, HalfHeight: k * c.HalfHeight},
				position{X: solidIn(l.Rand, 0, 145), Y: solidIn(l.Rand, 0, 192)}, velocity{}, values()...)
			clear := l.depthIn(l.walls, e) == 0
			for _, other := range append(l.fixed, l.movers...) {
				clear = clear && l.shapeOf(e).gap(l.shapeOf(other), 1) > 0
			}
			if clear {
				*list = append(*list, e)
			} else {
				l.Despawn(e)
			}
		}
	}
	place(&l.fixed, 6, func() []ecs.ComponentValue { return []ecs.ComponentValue{solidFixed} })
	place(&l.movers, 20, func() []ecs.ComponentValue {
		return []ecs.ComponentValue{solidMass([]float32{1, 1, 80, 1e6}[l.IntN(4)]), solidFalls, solidIsSwept}[:1+l.IntN(3)]
	})
	for range 20 {
		l.sensors = append(l.sensors, l.sensor(collider{Radius: solidIn(l.Rand, 0, 6), Layer: 2}, position{X: solidIn(l.Rand, 0, 150), Y: solidIn(l.Rand, 0, 192)}))
	}
	return l
}

// stir sends the movers somewhere, at up to a speed.
func (l *level) stir(n int, speeds ...float32) {
	if n%10 == 0 {
		l.steer(l.movers, position{X: solidIn(l.Rand, -50, 400), Y: solidIn(l.Rand, -50, 300)}, speeds[l.IntN(len(speeds))])
	}
	l.steer(l.movers[:6], position{X: 400, Y: 220}, speeds[l.IntN(len(speeds))])
}

func TestNoSolidEndsInOrBeyondAnother(t *testing.T) {
	for seed := uint64(100); seed < 120; seed++ {
		l := newLevel(seed, solidShapes)
		beyond := l.sensor(collider{HalfWidth: 10, HalfHeight: 96}, position{X: 181, Y: 96})
		for n := range 80 {
			l.stir(n, 60, 300, 900, 2e4)
			l.run(1)
			what := fmt.Sprint("seed ", seed, ", tick ", n)
			l.expectInside(t, what, l.walls, 192, l.movers...)
			for i, e := range l.movers {
				shape := l.shapeOf(e)
				if shape.x > levelDivide || l.touching(e, beyond) {
					t.Fatalf("%s: %+v is past the divide, or touches what is", what, shape)
				}
				for _, other := range l.fixed {
					if gap := shape.gap(l.shapeOf(other), 1); gap < -0.01 {
						t.Fatalf("%s: %+v is %v deep in the fixed %+v", what, shape, -gap, l.shapeOf(other))
					}
				}
				for _, other := range l.movers[:i] {
					if o := l.shapeOf(other); shape.gap(o, 1) < -min(shape.thinnest(), o.thinnest())/2*math.Sqrt2-0.01 { // the root is for corners
						t.Fatalf("%s: %+v is %v deep in %+v", what, shape, -shape.gap(o, 1), o)
					}
				}
			}
		}
	}
}

// Each has a path no longer than its speed allows, so two that touched began and ended near each other.
func TestEveryContactIsBetweenShapesThatTouched(t *testing.T) {
	contacts := 0
	for seed := range uint64(20) {
		l := newLevel(seed, solidShapes)
		l.Despawn(l.movers[0])
		alone := l.movers[1]
		for _, e := range l.movers[2:] {
			l.Despawn(e)
		}
		for n := range 200 {
			if n%5 == 0 {
				l.steer([]ecs.Entity{alone}, position{X: solidIn(l.Rand, 0, 192), Y: solidIn(l.Rand, 0, 192)}, solidIn(l.Rand, 0, 900))
			}
			ground := ecs.Entity{} // a cradled solid may be a tick or two of falling short of it
			if g := l.gravity.Get(alone); g != nil {
				ground = g.Ground
			}
			start, step := l.shapeOf(alone), float64(components.Vec(*l.speed.Get(alone)).Length())/60
			l.run(1)
			end := l.shapeOf(alone)
			for _, other := range append(l.fixed, l.sensors...) {
				before, after, touching := start.gap(l.shapeOf(other), 1), end.gap(l.shapeOf(other), 1), l.touching(alone, other)
				passing := ecs.NewAccessor[components.Swept](l.World).Has(alone) || ecs.NewAccessor[components.Solid](l.World).Has(other)
				if touching && after > 0.01 && (other != ground || after > 0.51) && !(passing && math.Max(before, 0)+after <= step+0.01) || !touching && after < -0.01 {
					t.Fatalf("seed %d, tick %d: the contact is %v, as the gap goes from %v to %v in a step of %v", seed, n, touching, before, after, step)
				}
				if touching {
					contacts++
				}
			}
		}
	}
	equal(t, "there were many", contacts > 300, true)
}

func TestABodyAtRestStaysAtRestAndKeepsItsContacts(t *testing.T) {
	resting := 0
	for seed := range uint64(12) {
		l := newLevel(seed, []collider{solidBox, {HalfWidth: 10, HalfHeight: 6}})
		l.Despawn(l.fixed[1])
		for _, e := range l.movers {
			l.SetValue(e, solidFalls)
		}
		l.run(120)
		contacts := func() map[[2]ecs.Entity]bool {
			all := map[[2]ecs.Entity]bool{}
			for o := range l.collisions.Overlaps() {
				all[geoPair(o.A, o.B)] = true
			}
			return all
		}
		before := contacts()
		for range 40 {
			equal(t, fmt.Sprint("seed ", seed, ": movement"), l.longestStep(l.movers, 1), 0)
			equal(t, fmt.Sprint("seed ", seed, ": the same contacts"), maps.Equal(contacts(), before), true)
		}
		for _, e := range l.movers {
			equal(t, "it touches its ground", before[geoPair(e, l.ground(e))], true)
			resting++
		}
	}
	equal(t, "resting", resting, 12*20)
}

func TestWhatRestsInAHeapTouchesItsGround(t *testing.T) {
	for seed := range uint64(6) {
		l, resting := newLevel(seed, solidShapes), 0
		for _, e := range l.movers {
			l.SetValue(e, solidFalls)
		}
		l.run(300)
		for range 20 {
			grounds := map[ecs.Entity]ecs.Entity{}
			for _, e := range l.movers {
				if ground := l.ground(e); *l.speed.Get(e) == (velocity{}) && (l.speed.Get(ground) == nil || *l.speed.Get(ground) == velocity{}) {
					grounds[e] = ground
				}
			}
			l.run(1)
			for e, ground := range grounds {
				equal(t, fmt.Sprint("seed ", seed, ": it touches its ground"), ground.IsZero() || l.touching(e, ground), true)
				resting++
			}
		}
		equal(t, "some rest", resting > 100, true)
	}
}

func TestTheStepGoesOnAlikeFromBetweenAnyTwoSystems(t *testing.T) {
	l := newLevel(1, solidShapes)
	steps := []ecs.System{systems.NewMovement(l.World), l.collisions, systems.NewTouches(l.World, l.collisions), l.solids}
	var snapshot ecs.Snapshot
	for n := range 60 {
		l.stir(n, 60, 900)
		rest := func(steps []ecs.System) uint64 {
			for _, s := range steps {
				s.Update(tick)
			}
			return l.Checksum()
		}
		rest(steps[:n%4])
		ok(t, l.Snapshot(&snapshot))
		want := rest(steps[n%4:])
		ok(t, l.Restore(&snapshot))
		equal(t, fmt.Sprint("tick ", n), rest(steps[n%4:]), want)
	}
}
