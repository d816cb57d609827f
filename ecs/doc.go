// Package ecs is an entity-component-system whose entities are pooled. A pool
// that is fully warmed never allocates to spawn or despawn.
//
// By task:
//
//   - Start: [NewWorld], [NewPool], [Prefab], [Value].
//   - Change what a pool spawns: [Pool.SetPrefab], [World.CheckPools].
//   - Spawn: [Pool.Spawn], [NewSpawner2], [Spawner2.SpawnBatch], [World.Spawn].
//   - Loop over entities: [NewQuery2], [Query2.All], [Query2.Chunks].
//   - Add and remove without moving rows: [Spare]. Change many at once:
//     [Accessor.SetAll], [Accessor.RemoveAll], [World.DespawnAll].
//   - Reach one entity: [NewAccessor]. Keep one value for the world: [Resource].
//   - Run systems: [NewSchedule]. Pass messages between them: [EventsOf].
//   - Parents and children: [World.SetParent].
//   - Other links between entities: [RelationOf].
//   - Find what has changed: [NewWatcher].
//   - Switch an entity off: [World.SetEnabled]. Pause a system: [When].
//   - Work without knowing the types: [World.Components], [ValueOf], [World.Clone].
//   - Roll back: [World.Snapshot]. Keep on disk: [World.Save], [Register].
//   - Keep peers in step: [World.Checksum], [Local].
//   - Tell errors apart: [ErrLimit] and its neighbours.
//   - Run code written for Arche: [World.Arche].
//
// # Inside a loop
//
// A loop is a query's All or Chunks, a list such as Children, or a hook. The same calls work
// inside one as outside, and take effect at once, except that queries see new
// entities and changed component sets only after the outermost loop ends. What
// a loop has handed out stays valid until it ends.
//
// # The way of a spawn
//
// Entities with the same components share a table, in which each has a row.
// The live rows come first, and the rest are parked: ready for reuse. A spawn
// (spawn.go) asks its pool's budget (budget.go), takes an ID and the first parked
// row, and writes the values. A despawn (despawn.go) moves the last live row into
// the gap. While a loop runs no row that it can see moves: a despawn leaves a
// hole and a new row is unseen, until the loop's end settles both (loop.go).
// The tables themselves are in internal/table.
package ecs

//go:generate go run ./internal/gen
