// Package kernel holds the column scans that dominate a tick. Each has a
// portable form, and on amd64 an AVX2 form that gives the same bits; the tag
// purego leaves that out.
package kernel

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
)

var nan = math.Float32frombits(0x7fc00000)

// Canonical returns x, or if that is a NaN, the one that package components
// returns. The sign and payload of a NaN that arithmetic makes differ between
// processors, so a system passes through this whatever it stores that may be one.
func Canonical(x float32) float32 {
	if x != x {
		return nan
	}
	return x
}

// AgeBlock is the most lifetimes that one call of Age takes.
const AgeBlock = 4096

// Expired has a bit for each lifetime of a block, lowest bit first.
type Expired [AgeBlock / 64]uint64

// Move adds velocity times dt to each position.
func Move(positions []components.Position, velocities []components.Velocity, dt float32) {
	velocities = velocities[:len(positions)]
	done := moveVectors(positions, velocities, dt)
	movePortable(positions[done:], velocities[done:], dt)
}

// Ageing is one tick in the life of all lifetimes.
type Ageing struct {
	Clock
	// Limit is the most that an expired lifetime has left. It is half a tick, to
	// absorb the rounding of repeated subtraction.
	Limit float32
	dt    float32
	// A lifetime with more than long left goes by the Clock.
	long float32
}

// Subtracting n times is off by at most n²/2²⁵ ticks, which for this many is an eighth.
const shortTicks = 2048

// NewAgeing returns a tick of length dt. now is as for [NewClock].
func NewAgeing(now, dt float64) Ageing {
	return Ageing{NewClock(now, -dt), float32(dt / 2), float32(dt), float32(math.Abs(dt) * shortTicks)}
}

// ageGroup is how many lifetimes the vector form takes at once.
const ageGroup = 32

// Age takes the tick from each lifetime, and marks those that are then not above Limit.
// It marks a NaN too, so the bits of that do not last.
func (a *Ageing) Age(lifetimes []components.Lifetime, expired *Expired) {
	clear(expired[:(len(lifetimes)+63)/64])
	for done := 0; done < len(lifetimes); {
		from, to := a.ageVectors(lifetimes, done, expired)
		a.agePortable(lifetimes[:to], from, expired)
		done = to
	}
}

func movePortable(positions []components.Position, velocities []components.Velocity, dt float32) {
	step := func(p *components.Position, v *components.Velocity, sumX, sumY float32) (float32, float32) {
		// The conversions forbid a fused multiply-add, which rounds differently.
		x, y := p.X+float32(v.X*dt), p.Y+float32(v.Y*dt)
		p.X, p.Y = x, y
		return sumX + x, sumY + y
	}
	// A sum is NaN if any position is, which costs less than testing each. With four, none waits for another.
	var a, b, c, d float32
	p, v := positions, velocities
	// Slices that never become empty move on by a plain addition, and give each value a fixed offset.
	for ; len(p) > 4 && len(v) > 4; p, v = p[4:], v[4:] {
		a, b = step(&p[0], &v[0], a, b)
		c, d = step(&p[1], &v[1], c, d)
		a, b = step(&p[2], &v[2], a, b)
		c, d = step(&p[3], &v[3], c, d)
	}
	for i := range p {
		a, b = step(&p[i], &v[i], a, b)
	}
	if sum := a + b + c + d; sum != sum {
		makeCanonical(positions)
	}
}

func makeCanonical(positions []components.Position) {
	for i, p := range positions {
		positions[i] = components.Position{X: Canonical(p.X), Y: Canonical(p.Y)}
	}
}

func (a *Ageing) agePortable(lifetimes []components.Lifetime, from int, expired *Expired) {
	for from < len(lifetimes) {
		from = a.ageShort(lifetimes, from, expired)
		for ; from < len(lifetimes) && a.isLong(lifetimes[from].Remaining-a.dt); from++ {
			lifetimes[from].Remaining = a.Step(lifetimes[from].Remaining)
		}
	}
}

func (a *Ageing) isLong(left float32) bool { return left > a.long && left <= math.MaxFloat32 }

// ageShort stops at a long lifetime, and returns where. It makes no call, and tests
// the usual one just once: positive floats are in the order of their bits.
func (a *Ageing) ageShort(lifetimes []components.Lifetime, from int, expired *Expired) int {
	dt, first, span := a.dt, math.Float32bits(a.Limit)+1, uint32(0)
	if a.Limit > 0 {
		span = math.Float32bits(a.long) - math.Float32bits(a.Limit)
	}
	for i := uint(from); i < uint(len(lifetimes)); {
		for ; i+4 <= uint(len(lifetimes)); i += 4 {
			four := (*[4]components.Lifetime)(lifetimes[i:])
			p, q, r, s := four[0].Remaining-dt, four[1].Remaining-dt, four[2].Remaining-dt, four[3].Remaining-dt
			if math.Float32bits(p)-first >= span || math.Float32bits(q)-first >= span || math.Float32bits(r)-first >= span || math.Float32bits(s)-first >= span {
				break
			}
			four[0].Remaining, four[1].Remaining, four[2].Remaining, four[3].Remaining = p, q, r, s
		}
		for usual := true; usual && i < uint(len(lifetimes)); i++ {
			left := lifetimes[i].Remaining - dt
			if usual = math.Float32bits(left)-first < span; !(left > a.Limit) {
				expired[i/64] |= 1 << (i % 64)
			} else if a.isLong(left) {
				return int(i)
			}
			lifetimes[i].Remaining = left
		}
	}
	return len(lifetimes)
}
