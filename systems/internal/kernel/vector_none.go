//go:build !amd64 || purego

package kernel

import "github.com/respawn-ecs/respawn/components"

func moveVectors([]components.Position, []components.Velocity, float32) int { return 0 }

func (*Ageing) ageVectors(lifetimes []components.Lifetime, done int, _ *Expired) (from, to int) {
	return done, len(lifetimes)
}
