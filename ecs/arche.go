package ecs

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// ArcheOwner is a component that every row has in the world that [World.Arche]
// lends. It tells Arche code whose row it is, and must not be written.
type ArcheOwner struct {
	// Entity is zero if it was despawned since the world was lent.
	Entity Entity
}

// Arche lends fn an Arche world with this one's components and resources. Its
// queries see exactly the live entities, and it is locked: values can be read and
// written, but creating, removing or registering a component type through it
// panics. Neither the pointer nor Arche's handles may outlive the call.
//
// To this world fn is a loop, so it may spawn and despawn here, and each side
// sees the other's writes at once. The rows move there and back, so the call takes
// time in proportion to them, and may allocate. A pointer from an earlier Get is
// good again afterwards, but not inside fn. It panics inside a loop, and in a
// world whose live or idle entities have a [Spare].
//
// Arche's queries see disabled entities too. The lent world holds its memory until
// [World.Shrink] replaces it, so do not register filters with its cache. After the
// call, pools keep their promise not to allocate. Tools that only read, such as
// arche-serde, work on a lent world.
//
// Arche code may change the resources:
//   - One that it adds is returned by [Resource], and is in snapshots and saves. One
//     that cannot be copied or saved is an error like any other, unless it is [Local].
//   - One that it replaces keeps the new value. If Resource has handed out a pointer,
//     the value is copied there, and later loans use that pointer.
//   - One that it removes is zero, and later loans lack it for as long as it stays
//     zero.
//
// A world whose set-up has not run that code loads a save without its resources, unless
// it has registered their types.
func (w *World) Arche(fn func(*arche.World)) {
	check(w.checkOutsideLoop("Arche"))
	for _, t := range w.store.Tables {
		if t.Shape.Spares != (table.Mask{}) && t.Claimed() > 0 {
			panic("ecs: Arche cannot lend a world that has spare components, since Arche code would see the absent ones; use ordinary components until the Arche code is gone")
		}
	}
	for _, r := range w.resources.list {
		w.resources.offer(r)
	}
	defer w.unwind(w.enter())
	w.types.allHandedOut = true
	for _, p := range w.pools {
		p.refitted = false
	}
	defer func() {
		w.resources.takeBack()
		for _, p := range w.pools {
			if p.refitted { // its own rows were away at the time
				p.home.WidenAll()
			}
		}
	}()
	defer w.resources.lender.Lend(&w.store)()
	fn(w.resources.lender.World())
}
