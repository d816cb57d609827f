package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// farShare is the share of its least reach past which a path or a push is far.
const farShare = 0.5

// Enlarge makes the body of a mover cover all that a short push may bring it to, from
// anywhere that its centre has been in an area. Pairs of such bodies are those near each other.
func Enlarge(b *space.Body, been space.Box) {
	if been.Min != been.Max {
		middle, half := been.Min.Add(been.Max).Scale(0.5), been.Max.Sub(been.Min).Scale(0.5)
		b.X, b.Y = float32(rounded(middle.X)), float32(rounded(middle.Y))
		extra := float32(rounded(float64(margin*(float64(min(b.HalfWidth, b.HalfHeight))+float64(b.Radius))) + Tolerance(b) + float64(half.Length()*0x1p-20)))
		if length := half.Length(); b.HalfWidth+b.HalfHeight == 0 && length <= float64(2*b.Radius) { // circles are paired fastest
			b.Radius += float32(length)
		} else {
			b.HalfWidth, b.HalfHeight = float32(rounded(float64(b.HalfWidth)+half.X)), float32(rounded(float64(b.HalfHeight)+half.Y))
		}
		b.Radius += extra
	} else {
		extra := float32(margin * (min(b.HalfWidth, b.HalfHeight) + b.Radius))
		// The test spares most bodies the sum, and keeps equal ones equal.
		if far := math.Abs(float64(b.X)) + math.Abs(float64(b.Y)) + float64(b.HalfWidth) + float64(b.HalfHeight) + 1; far > float64(extra)*0x1p17 {
			extra += float32(Tolerance(b))
		}
		b.Radius += extra
	}
	b.DX, b.DY, b.Swept, b.OneWay, b.Hull = 0, 0, false, false, nil
}

// Been returns the area that Enlarge needs for a body with a straight path.
func Been(b *space.Body) space.Box {
	at := space.Vec{X: float64(b.X), Y: float64(b.Y)}
	if b.Swept || Fast(b) {
		return space.Box{Min: at, Max: at}.Along(space.Vec{X: -float64(b.DX), Y: -float64(b.DY)})
	}
	return space.Box{Min: at, Max: at}
}

// ShareNear tells the step which bodies are near each other, by their labels, so that it
// need not look. movers has 1 + the index of each body's mover, or 0. The step looks all
// the same if a mover's path does not end where Expect said.
func (s *Step) ShareNear(near []space.Pair, movers []int32) {
	found, n := space.WithRoom(s.found[:0], len(near))[:len(near)], 0
	for _, p := range near {
		a, b := movers[p.A], movers[p.B]
		found[n] = space.Pair{A: a - 1, B: b - 1}
		n += space.Bit(a != 0) & space.Bit(b != 0)
	}
	s.found, s.nearKnown = found[:n], true
}

// Expect tells a mover where its body was when the pairs for ShareNear were found.
func (m *Mover) Expect(x, y float32) { m.expected = [2]float32{x, y} }

func (m *Mover) asExpected() bool {
	return math.Abs(m.At.X-float64(m.expected[0]))+math.Abs(m.At.Y-float64(m.expected[1])) <= 4*m.slack
}

// findNear lists the pairs of movers that are near each other, where they are or on their ways there.
func (s *Step) findNear() {
	s.bodies = space.WithRoom(s.bodies[:0], len(s.Movers))[:len(s.Movers)]
	s.Crew.Each(s, len(s.Movers), (*Step).enlarge)
	s.index.Build(s.bodies)
	s.found = s.index.AppendPairs(s.found[:0])
}

func (s *Step) enlarge(from, to int) {
	for i := from; i < to; i++ {
		m, b := &s.Movers[i], &s.bodies[i]
		*b = space.Body{X: float32(rounded(m.At.X)), Y: float32(rounded(m.At.Y)), HalfWidth: float32(m.Half.X), HalfHeight: float32(m.Half.Y), Radius: float32(m.Radius), Layer: m.layer, Mask: m.mask}
		m.noteListed()
		Enlarge(b, m.listed)
	}
}

// noteListed notes the area for which m's pairs are known, and reports whether it is fast.
func (m *Mover) noteListed() (fast bool) {
	if m.listed, fast = (space.Box{Min: m.At, Max: m.At}), m.far(m.Path()); fast {
		m.listed = m.listed.With(m.start)
	}
	return fast
}

// strayed reports whether m may be deep in a mover that it is not paired with, given the least reach of any.
func (m *Mover) strayed(thinnest float64) bool {
	return !m.listed.Within(space.Box{Min: m.At, Max: m.At}, float64(margin*m.thinnest())+float64(loose/2*thinnest))
}

// thinnest returns half of m's least width.
func (m *Mover) thinnest() float64 {
	if m.Hull != nil {
		return m.Hull.Thinnest()
	}
	return min(m.Half.X, m.Half.Y) + m.Radius
}

func (m *Mover) far(way space.Vec) bool {
	far := float64(farShare * m.thinnest())
	return way.Dot(way) > float64(far*far)
}

// Among at least manyMovers, up to fewStrays are sooner compared with all the others than all are indexed again.
const manyMovers, fewStrays = 256, 24

// pairStrays adds the pairs of the movers that have strayed. Some may then be listed twice.
func (s *Step) pairStrays() {
	tracks, strays := s.tracks, 0
	for i := range tracks {
		strays += space.Bit(tracks[i].strayed)
	}
	most := len(s.found) + len(tracks)/16
	if strays > fewStrays || len(tracks) < manyMovers {
		s.findNear()
		return
	}
	for i := range tracks {
		if !tracks[i].strayed {
			continue
		}
		m := &s.Movers[i]
		m.noteListed()
		tracks[i].cover = m.cover()
		x, y, cover := tracks[i].x, tracks[i].y, tracks[i].cover
		for j := range tracks {
			t := &tracks[j]
			if dx, reach := t.x-x, t.cover+cover; float32(dx*dx) > float32(reach*reach) || t.y-y > reach || y-t.y > reach || i == j || !m.matches(s.Movers[j].layer, s.Movers[j].mask) {
				continue
			}
			if len(s.found) == most {
				s.findNear()
				return
			}
			s.found = append(s.found, space.Pair{A: int32(i), B: int32(j)})
		}
	}
}

// cover is as for a track, with some to spare.
func (m *Mover) cover() float32 {
	low, high := m.At.Sub(m.listed.Min).Abs(), m.listed.Max.Sub(m.At).Abs()
	reach := larger(m.Half.X, m.Half.Y) + m.Radius
	return float32(rounded(larger(low.X, high.X) + larger(low.Y, high.Y) + float64((1+2*margin)*reach) + float64(8*m.slack)))
}
