package kernel

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestALifetimeOfADayEndsWithinATickWheneverItStarts(t *testing.T) {
	for _, now := range []float64{0, -0.0039, -1234567.891} {
		const dt = 0.016666666
		lives, ticks := []components.Lifetime{{Remaining: 86400}}, 0.0
		for expired := (Expired{}); expired[0] == 0; ticks++ {
			ageing := NewAgeing(now, dt)
			ageing.Age(lives, &expired)
			now = ageing.End()
		}
		if math.Abs(ticks-86400/dt) >= 1 || now != 0 {
			t.Errorf("it took %v ticks, and left the clock at %v", ticks, now)
		}
	}
}
