package input

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Controls turns what devices do in frames into each player's input for ticks.
// It is no part of a world, so a rollback or a load leaves it alone.
type Controls struct {
	actions  []Action
	declared components.Actions
	sticks   [2]Stick
	buttons  []Button
	points   bool
	deadZone float32

	players         []player
	shared          [firstPad]signal
	cursor, pointer components.Vec
	touching        bool // a finger was used more recently than a key or a pad
	capture         capture
	devices         Devices
}

type player struct {
	actions [maxActions]action
	pad     [controlCount - firstPad]signal
	padID   ebiten.GamepadID
	hasPad  bool
}

// Update reads the devices. Call it once a frame, before the ticks: it fits
// render.Game's Input. Its error is always nil.
//
// Losing the focus, or a pad, releases what was held.
func (c *Controls) Update() error {
	c.devices.Read()
	c.Feed(&c.devices)
	return nil
}

// Feed is Update with devices of the caller's.
func (c *Controls) Feed(d *Devices) {
	for i, state := range d.Keys {
		c.shared[i].setState(state)
		c.touching = c.touching && !c.shared[i].fresh
	}
	for i, state := range d.Mouse {
		c.shared[firstMouse+control(i)].setState(state)
	}
	if d.Cursor != c.cursor || c.shared[firstMouse].fresh {
		c.cursor, c.pointer = d.Cursor, d.Cursor
	}
	c.feedPads(d.Pads)
	c.feedTouches(d.Touches)
	for _, push := range d.Pushes {
		c.push(push)
	}
	if c.Capturing() {
		c.listen()
	}
	for i := range c.players {
		p := &c.players[i]
		for _, a := range c.actions {
			p.actions[indexOf(a.Bit)].sense(func(of control) *signal { return c.signal(p, of) }, c.pointer)
		}
	}
}

func (c *Controls) signal(p *player, of control) *signal {
	if of.onPad() {
		return &p.pad[of-firstPad]
	}
	return &c.shared[of]
}

func (c *Controls) push(push Push) {
	for i := range maxActions {
		if c.has(push.Player) && push.Actions.Has(1<<i) {
			sum := &c.players[push.Player].actions[i].push
			// A second finger on a button that is held is no press.
			sum.Strength, sum.Struck = max(sum.Strength, push.Strength), push.Struck && (sum.Struck || sum.Strength == 0)
		}
	}
}

func (c *Controls) has(player int) bool { return player >= 0 && player < len(c.players) }

// Take returns a player's input for the next tick, so call it once for each tick.
// Presses that came between two ticks are given out one to a tick, and up to 8 of
// each action wait. A player that there is not does nothing.
func (c *Controls) Take(player int) (in components.Input) {
	if !c.has(player) {
		return in
	}
	point(&in, c.pointer)
	var strengths [maxActions]float32
	for i := range strengths {
		strengths[i] = c.players[player].actions[i].take(1<<i, &in)
	}
	if !c.points || player != 0 {
		in.PointerX, in.PointerY = 0, 0
	}
	strongest := func(actions components.Actions) (most float32) {
		for ; actions != 0; actions &= actions - 1 {
			most = max(most, strengths[indexOf(actions)])
		}
		return most
	}
	for i, s := range c.sticks {
		in = in.WithStick(i, components.Vec{X: strongest(s.Right) - strongest(s.Left), Y: strongest(s.Down) - strongest(s.Up)})
	}
	return in
}

// System returns a system that takes every player's input into the resource
// [components.Inputs]. Add it before those that read that.
// In the ticks of a netplay session it does nothing, since the session fills that.
func (c *Controls) System(w *ecs.World) ecs.System {
	inputs := ecs.Resource[components.Inputs](w)
	return ecs.SystemFunc(func(ecs.Tick) {
		for r := range w.Resources() { // package netplay's, which a game that is offline need not link
			if session, ok := r.(interface{ Supplies(resource any) bool }); ok && session.Supplies(inputs) {
				return
			}
		}
		for player := range inputs {
			inputs[player] = c.Take(player)
		}
	})
}

// Discard forgets the taps that no tick has taken. Call it in the frames of a pause
// that stops the ticks, if what is pressed then is not meant for the game.
func (c *Controls) Discard() {
	for i := range c.players {
		for j := range maxActions {
			c.players[i].actions[j].discard()
		}
	}
}
