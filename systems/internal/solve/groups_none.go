//go:build !amd64 || purego

package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

const vectors = false

func pushGroups([]pair, []space.Vec) (done int, pushed bool) { return 0, false }

func exchangeGroups([]pair, []space.Vec) (done int) { return 0 }
