// Package bridge lets packages ecstest, inspect and netplay see state that package ecs does not export.
// It may not know any of them.
package bridge

// Unsummed returns, by name, a digest of each part of an *ecs.World that its
// checksum leaves out, but that a rollback brings back. Package ecs sets it.
var Unsummed func(world any) map[string]uint64

// Debug is set under the tag respawn_debug, whose checks allocate. Package ecs sets it.
var Debug bool

// Audit makes an *ecs.Schedule call report with the parts of the checksum that a parallel
// system changes without having asked to write them. A nil report ends that. Package ecs sets it.
var Audit func(schedule any, report func(system string, parts []string))

// EachPart calls sum with the pieces of an *ecs.World's checksum, which are summed, and then with
// digests of the order of its entities and of its free IDs. It allocates no more than the checksum.
var EachPart func(world any, sum func(name string, piece uint64, summed bool))

// SumPools returns a digest of what peers' pools must have alike: names, prefabs, spares, Max and Overflow.
var SumPools func(world any) uint64

// ReserveSnapshot gives an *ecs.Snapshot of a world room for all the entities and events that the world has room for.
var ReserveSnapshot func(world, snapshot any)

// OwnWords calls found with each four bytes of the values marked layout.Own, in the resources of an
// *ecs.World after the first few and in their fields. It returns how many resources there are.
var OwnWords func(world any, after int, found func(*uint32)) int

// GuardTicks has an *ecs.Schedule run each tick through guard, unless it is inside another. A nil guard ends that.
var GuardTicks func(schedule any, guard func(tick func()))
