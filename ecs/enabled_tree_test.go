package ecs_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

// dungeon has a trap with a spark, and a room with a chest.
type dungeon struct {
	*ecs.World
	level, trap, spark, room, chest ecs.Entity
}

func newDungeon(t *testing.T) dungeon {
	w, _, e := fleet(t, 5, pools.Config{})
	for child, parent := range []int{0, 1, 0, 3} {
		ok(t, w.SetParent(e[child+1], e[parent]))
	}
	return dungeon{w, e[0], e[1], e[2], e[3], e[4]}
}

func TestATreeComesBackOnAsItWas(t *testing.T) {
	d := newDungeon(t)
	d.SetEnabled(d.trap, false)
	d.SetTreeEnabled(d.room, false)
	before := d.Checksum()
	for _, on := range []bool{true, false, false, true} {
		d.SetTreeEnabled(d.level, on)
	}
	expectEnabled(t, d.World, d.level, d.spark)
	equal(t, "checksum", d.Checksum(), before)
	inLoop(d.World, func() { d.SetTreeEnabled(d.room, true) })
	expectEnabled(t, d.World, d.level, d.spark, d.room, d.chest)
}

func TestChangesToATreeThatIsOffLast(t *testing.T) {
	d := newDungeon(t)
	d.SetTreeEnabled(d.level, false)
	d.SetEnabled(d.trap, false)
	d.SetTreeEnabled(d.room, false)
	d.SetEnabled(d.spark, true)
	expectEnabled(t, d.World, d.spark)
	d.SetTreeEnabled(d.level, true)
	expectEnabled(t, d.World, d.level, d.spark)

	ok(t, d.SetParent(d.chest, d.level))
	ok(t, d.SetParent(d.spark, d.room))
	expectEnabled(t, d.World, d.level, d.spark)
	d.SetTreeEnabled(d.level, true)
	expectEnabled(t, d.World, d.level, d.spark, d.chest)
}

func TestWhyAnEntityIsOffIsState(t *testing.T) {
	d := newDungeon(t)
	d.SetTreeEnabled(d.level, false)
	allWithTree := d.Checksum()
	d.SetEnabled(d.trap, false)
	sum := d.Checksum()
	equal(t, "the checksums are equal", sum == allWithTree, false)
	var snapshot ecs.Snapshot
	var file bytes.Buffer
	ok(t, errors.Join(d.Snapshot(&snapshot), d.Save(&file)))
	d.SetTreeEnabled(d.level, true)
	d.SetEnabled(d.trap, true)
	loaded, _, _ := fleet(t, 0, pools.Config{})
	ok(t, errors.Join(d.Restore(&snapshot), loaded.Load(&file)))
	for _, w := range []*ecs.World{d.World, loaded} {
		equal(t, "checksum", w.Checksum(), sum)
		w.SetTreeEnabled(d.level, true)
		expectEnabled(t, w, d.level, d.spark, d.room, d.chest)
	}
}

// loadSwitches loads a save of d whose switches have been replaced.
func (d dungeon) loadSwitches(t *testing.T, switches *savefile.Blob) error {
	var file bytes.Buffer
	ok(t, d.Save(&file))
	return d.Load(bytes.NewReader(ecs.Rewrite(file.Bytes(), func(saved *savefile.World) { saved.Switches = switches })))
}

func TestATreeThatIsOffInASaveWithoutSwitchesComesOn(t *testing.T) {
	d := newDungeon(t)
	d.SetTreeEnabled(d.level, false)
	sum := d.Checksum()
	ok(t, d.loadSwitches(t, nil))
	equal(t, "checksum", d.Checksum(), sum)
	d.SetTreeEnabled(d.level, true)
	expectEnabled(t, d.World, d.level, d.trap, d.spark, d.room, d.chest)
}

func TestDamagedSwitchesAreRefused(t *testing.T) {
	d := newDungeon(t)
	d.SetTreeEnabled(d.room, false)
	chest, sum := uint32(d.chest.Index()), d.Checksum()
	for _, words := range [][]uint32{{chest}, {0, 1}, {1 << 31, 1}, {chest, 0}, {chest, 257}, {chest, 1, chest, 2}, {uint32(d.trap.Index()), 1}} {
		err := d.loadSwitches(t, &savefile.Blob{Bytes: savefile.AppendWords(nil, words...)})
		equal(t, "refused as corrupt", errors.Is(err, ecs.ErrCorruptSave), true)
		equal(t, "checksum", d.Checksum(), sum)
	}
}
