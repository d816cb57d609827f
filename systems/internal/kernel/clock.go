package kernel

import "math"

// Clock steps float32 timers that are too large to be stepped by plain addition,
// which rounds the same way in every tick. A timer is read as a fixed moment less
// the clock's time, both on the grid of the timer's last bit. That is exact, so
// the only error is one rounding as it starts, and a timer needs no state of its own.
type Clock struct {
	now, next float64
	used      bool

	// Neighbours mostly share an exponent, and so a step.
	exponent uint32
	step     float32
}

// NewClock returns the clock for one tick, which adds dt to its timers. now is
// what End returned for the tick before, or 0.
func NewClock(now, dt float64) Clock { return Clock{now: now, next: now + dt} }

// End returns the clock's time after the tick. It is 0 while no timer needs it.
func (c *Clock) End() float64 {
	if !c.used || c.next-c.next != 0 {
		return 0
	}
	return c.next
}

// Step returns what a timer reads after the tick.
func (c *Clock) Step(timer float32) float32 {
	exponent := exponentOf(timer)
	if exponent == exponentOf(nan) {
		return timer
	}
	if !c.used || exponent != c.exponent {
		c.used, c.exponent, c.step = true, exponent, float32(onGrid(c.next, exponent)-onGrid(c.now, exponent))
	}
	after := timer + c.step
	if other := exponentOf(after); other != exponent {
		return float32(float64(timer) - onGrid(c.now, exponent) + onGrid(c.next, other))
	}
	return after
}

func exponentOf(x float32) uint32 { return math.Float32bits(x) >> 23 & 0xff }

// onGrid rounds a time to the spacing of the float32s that have an exponent.
func onGrid(time float64, exponent uint32) float64 {
	spacing := math.Float64frombits(uint64(exponent+1023-127-23) << 52)
	return float64(math.RoundToEven(time/spacing) * spacing)
}
