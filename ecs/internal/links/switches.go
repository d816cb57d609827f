package links

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// This file is what a Tree remembers of the trees that are switched off.

// Switch is a set of these flags. Saves hold their values.
type Switch uint8

const (
	// OffWithTree marks an entity that is disabled only because an ancestor's tree was switched off.
	OffWithTree Switch = 1 << iota
	// RootOff marks the root of a tree that is switched off.
	RootOff
)

// KeepSwitches gives the tree room for a Switch for each ID, from when it is started.
func (t *Tree) KeepSwitches() {
	if t.keepsSwitches = true; t.Started() {
		t.switches = value.Resize(t.switches, t.ids)
	}
}

// Has reports whether id has a flag.
func (t *Tree) Has(id uint32, flag Switch) bool {
	return int(id) < len(t.switches) && t.switches[id]&flag != 0
}

// Mark gives a flag to an entity that has a parent or a child.
func (t *Tree) Mark(id uint32, flag Switch) {
	t.KeepSwitches()
	t.switches[id] |= flag
}

// Unmark takes flags from id.
func (t *Tree) Unmark(id uint32, flags Switch) {
	if t.Has(id, flags) {
		t.switches[id] &^= flags
	}
}

// saveSwitches writes an empty list for a hierarchy with none, since no list means that they are not known.
func (t *Tree) saveSwitches(file *savefile.World) {
	var saved savefile.Blob
	for id, flags := range t.switches {
		if flags != 0 {
			saved.Bytes = savefile.AppendWords(saved.Bytes, uint32(id), uint32(flags))
		}
	}
	if len(saved.Bytes)+len(file.Links.Bytes) > 0 {
		file.Switches = &saved
	}
}

func (t *Tree) loadSwitches(saved *savefile.Blob, entities Entities) error {
	if saved == nil {
		t.inferSwitches(entities)
		return nil
	}
	pairs := savefile.Words(saved.Bytes)
	if len(pairs)%8 != 0 {
		return fault.Corrupt("the switches of the hierarchy are cut short")
	}
	for i := 0; i < pairs.Len(); i += 2 {
		id, flags := pairs.At(i), pairs.At(i+1)
		if entities.PoolOf(id) < 0 || flags == 0 || flags > uint32(OffWithTree|RootOff) || t.Has(id, OffWithTree|RootOff) {
			return fault.Corrupt("ID %d is dead, is listed twice, or cannot have the switches %d", id, flags)
		}
		t.Start()
		t.Mark(id, Switch(flags))
		entities.MarkLinked(id)
	}
	if err := t.verifySwitches(entities); err != nil {
		return fault.Corrupt("%w", err)
	}
	return nil
}

// inferSwitches takes a disabled child of a disabled parent to have been switched off with it.
func (t *Tree) inferSwitches(entities Entities) {
	for parent, child := range t.Children.all {
		if !entities.Disabled(parent) || !entities.Disabled(child) {
			continue
		}
		t.Mark(child, OffWithTree)
		if above := t.parents[parent]; above == 0 || !entities.Disabled(above) {
			t.Mark(parent, RootOff)
		}
	}
}

func (t *Tree) sumSwitches(span int) (sum uint64) {
	for id, flags := range t.switches[:min(span, len(t.switches))] {
		if flags != 0 {
			sum += digest.Mix(uint64(id), uint64(flags))
		}
	}
	return sum
}

func (t *Tree) verifySwitches(entities Entities) error {
	for i, flags := range t.switches {
		if id := uint32(i); flags != 0 && (entities.PoolOf(id) < 0 || flags&OffWithTree != 0 && !entities.Disabled(id)) {
			return fmt.Errorf("ID %d has the switches %d, but is dead or enabled", id, flags)
		}
	}
	return nil
}
