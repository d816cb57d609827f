// Package ecs is an entity-component-system whose entities are pooled. A pool
// that is fully warmed never allocates to spawn or despawn.
//
// By task:
//
//   - Start: [NewWorld], [NewPool], [Prefab], [Value].
//   - Spawn: [Pool.Spawn], [NewSpawner2], [Spawner2.SpawnBatch], [World.Spawn].
//   - Loop over entities: [NewQuery2], [Query2.All], [Query2.Chunks].
//   - Reach one entity: [NewAccessor]. Keep one value for the world: [Resource].
//   - Run systems: [NewSchedule]. Pass messages between them: [EventsOf].
//   - Parents and children: [World.SetParent].
//   - Roll back: [World.Snapshot]. Keep on disk: [World.Save], [Register].
//   - Run code written for Arche: [World.Arche].
//
// # Inside a loop
//
// A loop is a query's All or Chunks, Children, or a hook. The same calls work
// inside one as outside, and take effect at once, except that queries see new
// entities and changed component sets only after the outermost loop ends. What
// a loop has handed out stays valid until it ends.
//
// # The way of a spawn
//
// Entities with the same components share a table (table.go), whose columns
// are one Arche archetype (arche.go). Its live rows come first and its parked
// rows follow. A spawn (spawn.go) asks its pool's budget (pool.go), takes an ID
// from the world's slots and the first parked row, and writes the values
// (column.go). A despawn (despawn.go) moves the last live row into the hole.
// While a loop runs no row of a table moves: spawns go to its stage and
// despawns leave holes, until the loop's end settles both (loop.go).
package ecs

//go:generate go run ./internal/gen
