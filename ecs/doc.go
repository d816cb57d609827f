// Package ecs is an entity-component-system whose entities are pooled.
//
// An entity is one thing in a game, such as a bullet. Its data are components,
// which are values of your own Go types, and a [World] holds them all. A system
// is code that runs once in each tick, or step of the game. It usually loops over
// a query, which finds the entities that have certain components. A [Pool] makes
// entities as copies of a [Prefab] and reuses their memory, so one that has made
// room for all of them never allocates to spawn or despawn. The manual in the
// module's docs folder begins with these ideas, in ideas.md.
//
// # A first game
//
//   - Make a world and a pool: [NewWorld], [NewPool], [Prefab], [Value].
//   - Create entities: [Pool.Spawn], [NewSpawner2], [World.Spawn]. Destroy one:
//     [World.Despawn].
//   - Loop over entities: [NewQuery2], [Query2.All], [With], [Without].
//   - Read, add or remove one entity's component: [NewAccessor].
//   - Keep one value for the whole world, such as the score: [Resource].
//   - Run systems: [NewSchedule]. Pause one: [When].
//   - Pass messages between systems: [EventsOf].
//
// # A larger game
//
//   - Add and remove status effects without allocating: [Spare].
//   - Run code when something happens: [Pool.OnSpawn], [Accessor.OnAdd].
//   - Make parts that die with their parent: [World.SetParent]. Link entities in
//     other ways: [RelationOf].
//   - Find what has changed: [NewWatcher].
//   - Hide an entity from queries: [World.SetEnabled], [World.SetTreeEnabled].
//   - Work on many at once: [Query2.Chunks], [Query2.ParallelChunks],
//     [Spawner2.SpawnBatch], [Accessor.SetAll], [World.DespawnAll].
//   - Run systems at the same time: [Schedule.AddParallel], [ReadOnly], [WithWorkers].
//   - Change several components in one move: [NewEdit]. Order a loop: [Accessor.Sort].
//   - Save and load: [World.SaveFile], [World.LoadFile], [Register].
//   - Go back in time: [World.Snapshot], [World.Restore]. Keep two machines in
//     step: [World.Checksum], [Local].
//
// # Tools
//
//   - Define pools in a file: package prefabs. Look inside a running world:
//     package inspect. Test for allocations and determinism: package ecstest.
//   - Change what a pool spawns: [Pool.SetPrefab], [World.CheckPools].
//   - Work without knowing the types: [World.Components], [ValueOf], [World.Clone],
//     [World.Archetypes].
//   - Tell errors apart: [ErrLimit] and the others that are declared with it.
//   - Run code written for Arche: [World.Arche].
//
// # Inside a loop
//
// A loop is a query's All or Chunks, a list such as Children, or a hook, which is
// a function given to a method such as OnSpawn. The same calls work inside one as
// outside, and take effect at once, except that queries see new entities and
// changed component sets only after the outermost loop ends. What a loop has
// handed out stays valid until it ends.
//
// With iter.Pull, loops may begin and end in any order, and the outermost is the
// last to end. Stop such a loop before the system or [World.Guard] that began it
// returns.
//
// # The way of a spawn
//
// Entities with the same components share a table, in which each has a row.
// The live rows come first, and the rest are parked: ready for reuse. A spawn
// (spawn.go) asks its pool's budget (pool_budget.go), takes an ID (entity.go) and
// the first parked row, and writes the values. A despawn (despawn.go) moves the last
// live row into the gap, after any children and hooks (despawn_steps.go).
// While a loop runs no row that it can see moves: a despawn leaves a
// hole and a new row is unseen, until the loop's end settles both (loop.go).
// The tables themselves are in internal/table.
package ecs

//go:generate go run ./internal/gen
