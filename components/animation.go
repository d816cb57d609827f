package components

import "math"

// Animation steps a Sprite through its frames.
type Animation struct {
	_ struct{}
	// First and Count pick the frames, and Rate is how many pass in a second.
	// Without a Count and a Rate nothing moves. A negative Rate plays the same
	// frames backwards, ending on First.
	First, Count uint16
	Rate         float32
	// Once stops at the last frame played instead of starting again.
	Once bool
	// Elapsed is the time since the first frame played, so it counts up in
	// either direction; set it to 0 to start again.
	Elapsed float32
}

// SetRate changes Rate and keeps the current frame, whereas assigning to Rate
// jumps to another. It can reverse, and it can pause at 0 and go on from there.
func (a *Animation) SetRate(rate float32) {
	if rate == a.Rate {
		return
	}
	// While it is paused, Elapsed counts frames.
	speed := func(rate float32) float64 {
		if rate == 0 {
			return 1
		}
		return math.Abs(float64(rate))
	}
	passed := float64(float64(a.Elapsed) * speed(a.Rate))
	if whole := math.Round(passed); math.Abs(passed-whole) < float64(whole*0x1p-22) {
		passed = whole // Elapsed was rounded
	}
	if last := float64(a.Count) - 1; (rate < 0) != (a.Rate < 0) {
		if passed >= last+1 {
			passed = last
		}
		frame := math.Floor(passed)
		passed = last - frame + (passed - frame)
	}
	a.Rate, a.Elapsed = rate, canonical(float32(passed/speed(rate)))
}
