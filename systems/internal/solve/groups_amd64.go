//go:build !purego

package solve

import (
	"golang.org/x/sys/cpu"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// vectors is whether the processor can take a group of pairs at once.
var vectors = cpu.X86.HasAVX2

// Assembly cannot be preempted, so it gets a bounded share at a time.
const mostPairs = 1 << 14

// pushGroups is pushEach, up to the first pair that is not grouped, or the first
// group with two movers at one place. It returns how many pairs it did.
func pushGroups(pairs []pair, places []space.Vec) (done int, pushed bool) {
	if !vectors || !pairs[0].grouped {
		return 0, false
	}
	return pushAVX2(&pairs[0], min(len(pairs), mostPairs), &places[0])
}

// exchangeGroups is exchangeEach, up to the first pair that is not grouped.
func exchangeGroups(pairs []pair, velocities []space.Vec) (done int) {
	if !vectors || !pairs[0].grouped {
		return 0
	}
	return exchangeAVX2(&pairs[0], min(len(pairs), mostPairs), &velocities[0])
}

//go:noescape
func pushAVX2(pairs *pair, n int, places *space.Vec) (done int, pushed bool)

//go:noescape
func exchangeAVX2(pairs *pair, n int, velocities *space.Vec) (done int)
