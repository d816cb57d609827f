// Package prefabs makes pools from a TOML file that a designer can edit, and reads
// it again while the game runs:
//
//	[enemy]
//	warm = 500
//	max = 500
//	overflow = "evict-oldest"   # or "reject", "grow"
//	spare = ["Burn"]
//	[enemy.components]
//	Position = {}
//	Health = { Points = 10, Armour = 1 }
//	Sprite = { Image = "bat", Tint = "#ffc0c0" }
//
//	[boss]
//	extends = "enemy"           # budgets, spares and components, field by field
//	warm = 1
//	[boss.components]
//	Health = { Points = 900 }
//	Emitter = { Pool = "enemy", Interval = "2s" }
//
// Make the types known with [components.Register] and [ecs.Register]. Then [Read]
// the file, or [Watch] it, and find each pool with [ecs.World.PoolNamed].
//
// Names match in any letter case. Images, pools, colours, durations and the stock
// enumerations are written as text, and so is any type with an UnmarshalText method.
// The page docs/prefabs.md has the whole format.
package prefabs
