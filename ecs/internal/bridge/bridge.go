// Package bridge lets package ecstest see state that package ecs does not export.
// It may not know either of them.
package bridge

// Unsummed returns, by name, a digest of each part of an *ecs.World that its
// checksum leaves out, but that a rollback brings back. Package ecs sets it.
var Unsummed func(world any) map[string]uint64

// Debug is set under the tag respawn_debug, whose checks allocate. Package ecs sets it.
var Debug bool

// Audit makes an *ecs.Schedule call report with the parts of the checksum that a parallel
// system changes without having asked to write them. A nil report ends that. Package ecs sets it.
var Audit func(schedule any, report func(system string, parts []string))
