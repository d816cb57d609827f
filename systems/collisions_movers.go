package systems

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// A mover is a solid that gives way, in a world that has a Solids. Its body is where
// its path really led, and this file works out what it met on the way.

// detour is where Movement had put a body whose path led somewhere else.
type detour struct {
	Body int32
	At   components.Position
	Path components.Vec
}

// hit is a solve.Hit as state. A is the mover, and B is as in a pair.
type hit struct {
	A, B       int32
	At, Normal components.Vec
	Fraction   float32
}

// firstHit returns where the hits of a body begin, or would.
func (u *lastUpdate) firstHit(body int32) int {
	first, _ := slices.BinarySearchFunc(u.Hits, body, func(h hit, body int32) int { return cmp.Compare(h.A, body) })
	return first
}

// hitsOf returns the hits of a body, in order.
func (u *lastUpdate) hitsOf(body int32) []hit {
	if !u.Movers || !u.spots[body].hit {
		return nil
	}
	first := u.firstHit(body)
	end := first
	for end < len(u.Hits) && u.Hits[end].A == body {
		end++
	}
	return u.Hits[first:end]
}

func (u *lastUpdate) hitOf(body, other int32) *hit {
	hits := u.hitsOf(body)
	if i := slices.IndexFunc(hits, func(h hit) bool { return h.B == other }); i >= 0 {
		return &hits[i]
	}
	return nil
}

// meet returns where a pair first touches, if it does.
func (u *lastUpdate) meet(p space.Pair) (space.Meeting, bool) {
	a := &u.Bodies[p.A]
	switch {
	case !a.Mover && p.B < 0:
		return u.grids[-1-p.B].Meet(a)
	case !a.Mover && !u.Bodies[p.B].Mover:
		return a.Meet(&u.Bodies[p.B])
	case p.B >= 0 && (!a.Mover || u.hitOf(p.B, p.A) != nil || !a.Swept && u.Bodies[p.B].Swept && u.Bodies[p.B].Mover):
		m, met := u.moverMeets(p.B, p.A)
		m.Normal = m.Normal.Scale(-1)
		return m, met
	}
	return u.moverMeets(p.A, p.B)
}

// moverMeets follows a mover from hit to hit, if its path counts.
func (u *lastUpdate) moverMeets(mover, other int32) (space.Meeting, bool) {
	if h := u.hitOf(mover, other); h != nil {
		return space.Meeting{Fraction: float64(h.Fraction), Normal: wide(h.Normal)}, true
	}
	a, b := u.asTested(mover, other)
	if a.Swept {
		end, from, began := components.Vec{X: a.X, Y: a.Y}, components.Vec{X: a.X - a.DX, Y: a.Y - a.DY}, float32(0)
		hits := u.hitsOf(mover)
		for i := 0; len(hits) > 0 && i <= len(hits); i++ {
			to, ended := end, float32(1)
			if i < len(hits) {
				to, ended = hits[i].At, hits[i].Fraction
			}
			leg, during := a, b
			leg.X, leg.Y, leg.DX, leg.DY = to.X, to.Y, to.X-from.X, to.Y-from.Y
			if b.Swept {
				during.X, during.Y = b.X-float32(b.DX*(1-ended)), b.Y-float32(b.DY*(1-ended))
				during.DX, during.DY = float32(b.DX*(ended-began)), float32(b.DY*(ended-began))
			}
			if m, met := u.touch(&leg, &during, other); met || i == len(hits) {
				m.Fraction = float64(began) + float64(m.Fraction*float64(ended-began))
				return m, met
			}
			from, began = to, ended
		}
	}
	return u.touch(&a, &b, other)
}

// asTested returns a mover and another body as they are tested against each other. Two
// movers follow their paths if either is fast.
func (u *lastUpdate) asTested(mover, other int32) (a, b space.Body) {
	if a = u.Bodies[mover]; other >= 0 {
		b = u.Bodies[other]
	}
	if b.Mover {
		swept := a.Swept || b.Swept || solve.Fast(&a) || solve.Fast(&b)
		a.Swept, b.Swept = swept, swept
	} else if b.Solid && a.Swept { // a rider does not sweep through its lift
		b.Swept = true
	}
	return a, b
}

