package ecs_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/respawn-ecs/respawn/pools"
)

// A script of bytes is played twice, on a world and on a model of plain maps,
// and the two must report the same after every step. Entities are known by the
// order of their birth. Where the order of a loop is free, the model checks the
// order that the world chose.

func TestMain(m *testing.M) {
	// Seeded, unless the command line says otherwise.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "400")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

const (
	kinds  = 6 // of component: Position, Health, Label, Trail, Odd, Frozen
	noPool = -1
	nobody = -1
)

var modelPools = []struct {
	kinds  []int // the first is always 0, which spawners set
	config pools.Config
}{
	{[]int{0, 1}, pools.Config{Warm: 4, Max: 4}},
	{[]int{0, 2, 3}, pools.Config{Warm: 3, Max: 3, Overflow: pools.EvictOldest}},
	{[]int{0, 1}, pools.Config{Max: 2, MaxIdle: 3, Overflow: pools.Grow}},
	{[]int{0, 2, 4, 5}, pools.Config{}},
	{[]int{0, 1}, pools.Config{Max: 5, MaxIdle: 2, Overflow: pools.EvictOldest}},
}

const prefabValue = 7

type subject interface {
	born() int
	spawn(pool, value int) bool
	batch(pool, n, value int) int
	despawn(e int) bool
	set(e, kind, value int) bool
	remove(e, kind int) bool
	setParent(child, parent int) bool
	loop(chunks bool, body func(e int) bool)
	children(e int, body func(e int) bool)
	clear(pool int)
	warmUp(pool, n int) int
	trim(pool, keep int) int
	configure(pool int, c pools.Config) bool
	shrink()
	lend()
	hook(pool int, fn func(what string, e int)) // a nil fn cancels
	observe(kind int, fn func(what string, e int))
	snapshot() bool
	restore() bool
	reload() bool
	describe() string
}

type player struct {
	subject
	script   []byte
	log      []string
	depth    int
	clearing bool
	quiet    int // hook calls during a Clear, whose order is free
}

func (p *player) next(n int) int {
	if len(p.script) == 0 {
		return 0
	}
	b := p.script[0]
	p.script = p.script[1:]
	return int(b) % n
}

// entity favours the recently born, who are likelier to be alive.
func (p *player) entity() int { return max(nobody, p.born()-1-p.next(12)) }

func (p *player) note(what ...any) { p.log = append(p.log, fmt.Sprintln(what...)+p.describe()) }

func (p *player) nested(what string, e int) {
	if p.clearing {
		p.quiet++
		return
	}
	p.note(what, e)
	p.depth++
	for n := p.next(3); n > 0 && p.depth < 4 && len(p.script) > 0; n-- {
		p.step()
	}
	p.depth--
}

func (p *player) body(e int) bool {
	p.nested("visit", e)
	return p.next(16) != 15
}

func (p *player) step() {
	pool := p.next(len(modelPools))
	switch op := p.next(32); op {
	case 0, 1, 2, 3, 4, 5:
		p.note("spawn", pool, p.spawn(pool, p.next(100)))
	case 6:
		p.note("one-off", p.spawn(noPool, p.next(100)))
	case 7:
		p.note("batch", pool, p.batch(pool, p.next(7), p.next(100)))
	case 8, 9, 10:
		p.note("despawn", p.despawn(p.entity()))
	case 11, 12, 13:
		p.note("set", p.set(p.entity(), p.next(kinds), p.next(100)))
	case 14, 15:
		p.note("remove", p.remove(p.entity(), p.next(kinds)))
	case 16, 17, 18:
		p.note("parent", p.setParent(p.entity(), p.entity()))
	case 19, 20:
		p.loop(op == 20, p.body)
		p.note("loop")
	case 21:
		p.children(p.entity(), p.body)
		p.note("children")
	case 22:
		p.clearing = true
		p.clear(p.next(len(modelPools)+1) - 1)
		p.clearing = false
		p.note("clear", p.quiet)
	case 23:
		p.note("warm", p.warmUp(pool, p.next(40)))
	case 24:
		p.note("trim", p.trim(pool, p.next(3)))
	case 25:
		c := pools.Config{Warm: p.next(4), Max: p.next(7), MaxIdle: p.next(5), Overflow: modelPools[pool].config.Overflow}
		p.note("configure", c, p.configure(pool, c))
	case 26:
		p.shrink()
		p.note("shrink")
	case 27, 28:
		fn := p.nested
		if p.next(3) == 0 {
			fn = nil
		}
		if op == 27 {
			p.hook(pool, fn)
		} else if p.depth == 0 {
			p.observe(1+p.next(2), fn)
		}
	case 29:
		p.note("snapshot", p.snapshot())
	case 30:
		p.note("restore", p.restore())
	case 31:
		if p.depth == 0 {
			p.lend()
		}
		p.note("reload", p.reload())
	}
}

func play(s subject, script []byte) []string {
	p := &player{subject: s, script: script}
	for len(p.script) > 0 {
		p.step()
	}
	return p.log
}

func agree(t interface{ Fatalf(string, ...any) }, script []byte) {
	world := newWorldSubject()
	got := play(world, script)
	want := play(newModel(world.visits), script)
	if !slices.Equal(got, want) {
		i := 0
		for i < len(got) && i < len(want) && got[i] == want[i] {
			i++
		}
		t.Fatalf("after\n%s\nthe world has\n%s\nbut the model\n%s", got[max(0, i-2):i], got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
	}
}

func TestTheWorldAgreesWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// rapid favours small numbers, so they are mixed to reach every step.
		words := rapid.SliceOfN(rapid.Uint64(), 10, 100).Draw(t, "script")
		var script []byte
		for i, word := range words {
			word = (word + uint64(i)) * 0x9e3779b97f4a7c15
			for shift := 8; shift < 64; shift += 8 {
				script = append(script, byte(word>>shift))
			}
		}
		agree(t, script)
	})
}

func FuzzWorld(f *testing.F) {
	f.Add([]byte{1, 27, 1, 1, 0, 5, 1, 1, 0, 6, 0, 1, 16, 0, 1, 0, 19, 2, 1, 8, 0, 3, 7, 5, 9, 0, 29, 0, 22, 0, 0, 26, 0, 30, 0, 31})
	f.Fuzz(func(t *testing.T, script []byte) { agree(t, script[:min(len(script), 600)]) })
}
