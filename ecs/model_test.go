package ecs_test

import (
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/respawn-ecs/respawn/pools"
)

// A script of bytes is played twice, on a world and on a model of plain maps,
// and the two must report the same after every step. Entities are known by the
// order of their birth. Where the order of a loop is free, the model checks the
// order that the world chose. Every script starts once on a world with spares and
// once on one without; the model knows only that a new prefab may switch one on or off.
//
// A new operation needs a method of subject, on both worldSubject and model, and
// a line in actions; a larger feature has all of those in a file of its own.
// New state goes into both describe methods, and a new way to
// choose entities into filters.

func TestMain(m *testing.M) {
	// Seeded, unless the command line says otherwise.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "400")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

const (
	kinds  = 6 // of component: Position, Health, Label, Trail, Odd, Frozen
	pairs  = 4 // of observers, OnAdd and OnRemove
	pulls  = 3 // loops under iter.Pull
	noPool = -1
	nobody = -1
)

var modelPools = []struct {
	kinds  []int // the first is always 0, which spawners set
	spares []int // in a world that has them
	config pools.Config
}{
	{[]int{0, 1}, []int{1, 2, 3, 5}, pools.Config{Warm: 4, Max: 4}},
	{[]int{0, 2, 3}, []int{2, 3, 4}, pools.Config{Warm: 3, Max: 3, Overflow: pools.EvictOldest}},
	{[]int{0, 1}, []int{1, 2, 3, 5}, pools.Config{Max: 2, MaxIdle: 3, Overflow: pools.Grow}},
	{[]int{0, 2, 4, 5}, []int{0, 1, 5}, pools.Config{}},
	{[]int{0, 1}, nil, pools.Config{Max: 5, MaxIdle: 2, Overflow: pools.EvictOldest}},
}

const prefabValue = 7

type subject interface {
	untypedSubject
	editSubject
	prefabSubject
	relationSubject
	watcherSubject
	tickSubject
	born() int
	parent(e int) int
	spawn(pool, value int) bool
	spawnFunc(pool int, init func(e int)) bool
	batch(pool, n, value int) int
	despawn(e int) bool
	set(e, kind, value int) bool
	remove(e, kind int) bool
	setParent(child, parent int) bool
	loop(filter int, chunks bool, body func(e int) bool)
	setAll(filter, kind, value int)
	removeAll(filter, kind int)
	despawnAll(filter int)
	children(e int, body func(e int) bool)
	clear(pool int)
	warmUp(pool, n int) int
	trim(pool, keep int) int
	configure(pool int, c pools.Config) bool
	shrink()
	lend()
	hook(pool int, fn func(what string, e int)) // a nil fn cancels
	observe(pair, kind int, fn func(what string, e int))
	subscribe(topic, slot int, fn ear)
	snapshot() bool
	restore() bool
	reload(fresh bool) bool // a fresh world is of the other sort, and has no snapshot
	describe() []byte       // valid until the next call
}

type player struct {
	subject
	script   []byte
	deck     []action // each as often as its weight
	log      []string
	depth    int
	focus    int // the entity of the innermost hook or loop body
	pulled   [pulls]*pulled
	watching [watcherSlots]bool // in their loops
	exact    bool               // it plays on a twin, where no order is free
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

// entity favours the focus, and the recently born, who are likelier to be alive.
func (p *player) entity() int {
	n := p.next(24)
	if n >= 12 && p.depth > 0 {
		return p.focus
	}
	return max(nobody, p.born()-1-n%12)
}

// kind favours two, so that observers and changes meet.
func (p *player) kind() int {
	n := p.next(2 * kinds)
	if n >= kinds {
		return 1 + n%2
	}
	return n
}

func (p *player) filter() int { return p.next(len(filters)) }

func (p *player) note(what ...any) {
	p.log = append(p.log, fmt.Sprintln(what...)+string(p.describe())+"\n")
}

func (p *player) nested(what string, e int) {
	if p.clearing {
		p.quiet++
		return
	}
	p.note(what, e)
	outer := p.focus
	p.depth, p.focus = p.depth+1, e
	for n := p.next(3); n > 0 && p.depth < 4 && len(p.script) > 0; n-- {
		p.step()
	}
	p.depth, p.focus = p.depth-1, outer
}

func (p *player) body(e int) bool {
	p.nested("visit", e)
	return p.next(16) != 15
}

// pulled is a loop that goes on beside the script, and so overlaps any other.
type pulled struct {
	next func() (int, bool)
	stop func()
}

// anyLoop chooses a loop of any sort, and does not begin it.
func (p *player) anyLoop() iter.Seq[int] {
	way, e, filter, relation := p.next(6+watcherSlots), p.linked(), p.filter(), p.relation()
	return func(yield func(int) bool) {
		switch way {
		case 0, 1:
			p.loop(filter, way == 1, yield)
		case 2:
			p.children(e, yield)
		case 3:
			p.eachComponent(e, yield)
		case 4, 5:
			p.eachLink(relation, e, way == 5, yield)
		default:
			p.eachChange(way-6, yield)
		}
	}
}

// pull takes one entity from the loop in a slot, which it begins if there is none.
func (p *player) pull(slot int) {
	if p.pulled[slot] == nil {
		next, stop := iter.Pull(p.anyLoop())
		p.pulled[slot] = &pulled{next, stop}
	}
	e, more := p.pulled[slot].next()
	if p.note("pull", slot, e, more); !more {
		p.pulled[slot] = nil
	}
}

func (p *player) stopPulling(slot int) {
	if it := p.pulled[slot]; it != nil {
		it.stop()
		p.pulled[slot] = nil
		p.note("stop", slot)
	}
}

// listener returns a scripted hook, or sometimes nil, which cancels one.
func (p *player) listener() func(string, int) {
	if p.next(4) == 0 {
		return nil
	}
	return p.nested
}

func (p *player) step() { p.deck[p.next(len(p.deck))].run(p, p.next(len(modelPools))) }

func play(s subject, script []byte) []string {
	p := &player{subject: s, script: script}
	style := p.next(styles)
	all := actions()
	if _, p.exact = s.(*twinWorld); p.exact {
		all = append(all, twinActions()...)
	}
	for _, a := range all {
		p.deck = append(p.deck, slices.Repeat([]action{a}, a.weights[style])...)
	}
	for slot := range watcherSlots {
		p.watch(slot, watchable[p.next(len(watchable))])
	}
	for pair := 0; style == meddling && pair < pairs; pair++ {
		p.observe(pair, p.kind(), p.nested)
	}
	for n := 0; style == linking && n < 6; n++ {
		p.subscribeTo(p.next(topics), p.next(ears), p.nested)
	}
	for len(p.script) > 0 {
		p.step()
	}
	for slot := range pulls {
		p.stopPulling(slot)
	}
	p.note("snapshot", p.snapshot()) // every loop has ended
	return p.log
}

func agree(t fataler, script []byte) {
	agreeOn(t, newWorldSubject(false), script)
	agreeOn(t, newWorldSubject(true), script)
}

type fataler interface{ Fatalf(string, ...any) }

func agreeOn(t fataler, world *worldSubject, script []byte) {
	spares := world.spares
	got := play(world, script)
	want := play(newModel(world.visits, world.changesCalls, spares), script)
	sameLogs(t, "the world", got, "the model", want)
}

func sameLogs(t fataler, one string, got []string, other string, want []string) {
	if !slices.Equal(got, want) {
		i := 0
		for i < len(got) && i < len(want) && got[i] == want[i] {
			i++
		}
		t.Fatalf("after\n%s\n%s has\n%s\nbut %s\n%s", got[max(0, i-2):i], one, got[i:min(i+1, len(got))], other, want[i:min(i+1, len(want))])
	}
}

func TestTheWorldAgreesWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// rapid favours small numbers, so they are mixed to reach every step.
		words := rapid.SliceOfN(rapid.Uint64(), 40, 150).Draw(t, "script")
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

// seededScript returns n bytes. Seeds take the styles in turn.
func seededScript(seed, n int) []byte {
	script := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(script)
	script[0] = byte(seed % styles)
	return script
}

func FuzzWorld(f *testing.F) {
	for style := range styles {
		f.Add(seededScript(style, 300))
	}
	f.Fuzz(func(t *testing.T, script []byte) { agree(t, script[:min(len(script), 600)]) })
}