// touch tests a mover against a body, or against walls if other is negative.
func (u *lastUpdate) touch(a, b *space.Body, other int32) (m space.Meeting, met bool) {
	if other >= 0 && !b.Solid {
		return a.Meet(b)
	}
	wider, tolerance := *a, solve.Tolerance(a)
	if b.Mover {
		tolerance += solve.Tolerance(b)
	}
	if wider.Radius += float32(tolerance); other < 0 {
		m, met = u.grids[-1-other].Meet(&wider)
	} else {
		m, met = wider.Meet(b)
	}
	m.Depth = max(0, m.Depth-(float64(wider.Radius)-float64(a.Radius)))
	return m, met
}

// held is how far back a mover would be, if the mover in its way did not yield.
type held struct {
	back           components.Vec
	by             int32
	asked, through bool
}

// dropUnreached drops the contacts that a mover has only by reaching into or past
// another. If that one does yield, it makes them in the next tick.
func (u *lastUpdate) dropUnreached() {
	bodies, asked := u.Bodies, false
	u.held = space.WithRoom(u.held[:0], len(bodies))[:len(bodies)]
	clear(u.held)
	anyOther := false
	for i := range bodies {
		b := &bodies[i]
		if path := wide(components.Vec{X: b.DX, Y: b.DY}); b.Mover && path.Dot(path) > float64(u.thinnest*u.thinnest) {
			u.held[i].asked, asked = true, true
		}
		anyOther = anyOther || !b.Solid && !b.Swept
	}
	for i := 0; anyOther && i < len(u.pairs); i++ {
		if p := u.pairs[i]; p.B >= 0 && bodies[p.A].Solid != bodies[p.B].Solid {
			u.held[p.A].asked, u.held[p.B].asked, asked = true, true, true
		}
	}
	if !asked {
		return
	}
	for _, p := range u.pairs {
		if p.B >= 0 && (u.held[p.A].asked || u.held[p.B].asked) {
			u.hold(p.A, p.B)
			u.hold(p.B, p.A)
		}
	}
	u.pairs = slices.DeleteFunc(u.pairs, func(p space.Pair) bool {
		return u.held[p.A].asked && !u.reaches(p.A, p.B) || p.B >= 0 && u.held[p.B].asked && !u.reaches(p.B, p.A)
	})
}

func (u *lastUpdate) hold(mover, by int32) {
	a, b, h := u.Bodies[mover], u.Bodies[by], &u.held[mover]
	if !h.asked || !a.Mover || !b.Mover || a.OneWay || b.OneWay {
		return
	}
	a.Swept, b.Swept = true, true
	from, path := a.Start()
	other, otherPath := b.Start()
	// Shrunk, it is not held by the corner of the next in a row that it slides along.
	m, met := from.Shrunk(min(solve.Tolerance(&a), thickness(&a)/2)).Sweep(path.Sub(otherPath), other)
	depth := min(-path.Dot(m.Normal), float64(otherPath.Sub(path).Dot(m.Normal)*(1-m.Fraction)))
	if met && depth > wide(h.back).Length() {
		h.back, h.by, h.through = narrow(m.Normal.Scale(depth)), by, depth > thickness(&b)
	}
}

func (u *lastUpdate) reaches(mover, other int32) bool {
	h := &u.held[mover]
	if h.back == (components.Vec{}) || h.by == other {
		return true
	}
	a, b := u.asTested(mover, other)
	if solid := other < 0 || b.Solid; solid && !h.through || !solid && b.Swept {
		return true
	}
	a.X, a.Y, a.DX, a.DY = a.X+h.back.X, a.Y+h.back.Y, a.DX+h.back.X, a.DY+h.back.Y
	_, met := u.touch(&a, &b, other)
	return met
}
