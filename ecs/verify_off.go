//go:build !respawn_debug

package ecs

const debug = false
