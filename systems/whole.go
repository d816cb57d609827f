package systems

import "math"

// snapToWhole returns the whole number that a ratio of two times stands for, or
// else the ratio. A sixtieth of a second is exact neither as a float32 nor as
// the nanoseconds of a schedule's step.
func snapToWhole(ratio float64) float64 {
	if whole := math.Round(ratio); math.Abs(ratio-whole) <= 1e-5*whole {
		return whole
	}
	return ratio
}
