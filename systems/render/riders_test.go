package render

import (
	"math"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

type (
	rotation   = components.Rotation
	attachment = components.Attachment
)

// convoy has a ship that flies right at 20 pixels a tick. Two ticks have left it
// at (140, 100), and frames fall a quarter past each tick, 15 pixels behind it.
type convoy struct {
	*studio
	t    *testing.T
	ship ecs.Entity
	// These run once, in the next tick, before and after Follow.
	early, late func()
}

var visible, turnable = ecs.Value(sprite{}), ecs.Value(rotation{})

func newConvoy(t *testing.T, ship ...ecs.ComponentValue) *convoy {
	c := &convoy{studio: newStudio(t), t: t}
	c.ship = c.world.Spawn(append(ship, ecs.Value(position{X: 100, Y: 100}), ecs.Value(components.Velocity{X: 2000}))...)
	once := func(f *func()) ecs.SystemFunc {
		return func(ecs.Tick) {
			if *f != nil {
				(*f)()
				*f = nil
			}
		}
	}
	c.schedule.Add("movement", systems.NewMovement(c.world))
	c.schedule.Add("early", once(&c.early))
	c.schedule.Add("follow", systems.NewFollow(c.world))
	c.schedule.Add("late", once(&c.late))
	c.frame(t, 2*step+step/4)
	return c
}

func (c *convoy) mount(parent ecs.Entity, a attachment, more ...ecs.ComponentValue) ecs.Entity {
	e := c.world.Spawn(append(more, ecs.Value(position{}), ecs.Value(a))...)
	c.adopt(parent, e)
	return e
}

func (c *convoy) adopt(parent, child ecs.Entity) {
	if err := c.world.SetParent(child, parent); err != nil {
		c.t.Fatal(err)
	}
}

func (c *convoy) position(e ecs.Entity) *position { return c.sprites.riders.Positions.Get(e) }
func (c *convoy) rotation(e ecs.Entity) *rotation { return c.sprites.riders.Rotations.Get(e) }

// expect lets time pass, and checks where *e is drawn.
func (c *convoy) expect(what string, elapsed time.Duration, e *ecs.Entity, want pose) {
	c.t.Helper()
	c.frame(c.t, elapsed)
	if _, _, ok := c.OnScreen(*e); !ok {
		c.t.Fatalf("%s: not drawn", what)
	}
	got := c.sprites.placed[e.Index()]
	near(c.t, what+": X", got.x, want.x)
	near(c.t, what+": Y", got.y, want.y)
	near(c.t, what+": angle", got.angle, want.angle)
}

// beforeAndAfterFollow runs a test with each of the convoy's two places in a tick.
func beforeAndAfterFollow(t *testing.T, test func(c *convoy, next *func())) {
	t.Run("before Follow", func(t *testing.T) {
		c := newConvoy(t, visible)
		test(c, &c.early)
	})
	t.Run("after Follow", func(t *testing.T) {
		c := newConvoy(t, visible)
		test(c, &c.late)
	})
}

func TestNewDescendantsAreDrawnOnTheirMovingParent(t *testing.T) {
	beforeAndAfterFollow(t, func(c *convoy, next *func()) {
		var child, tip ecs.Entity
		*next = func() {
			child = c.mount(c.ship, attachment{X: 10}, visible)
			tip = c.mount(c.mount(child, attachment{Y: 5, Angle: math.Pi / 2}), attachment{X: 7}, visible, turnable)
		}
		for _, x := range []float32{145, 165} {
			c.expect("the ship", step, &c.ship, pose{x, 100, 0})
			c.expect("the child", 0, &child, pose{x + 10, 100, 0})
			c.expect("the tip", 0, &tip, pose{x + 10, 112, math.Pi / 2})
		}
	})
}

func TestAChildSpawnedBetweenTicksIsDrawnOnItsParent(t *testing.T) {
	c := newConvoy(t, visible)
	child := c.mount(c.ship, attachment{X: 10}, visible)
	c.expect("at once", 0, &child, pose{135, 100, 0})
	c.expect("a tick later", step, &child, pose{155, 100, 0})
}

func TestAChildSwingsRoundWithItsParent(t *testing.T) {
	c := newConvoy(t, visible, turnable)
	var upright, turned ecs.Entity
	c.early = func() {
		c.rotation(c.ship).Angle = 2 * math.Pi / 3
		upright, turned = c.mount(c.ship, attachment{X: 80}, visible), c.mount(c.ship, attachment{X: 80}, visible, turnable)
	}
	c.expect("a quarter of the way", step, &turned, pose{145 + 40*float32(math.Sqrt(3)), 140, math.Pi / 6})
	c.expect("three quarters", step/2, &upright, pose{155, 180, 0})
	c.early = func() { c.rotation(c.ship).Angle = 4 * math.Pi / 3 }
	c.expect("in the next tick", 3*step/4, &upright, pose{90, 100, 0})
}

func TestAChildChangesParentWithoutGliding(t *testing.T) {
	beforeAndAfterFollow(t, func(c *convoy, next *func()) {
		child := c.mount(c.world.Spawn(ecs.Value(position{X: 150, Y: 130})), attachment{X: 10}, visible)
		c.expect("on the first", step, &child, pose{160, 130, 0})
		*next = func() { c.adopt(c.ship, child) }
		c.expect("on the second", step, &child, pose{175, 100, 0})
		c.expect("a tick later", step, &child, pose{195, 100, 0})
		c.adopt(ecs.Entity{}, child)
		c.expect("let go", step, &child, pose{210, 100, 0})
	})
}

func TestChildrenLeapWithTheirParent(t *testing.T) {
	beforeAndAfterFollow(t, func(c *convoy, next *func()) {
		var young ecs.Entity
		old := c.mount(c.ship, attachment{X: 10}, visible)
		c.frame(c.t, step)
		*next = func() {
			*c.position(c.ship) = position{X: 20, Y: 300}
			young = c.mount(c.ship, attachment{X: 5}, visible)
		}
		for _, x := range []float32{20, 25} {
			c.expect("the old", step, &old, pose{x + 10, 300, 0})
			c.expect("the young", 0, &young, pose{x + 5, 300, 0})
		}
		c.position(c.ship).X = 70
		c.expect("moved between ticks", 0, &old, pose{80, 300, 0})
	})
}

func TestChildrenOfAParentWithNoSpriteGlideTogether(t *testing.T) {
	c := newConvoy(t)
	first := c.mount(c.ship, attachment{}, visible)
	c.frame(t, step)
	var second ecs.Entity
	c.early = func() { second = c.mount(c.ship, attachment{Y: 10}, visible) }
	c.expect("the first", step, &first, pose{165, 100, 0})
	c.expect("the second", 0, &second, pose{165, 110, 0})
	c.world.Despawn(first)
	c.world.Despawn(second)
	c.frame(t, 2*step)
	c.early = func() { first = c.mount(c.ship, attachment{}, visible) }
	c.expect("an only child, like any new sprite", step, &first, pose{240, 100, 0})
}

func TestWhatAGameDoesToAChildIsDrawn(t *testing.T) {
	c := newConvoy(t, visible)
	child := c.mount(c.ship, attachment{Angle: 1}, visible, turnable)
	c.late = func() { c.rotation(child).Angle = 0 }
	c.expect("kept upright", step, &child, pose{145, 100, 0})
	c.late = func() { c.rotation(child).Angle, c.position(child).Y = 0, 108 }
	c.expect("pushed down", step, &child, pose{165, 102, 0})
	loose := c.world.Spawn(ecs.Value(position{X: 30, Y: 30}), visible)
	c.adopt(c.ship, loose)
	c.expect("with no Attachment", step, &loose, pose{30, 30, 0})
}

func TestALongChainIsDrawnWithoutAllocatingAndSurvivesNaN(t *testing.T) {
	const links = 50_000
	c := newConvoy(t, visible, turnable)
	tip := c.ship
	for range links {
		tip = c.mount(tip, attachment{}, visible)
	}
	c.expect("the tip", step, &tip, pose{145, 100, 0})
	c.rotation(c.ship).Angle = float32(math.NaN())
	near(t, "quads", float32(len(c.frame(t, step))), 0)
	c.rotation(c.ship).Angle, c.canvas.submit = 0, func([]ebiten.Vertex) {}
	near(t, "allocations", float32(ecstest.Allocs(func() {
		_ = c.Update()
		c.Draw(c.screen)
	})), 0)
}
