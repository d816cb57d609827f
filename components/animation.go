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
	// Filled is as for a [Sprite].
	Filled bool `cbor:",omitempty" ecs:"filled"`
	// Elapsed is the time since the first frame played, so it counts up in
	// either direction; set it to 0 to start again.
	Elapsed float32
	// Clip, if set, plays in place of First and Count. Rate then multiplies its speed,
	// and in a new value 0 is 1. Elapsed is the place in the clip, in the clip's own seconds.
	Clip ClipName `cbor:",omitempty"`
	// LastRate is the Rate at which it last moved, by which the system sees a change. Leave it alone.
	LastRate float32 `cbor:",omitempty"`
}

// FillDefaults is like [Sprite.FillDefaults]. It also gives a LastRate to a value that
// starts part of the way through, as one does from a save that has no such field.
func (a *Animation) FillDefaults() {
	if a.Filled {
		return
	}
	if a.Filled, a.LastRate = true, 0; a.Clip != 0 {
		a.Rate = orOne(a.Rate)
	} else if a.Elapsed != 0 {
		a.LastRate = orOne(a.Rate) // in such a save, a paused Elapsed counts frames
	}
}

// SetRate assigns to Rate. Unlike that, it also keeps the frame of a value that is
// not Filled, as in an older release's save between its load and the next tick.
func (a *Animation) SetRate(rate float32) {
	a.FillDefaults()
	a.Rate = rate
}

// Moment is a time in the play of a world's animations, as the Animation system's Now
// returns it. It only changes what is drawn, so it is left out of checksums.
type Moment struct {
	_ struct{} `ecs:"unsummed"`
	// Seconds is how long the Animation system had run.
	Seconds float64 `cbor:",omitempty"`
	// Tick is the world's, which counts if there is no such system.
	Tick uint64 `cbor:",omitempty"`
}
