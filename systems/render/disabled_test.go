package render

import "testing"

func TestADisabledSpriteIsNotDrawnAndItsChildStandsStill(t *testing.T) {
	c := newConvoy(t, visible)
	child := c.mount(c.ship, attachment{X: 10}, visible)
	c.frame(t, step)
	c.world.SetEnabled(c.ship, false)
	if drawn := len(c.frame(t, 2*step)); drawn != 1 {
		t.Fatalf("%d sprites were drawn, not just the child", drawn)
	}
	c.expect("the child", step/2, &child, pose{170, 100, 0})
	c.expect("a frame later", step/2, &child, pose{170, 100, 0})
}

func TestASpriteThatIsEnabledAgainDoesNotGlideFromLongAgo(t *testing.T) {
	c := newConvoy(t, visible)
	c.world.SetEnabled(c.ship, false)
	c.frame(t, 5*step)
	c.world.SetEnabled(c.ship, true)
	c.expect("where it stopped", 0, &c.ship, pose{140, 100, 0})
	c.world.SetEnabled(c.ship, false)
	c.frame(t, 5*step)
	c.early = func() {
		c.position(c.ship).X = 200
		c.world.SetEnabled(c.ship, true)
	}
	c.expect("where it was put", step, &c.ship, pose{200, 100, 0})
}
