package components

// Animation steps a Sprite through a named clip, or through a run of frames of one length.
type Animation struct {
	_ struct{}
	// First and Count pick the frames, and Rate is how many pass in a second.
	// Without a Count and a Rate nothing moves. A negative Rate plays the same
	// frames backwards, ending on First. Assigning to Rate keeps the frame.
	First, Count uint16
	Rate         float32
	// Once stops at the last frame played instead of starting again.
	Once bool
	// Begun is set once a Clip has shown a frame, and Ended while any animation rests at its end.
	Begun, Ended bool `cbor:",omitempty"`
	// Elapsed is the time since the first frame played, so it counts up in
	// either direction; set it to 0 to start again.
	Elapsed float32
	// Clip, if set, plays in place of First and Count. Rate then multiplies its speed,
	// and in a new value 0 is 1. Elapsed is the place in the clip, in the clip's own seconds.
	Clip ClipName `cbor:",omitempty"`
	// LastRate is the Rate at which it last moved, by which the system sees a change. Leave it alone.
	LastRate float32 `cbor:",omitempty"`
}

// SetRate assigns to Rate. It also keeps the frame of a value that the system has yet to
// step: a new one that has an Elapsed, or one just loaded from a save that has no LastRate.
func (a *Animation) SetRate(rate float32) {
	if a.LastRate == 0 {
		a.LastRate = orOne(a.Rate) // a save's Elapsed counts frames if it was paused
	}
	a.Rate = rate
}
