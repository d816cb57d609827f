package input

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// HasPad reports whether a player has a gamepad. One that is plugged in goes to the
// first player without, and stays with them until it is pulled out.
func (c *Controls) HasPad(player int) bool { return c.has(player) && c.players[player].hasPad }

// DeadZone returns how much of the travel of a stick or a trigger counts as none.
//
// Half of the rest holds an action.
func (c *Controls) DeadZone() float32 { return c.deadZone }

// SetDeadZone changes it. It is an error unless share is from 0 to 0.9.
func (c *Controls) SetDeadZone(share float32) error {
	if !validDeadZone(share) {
		return fmt.Errorf("input: a dead zone must be from 0 to %v, not %v", maxDeadZone, share)
	}
	c.deadZone = share
	return nil
}

func validDeadZone(share float32) bool { return share >= 0 && share <= maxDeadZone }

func (c *Controls) feedPads(pads []Pad) {
	for i := range c.players {
		p := &c.players[i]
		p.hasPad = p.hasPad && slices.ContainsFunc(pads, func(pad Pad) bool { return pad.ID == p.padID })
	}
	for i := range c.players {
		p, own := &c.players[i], Pad{}
		for _, pad := range pads {
			if !p.hasPad && !c.owned(&pad) {
				p.hasPad, p.padID = true, pad.ID
			}
			if p.hasPad && p.padID == pad.ID {
				own = pad
			}
		}
		c.feedPad(p, &own)
	}
}

func (c *Controls) owned(pad *Pad) bool {
	for i := range c.players {
		if p := &c.players[i]; p.hasPad && p.padID == pad.ID {
			return true
		}
	}
	return false
}

// feedPad gives each stick a round dead zone, so that its direction is kept.
func (c *Controls) feedPad(p *player, pad *Pad) {
	for i, travel := range pad.Buttons {
		p.pad[i].set(c.live(travel), false)
	}
	for stick := range len(pad.Axes) / 2 {
		tilt := components.Vec{X: pad.Axes[2*stick], Y: pad.Axes[2*stick+1]}
		tilt = tilt.Unit().Scale(c.live(tilt.Length()))
		for i, strength := range [...]float32{-tilt.X, tilt.X, -tilt.Y, tilt.Y} {
			p.pad[int(firstTilt-firstPad)+4*stick+i].set(strength, false)
		}
	}
	c.touching = c.touching && !slices.ContainsFunc(p.pad[:], func(s signal) bool { return s.fresh })
}

// live stretches the travel beyond the dead zone to run from 0 to 1.
func (c *Controls) live(travel float32) float32 {
	return min(max((travel-c.deadZone)/(1-c.deadZone), 0), 1)
}
