// Package systems holds the stock systems: ready-made game logic, which acts on
// the entities that have the types of package components. Make each with its New
// function, and add it to an [ecs.Schedule].
//
// By task, in an order that suits most schedules:
//
//   - Fire bullets or particles: [Emitters].
//   - Move things by their velocity: [Movement].
//   - Keep a child, such as a turret, on its parent: [Follow].
//   - Despawn, wrap or bounce what leaves a region: [Bounds].
//   - Find what overlaps: [Collisions], which sends a [Contact] for each pair.
//     Cast a ray or search an area: [Collisions.Cast], [Collisions.AppendAround].
//   - Hear when a contact begins and ends: [Touches].
//   - Fall, stand, push and stop at walls: [Solids].
//   - Step through a sprite's frames, or play a clip: [Animation], [AnimationEnded].
//   - Despawn after a time: [Lifecycle].
//   - Keep the camera on the players, ease it and shake it: [CameraFollow].
//
// All of their state is in the world, so snapshots and saves include it. One
// allocates only when it has more to handle than ever before, and all give the
// same bits on every platform.
//
// This package links no Ebitengine. Under it, package render draws, package
// sound plays clips, package tiled loads levels, and package sheets sprite sheets.
package systems
