//go:build !purego

package kernel

import (
	"golang.org/x/sys/cpu"

	"github.com/respawn-ecs/respawn/components"
)

// Assembly cannot be preempted, so it gets a bounded share at a time.
const moveBlock = 1 << 16

// moveVectors and ageVectors return how many elements they did.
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

func ageVectors(lifetimes []components.Lifetime, dt, limit float32, expired *Expired) int {
	n := len(lifetimes) &^ 15
	if n == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	ageAVX2(&lifetimes[0], n, dt, limit, expired)
	return n
}

// For both, n is a positive multiple of 16.

//go:noescape
func moveAVX2(positions *components.Position, velocities *components.Velocity, n int, dt float32) (anyNaN bool)

//go:noescape
func ageAVX2(lifetimes *components.Lifetime, n int, dt, limit float32, expired *Expired)
