package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// layout describes each archetype, and checks that its rows come from the pools that it lists.
func layout(t *testing.T, w *ecs.World) (lines []string) {
	for a := range w.Archetypes() {
		line, from := "", slices.Collect(a.Pools())
		for typ, spare := range a.Types() {
			line += fmt.Sprintf("%s:%t ", typ.Name(), spare)
		}
		for row := range a.Len() {
			e := a.Entity(row)
			equal(t, "its pool is listed", e.IsZero() || slices.Contains(from, w.PoolOf(e)), true)
			line += e.String() + " "
		}
		equal(t, "there is room for the rows", a.Cap() >= a.Len(), true)
		lines = append(lines, fmt.Sprintf("%sfrom %d", line, len(from)))
	}
	return lines
}

func TestArchetypesListTheirTypesRowsAndPools(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Frozen]()}, pools.Config{Warm: 4})
	home, _ := p.Spawn()
	away, _ := p.Spawn()
	w.SetValue(away, ecs.Value(Health{}))
	w.SetEnabled(home, false)
	w.Spawn(ecs.Value(Label{}))
	want := []string{"Frozen:true Health:false Position:false 2v1 from 2", "Frozen:true Position:false 1v1 from 1", "Label:false 3v1 from 1"}
	sameList(t, layout(t, w), want...)

	var before ecs.Snapshot
	ok(t, w.Snapshot(&before))
	inLoop(w, func() {
		w.Despawn(home)
		p.Spawn()
		equal(t, "inside a loop", layout(t, w)[1], "Frozen:true Position:false 0v0 from 1")
	})
	w.Despawn(away)
	ok(t, w.Restore(&before))
	sameList(t, layout(t, w), want...)
}
