package input

import "github.com/respawn-ecs/respawn/components"

// maxWaiting is how many presses of one action wait for ticks.
const maxWaiting = 8

// action carries one player's action from frames to ticks.
type action struct {
	bound, defaults []control
	names           string // of bound

	push     Push   // the sum of this frame's
	pushed   signal // by touch buttons and Devices.Pushes
	down     bool   // in the last frame
	strength float32

	waiting [maxWaiting]press
	count   int
	held    bool // in the last tick
}

// press is one that no tick has seen.
type press struct {
	strength float32
	pointing bool
	at       components.Vec
}

// sense takes in a frame. An action is pressed when a control goes down, and no other has kept it down.
func (a *action) sense(signalOf func(control) *signal, pointer components.Vec) {
	a.pushed.set(a.push.Strength, a.push.Struck)
	a.push = Push{}
	was, kept, now := a.down, false, press{at: pointer}
	a.down = false
	hear := func(s *signal, pointing bool) {
		if !s.muted {
			now.strength, now.pointing = max(now.strength, s.strength), now.pointing || pointing && s.fresh
			a.down, kept = a.down || s.down, kept || s.down && !s.fresh
		}
	}
	hear(&a.pushed, false)
	for _, c := range a.bound {
		hear(signalOf(c), c.pointing())
	}
	if a.strength = now.strength; a.down && (!was || !kept) && a.count < maxWaiting {
		a.waiting[a.count] = now
		a.count++
	}
}

// take gives a tick the oldest press, if there is one, and returns the action's strength in that tick.
func (a *action) take(bit components.Actions, in *components.Input) (strength float32) {
	strength = a.strength
	if a.held && (a.count > 0 || !a.down) {
		a.held = false
		in.Released |= bit
	}
	if a.count > 0 {
		oldest := a.waiting[0]
		copy(a.waiting[:], a.waiting[1:])
		a.held, a.count, strength = true, a.count-1, max(strength, oldest.strength)
		if in.Pressed |= bit; oldest.pointing {
			point(in, oldest.at)
		}
	}
	if a.held {
		in.Held |= bit
	}
	return strength
}

// discard forgets the waiting presses, but for one that is still down.
func (a *action) discard() {
	if a.down && a.count > 0 {
		a.waiting[0], a.count = a.waiting[a.count-1], 1
	} else {
		a.count = 0
	}
}

func point(in *components.Input, at components.Vec) {
	const most = 1<<15 - 1
	in.PointerX, in.PointerY = int16(min(max(at.X, -most), most)), int16(min(max(at.Y, -most), most))
}
