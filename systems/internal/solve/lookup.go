package solve

import (
	"math/bits"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// Lookup gives some entities a number each. Unlike a map it allocates nothing once
// it has room, and unlike a list by index its room does not depend on the rest of the world.
type Lookup struct{ slots []slot }

type slot struct {
	entity ecs.Entity
	number int32
}

func slotsFor(entities int) int { return 2 << bits.Len(uint(entities)) }

// Reserve makes room for some entities.
func (l *Lookup) Reserve(entities int) { l.slots = space.WithRoom(l.slots, slotsFor(entities)) }

// Reset empties it, ready for at most some entities.
func (l *Lookup) Reset(entities int) {
	l.Reserve(entities)
	l.slots = l.slots[:slotsFor(entities)]
	clear(l.slots)
}

func (l *Lookup) slotOf(e ecs.Entity) *slot {
	for i := uint64(e.Index()) * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		if s := &l.slots[i&uint64(len(l.slots)-1)]; s.entity == e || s.entity.IsZero() {
			return s
		}
	}
}

// Put sets an entity's number.
func (l *Lookup) Put(e ecs.Entity, number int32) { *l.slotOf(e) = slot{e, number} }

// Get returns an entity's number, if it has one.
func (l *Lookup) Get(e ecs.Entity) (number int32, found bool) {
	s := l.slotOf(e)
	return s.number, !s.entity.IsZero()
}
