package space

// Steepest is the cosine of the steepest slope that counts as a top, a little over 50 degrees.
const Steepest = 0.64

// FromAbove reports whether a normal is that of the top of a shape.
func FromAbove(normal Vec) bool { return normal.Y < -Steepest }

// onTop reports whether s met the top of a shape, and was not in it by more than the rounding of a float32.
func (m Meeting) onTop(s Shape) bool {
	far := s.At.Abs().Add(s.Reach())
	return FromAbove(m.Normal) && m.Depth <= float64(greater(far.X, far.Y)*0x1p-22)
}

// Lands reports whether a one-way shape stops s, which met it in this way along a path.
func (m Meeting) Lands(s Shape, path Vec) bool { return m.Normal.Dot(path) < 0 && m.onTop(s) }
