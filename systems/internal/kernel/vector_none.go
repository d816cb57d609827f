//go:build !amd64 || purego

package kernel

import "github.com/respawn-ecs/respawn/components"

func moveVectors([]components.Position, []components.Velocity, float32) int { return 0 }

func ageVectors([]components.Lifetime, float32, float32, *Expired) int { return 0 }
