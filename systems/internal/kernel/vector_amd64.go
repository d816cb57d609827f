//go:build !purego

package kernel

import (
	"golang.org/x/sys/cpu"

	"github.com/respawn-ecs/respawn/components"
)

// Assembly cannot be preempted, so it gets a bounded share at a time.
const moveBlock = 1 << 16

// moveVectors returns how many elements it did.
func moveVectors(positions []components.Position, velocities []components.Velocity, dt float32) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	n := len(positions) &^ 15
	for i := 0; i < n; i += moveBlock {
		if block := positions[i:min(i+moveBlock, n)]; moveAVX2(&block[0], &velocities[i], len(block), dt) {
			makeCanonical(block)
		}
	}
	return n
}

// ageVectors goes on from done, a multiple of ageGroup, as far as it can. It returns
// the range that the portable form must do next.
func (a *Ageing) ageVectors(lifetimes []components.Lifetime, done int, expired *Expired) (from, to int) {
	whole := len(lifetimes) &^ (ageGroup - 1)
	if done == whole || !cpu.X86.HasAVX2 {
		return done, len(lifetimes)
	}
	from = ageAVX2(&lifetimes[0], done, whole, a.dt, a.Limit, a.long, expired)
	return from, min(from+ageGroup, len(lifetimes))
}

// n is a positive multiple of 16.
//
//go:noescape
func moveAVX2(positions *components.Position, velocities *components.Velocity, n int, dt float32) (anyNaN bool)

// It stops before a group that may have a long lifetime, and returns where. from is below to.
//
//go:noescape
func ageAVX2(lifetimes *components.Lifetime, from, to int, dt, limit, long float32, expired *Expired) (end int)
