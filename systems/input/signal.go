package input

// A control goes down at pressAt of its travel, and comes up below releaseAt, so
// that a stick which trembles at the border makes one press.
const pressAt, releaseAt = 0.5, 0.35

// signal is what a control did in the last frame.
type signal struct {
	strength float32
	down     bool
	fresh    bool // it went down in that frame
	muted    bool // it counts for nothing until it comes up
}

func (s *signal) set(strength float32, struck bool) {
	if !(strength > 0) {
		strength = 0
	}
	down := strength >= pressAt || s.down && strength >= releaseAt
	s.fresh = down && (struck || !s.down)
	s.strength, s.down, s.muted = min(strength, 1), down, s.muted && down && !s.fresh
}

func (s *signal) setState(state State) { s.set(float32(min(state, Down)), state == Struck) }
