package ecs_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// A script of the model test is played on two worlds, which differ only in what
// must not matter. After every step, and inside every hook and loop, they must have
// the same handles, checksums and order of every loop. The model leaves those free.
// A new thing that must not matter goes into differences.

var twinScripts = flag.Int("twins", 150, "how many seeded scripts the twin test plays")

// twinWorld is a world as a subject that reports its exact order, and nothing that may differ.
type twinWorld struct {
	*worldSubject
	differences []difference // none for the first of the two
	dice        *rand.Rand
	cancels     []func() // of its empty hooks
	// file is the script's snapshot as a save, for when the world has been replaced since.
	file []byte
}

func newTwin(spares bool, chosen []difference, seed uint64) *twinWorld {
	t := &twinWorld{worldSubject: &worldSubject{variety: plainVariety}, differences: chosen, dice: rand.New(rand.NewPCG(seed, 0))}
	t.variety.newWorld, t.variety.spares = func() *ecs.World { return worldWithLocals() }, ecs.Prefab{ecs.Spare[localMark]()}
	for _, d := range chosen {
		if d.setUp != nil {
			d.setUp(t)
		}
	}
	t.remake(spares)
	// Some IDs retire during the script.
	for lives, e := range []ecs.Entity{t.w.Spawn(), t.w.Spawn(), t.w.Spawn()} {
		if seed%2 == 0 {
			e = t.w.Age(e, uint32(1+lives))
		}
		t.w.Despawn(e)
	}
	return t
}

func worldWithLocals(options ...ecs.WorldOption) *ecs.World {
	w := ecs.NewWorld(options...)
	ecs.Register[localMark](w, ecs.Local())
	ecs.Register[localLink](w, ecs.Local())
	ecs.RelationOf[localLink](w)
	return w
}

// close lets go of the world, which the profile of leaks would keep for good.
func (t *twinWorld) close() {
	for _, p := range t.pools {
		p.TrackLeaks(nil)
	}
	t.w.Close()
}

func (t *twinWorld) remake(spares bool) {
	if t.w != nil {
		t.close()
	}
	t.makeWorld(spares)
	t.cancels = nil
	for _, d := range t.differences {
		if d.made != nil {
			d.made(t)
		}
	}
}

// describe is also when the twin does what must not matter.
func (t *twinWorld) describe() []byte {
	for _, d := range t.differences {
		if d.meddle != nil && t.dice.IntN(d.rarity) == 0 {
			d.meddle(t)
		}
	}
	check(t.w.CheckInvariants())
	t.text = t.text[:0]
	d := &t.text
	list := func(e ecs.Entity) bool {
		d.add("", e.Index())
		return true
	}
	for _, q := range t.queries {
		d.add("\nloop")
		q.all(func(e ecs.Entity, _ reader) bool { return list(e) })
	}
	for n, e := range t.handles {
		if !t.w.Alive(e) {
			continue
		}
		*d = fmt.Append(*d, "\n", e, " kinds")
		t.components(n, func(kind, _ int) bool {
			d.add("", kind)
			return true
		})
		d.add(" children")
		t.w.Children(e)(list)
		d.add(" links")
		linked := func(other ecs.Entity, value any) bool { return isLocalLink(value) || list(other) }
		t.w.Targets(e)(linked)
		t.w.Sources(e)(linked)
	}
	*d = fmt.Appendf(*d, "\nchecksum %x, IDs %x", t.w.Checksum(), t.w.IDs())
	return *d
}

func isLocalLink(value any) bool {
	_, is := value.(*localLink)
	return is
}

func (t *twinWorld) warmUp(pool, n int) int {
	t.worldSubject.warmUp(pool, n)
	return 0
}

func (t *twinWorld) trim(pool, keep int) int {
	t.worldSubject.trim(pool, keep)
	return 0
}

func (t *twinWorld) configure(pool int, c pools.Config) bool {
	return c.Validate() == nil && t.worldSubject.configure(pool, t.variety.budget(c))
}

// changes tells the script nothing, since a watcher is no part of the state.
func (t *twinWorld) changes(slot int, _ func(int) bool) {
	t.worldSubject.changes(slot, func(int) bool { return true })
}

func (t *twinWorld) save() []byte {
	var file bytes.Buffer
	if t.w.Save(&file) != nil {
		return nil // a loop is open
	}
	return file.Bytes()
}

func (t *twinWorld) load(file []byte) {
	check(load(t.w, file))
	t.catchUp(t.pairs[:]...)
}

func (t *twinWorld) snapshot() bool {
	taken := t.worldSubject.snapshot()
	if taken {
		t.file = t.save()
	}
	return taken
}

func (t *twinWorld) restore() bool {
	if t.worldSubject.restore() {
		return true
	}
	if t.file == nil || t.save() == nil {
		return false
	}
	t.handles = slices.Clone(t.savedHandles)
	t.load(t.file)
	return true
}

// reload is left to the differences, so that only one of the two does it.
func (t *twinWorld) reload(bool) bool { return true }

// twinsAgree takes a bit of chosen for each of the differences.
func twinsAgree(t fataler, script []byte, chosen uint16, seed uint64) {
	var some []difference
	var names []string
	for i, d := range differences() {
		if chosen>>i&1 != 0 {
			some, names = append(some, d), append(names, d.name)
		}
	}
	spares := seed/2%2 == 0
	first, second := newTwin(spares, nil, seed), newTwin(spares, some, seed)
	defer second.close()
	sameLogs(t, fmt.Sprintf("with the seed %d, the world that differs in %q", seed, names), play(second, script), "its twin", play(first, script))
}

func TestTwinsAgree(t *testing.T) {
	for seed := range *twinScripts {
		// One difference can hide another, as a hook hides the fast paths.
		chosen := rand.New(rand.NewPCG(uint64(seed), 1)).Uint64()
		twinsAgree(t, seededScript(seed, 600), uint16(chosen), uint64(seed))
	}
}

func FuzzTwins(f *testing.F) {
	for style := range styles {
		f.Add(seededScript(style, 300), uint16(0xffff), uint64(style))
	}
	f.Fuzz(func(t *testing.T, script []byte, chosen uint16, seed uint64) {
		twinsAgree(t, script[:min(len(script), 600)], chosen, seed)
	})
}
