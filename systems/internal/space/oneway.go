package space

// Steepest is the cosine of the steepest slope that counts as a top, a little over 50 degrees.
const Steepest = 0.64

// FromAbove reports whether a normal is that of the top of a shape.
func FromAbove(normal Vec) bool { return normal.Y < -Steepest }

// rounding returns how far s may be from its place, if that went through a float32.
func (s Shape) rounding() float64 {
	far := s.At.Abs().Add(s.Reach())
	return float64(greater(far.X, far.Y) * 0x1p-22)
}

// Lands reports whether a one-way shape stops s, which met it in this way along a path.
func (m Meeting) Lands(s Shape, path Vec) bool {
	return m.Normal.Dot(path) < 0 && FromAbove(m.Normal) && m.Depth <= s.rounding()
}

// InJoin reports whether s, which has come down on a one-way polygon, is only at
// the join of that and another, which it is still passing through.
func (s Shape) InJoin(met, other Shape) bool {
	if met.Hull == nil || other.Hull == nil {
		return false
	}
	_, gap := s.Separation(other)
	_, apart := met.Separation(other)
	return gap < -s.rounding() && apart <= s.rounding()
}

// lands is Meeting.Lands for a piece of a one-way cell.
func (w *Walls) lands(m Meeting, s Shape, path Vec, met Shape) (lands bool) {
	if lands = m.Lands(s, path); lands && met.Hull != nil {
		s.At = s.At.Add(path.Scale(m.Fraction))
		w.eachPiece(s.Bounds(), func(_ spot, other Shape, oneWay bool) { lands = lands && (!oneWay || !s.InJoin(met, other)) })
	}
	return lands
}
