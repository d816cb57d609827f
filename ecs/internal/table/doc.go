// Package table stores each entity's components as one row of a table, and finds
// that row from the entity's handle.
//
// Entities with the same components share a [Table]. Its live rows come first,
// and the rest are parked: unused, and ready for the next entity. A [Store] is
// all the tables of a world, with the [Place] of every entity.
//
// While a loop is open, no row that a loop can see may move. So a row that is
// given up becomes a hole, a new row is unseen, and an add or remove is noted as
// an edit. [Store.Settle] tidies all three when the last loop ends.
//
// A table has rows for all that its pools reserve, plus its guests: entities that are
// away from their pool's table, or have no pool. So nothing can take a pool's idle rows.
//
// Once holes have used up the parked rows, a loop's spawns go to the table's stage. A
// warmed pool has a row there for each of its entities, so a loop can replace them all
// without allocating. Which of the two a row is in depends on capacities, so they count
// as one list.
//
// An entity has a mark, one bit, for each spare that it lacks, and another if it is
// disabled. Accessors read the copy in its slot, and queries the copy beside the rows.
// Inside a loop only the slot changes, so both obey the rules of loops with no move.
// A query hands out runs: rows side by side that all match.
//
// For each type, a table remembers the table that an add or remove leads to, as an edge.
// A [Change] has edges straight to its last table. Inside a loop or with observers it takes
// single steps, which give the same order: a row that passes through a table is its last.
//
// It may not know of budgets, hooks, the hierarchy or files, nor that Arche is
// behind [Memory]. A pool is a number here.
package table
