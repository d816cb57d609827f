// Package core holds the parts that object pools, entities and voices are built
// from. Games do not need it, and it may change in any release: it is public only
// because packages in several folders of the module share it. Its types trust
// their caller to use them correctly.
//
//   - [Slots] issues each [Handle], and knows which have gone stale.
//   - [Budget] counts the live and the idle, and applies their limits.
//   - [List] keeps slots in an order.
//   - [ReplaceFile] writes a file whole or not at all.
package core
