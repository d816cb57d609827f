// Package systems holds the stock systems, which act on package components. Add
// those that a game needs to its schedule; this order suits most:
//
//	[Emitters], [Movement], [Follow], [Bounds], [Collisions], [Touches], [Solids],
//	[Animation], [Lifecycle], [CameraFollow]
//
// All of their state is in the world, so snapshots and saves include it. None
// allocates, except to pass its own high-water mark, and all give the same bits
// on every platform. This package draws nothing and links no Ebitengine; see
// package render for that.
package systems
