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
// It may not know of budgets, hooks, the hierarchy or files, nor that Arche is
// behind [Memory]. A pool is a number here.
package table
