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

// Age takes dt from each lifetime, and marks those that are then not above limit.
// It marks a NaN too, so the bits of that do not last.
func Age(lifetimes []components.Lifetime, dt, limit float32, expired *Expired) {
	clear(expired[:(len(lifetimes)+63)/64])
	agePortable(lifetimes, ageVectors(lifetimes, dt, limit, expired), dt, limit, expired)
}

func movePortable(positions []components.Position, velocities []components.Velocity, dt float32) {
	velocities = velocities[:len(positions)]
	var sum float32 // NaN if any position is, which costs less than testing each
	step := func(p *components.Position, v *components.Velocity) float32 {
		// The conversions forbid a fused multiply-add, which rounds differently.
		x, y := p.X+float32(v.X*dt), p.Y+float32(v.Y*dt)
		p.X, p.Y = x, y
		return x + y
	}
	i := 0
	for ; i < len(positions)-3; i += 4 {
		p, v := (*[4]components.Position)(positions[i:]), (*[4]components.Velocity)(velocities[i:])
		sum += (step(&p[0], &v[0]) + step(&p[1], &v[1])) + (step(&p[2], &v[2]) + step(&p[3], &v[3]))
	}
	for ; i < len(positions); i++ {
		sum += step(&positions[i], &velocities[i])
	}
	if sum != sum {
		makeCanonical(positions)
	}
}

func makeCanonical(positions []components.Position) {
	for i, p := range positions {
		positions[i] = components.Position{X: Canonical(p.X), Y: Canonical(p.Y)}
	}
}

func agePortable(lifetimes []components.Lifetime, from int, dt, limit float32, expired *Expired) {
	for i := uint(from); i < uint(len(lifetimes)); i++ {
		left := lifetimes[i].Remaining - dt
		lifetimes[i].Remaining = left
		if !(left > limit) {
			expired[i/64] |= 1 << (i % 64)
		}
	}
}
