package components

import (
	"math"
	"math/bits"
)

// Everything here is built from float64 operations that IEEE 754 defines to the
// bit, and each product is converted, which forbids a fused multiply-add. Replays
// depend on the results, so a test pins them.

// Sincos returns the sine and cosine of an angle, to within one unit in the last
// place. Unlike package math, it gives the same bits on every platform. Both are
// NaN if the angle is not finite.
func Sincos(angle float32) (sin, cos float32) {
	// The angle is some quarter turns and a rest, which is within an eighth of a turn.
	var quarters uint64
	var rest float64
	raw := math.Float32bits(angle)
	switch size := raw &^ (1 << 31); {
	case size < math.Float32bits(tinyAngle):
		return angle, 1
	case size < math.Float32bits(hugeAngle):
		// This is float64(angle), which on amd64 would wait for the last call's result.
		quarters, rest = reduce(math.Float64frombits(uint64(raw>>31)<<63 | (uint64(size)<<29 + (1023-127)<<52)))
	case size <= math.Float32bits(math.MaxFloat32):
		quarters, rest = reduceHuge(raw)
	default:
		return nan, nan
	}
	// Taylor's series, in pairs of terms that the processor can work on side by side.
	r2 := float64(rest * rest)
	r4 := float64(r2 * r2)
	s := mulAdd(r4, mulAdd(r4, mulAdd(r2, -1.0/39916800, 1.0/362880), mulAdd(r2, -1.0/5040, 1.0/120)), mulAdd(r2, -1.0/6, 1))
	c := mulAdd(r4, mulAdd(r4, mulAdd(r2, -1.0/3628800, 1.0/40320), mulAdd(r2, -1.0/720, 1.0/24)), mulAdd(r2, -1.0/2, 1))

	// Each quarter turn swaps the two and negates one. Branches would be mispredicted.
	a, b, q := math.Float32bits(float32(s*rest)), math.Float32bits(float32(c)), uint32(quarters)
	swap := (a ^ b) & -(q & 1)
	return math.Float32frombits(a ^ swap ^ q>>1<<31), math.Float32frombits(b ^ swap ^ (q+1)>>1<<31)
}

func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// Below tinyAngle, the series' first terms are all that a float32 holds.
const tinyAngle, hugeAngle = 0x1p-12, 0x1p25

// reduce takes the nearest number of quarter turns off an angle below hugeAngle.
// Only the low bits of quarters are that number's.
func reduce(x float64) (quarters uint64, rest float64) {
	const (
		rounder = 3 << 51      // a sum with this has no bits for a fraction
		head    = 0x1.921fb5p0 // of π/2; so short that its products are exact
		tail    = math.Pi/2 - head
	)
	sum := mulAdd(x, 2/math.Pi, rounder)
	n := sum - rounder
	return math.Float64bits(sum), mulAdd(n, -tail, mulAdd(n, -head, x))
}

// twoOverPi is the first 256 bits of the fraction 2/π.
var twoOverPi = [...]uint64{0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561}

// reduceHuge is reduce for the bits of any other finite angle. That is a whole
// mantissa times 4 times 2^shift, so it is mantissa × 2^shift × 2/π turns, and
// the first shift bits of 2/π add only whole ones.
func reduceHuge(raw uint32) (quarters uint64, rest float64) {
	mantissa, shift := uint64(raw&(1<<23-1)|1<<23), raw>>23&0xff-(127+25)
	words, by := twoOverPi[shift/64:], shift%64
	carry, _ := bits.Mul64(mantissa, words[1]<<by|words[2]>>(64-by))
	turn := mantissa*(words[0]<<by|words[1]>>(64-by)) + carry // in 2^-64 of a turn
	if raw>>31 != 0 {
		turn = -turn
	}
	// 53 bits convert exactly.
	return (turn + 1<<61) >> 62, float64(float64(int64(turn<<2)>>11) * (math.Pi / (1 << 54)))
}

// Atan2 returns the angle of the point (x, y), from -π to π, to within one unit
// in the last place. It treats zeros, infinities and NaN as [math.Atan2] does,
// but gives the same bits on every platform.
func Atan2(y, x float32) float32 {
	if x != x || y != y {
		return nan
	}
	across, along := math.Abs(float64(y)), math.Abs(float64(x))
	const tanEighth = math.Sqrt2 - 1 // tan(π/8)
	var angle float64
	switch {
	case across == 0:
	case across == along:
		angle = math.Pi / 4
	case across <= along*tanEighth:
		angle = atan(across / along)
	case along <= across*tanEighth:
		angle = math.Pi/2 - atan(along/across)
	default:
		angle = math.Pi/4 + atan((across-along)/(across+along))
	}
	if math.Signbit(float64(x)) {
		angle = math.Pi - angle
	}
	return float32(math.Copysign(angle, float64(y)))
}

// atan sums Taylor's series, for a t within tan(π/8) of 0.
func atan(t float64) float64 {
	t2 := float64(t * t)
	t4 := float64(t2 * t2)
	t8 := float64(t4 * t4)
	low := mulAdd(t4, mulAdd(t2, -1.0/7, 1.0/5), mulAdd(t2, -1.0/3, 1))
	middle := mulAdd(t4, mulAdd(t2, -1.0/15, 1.0/13), mulAdd(t2, -1.0/11, 1.0/9))
	high := mulAdd(t4, 1.0/21, mulAdd(t2, -1.0/19, 1.0/17))
	return float64(t * mulAdd(t8, mulAdd(t8, high, middle), low))
}
