package ecs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Likes struct{ Much int }
	Needs struct{}
)

// logLinks notes what a relation's hooks hear, with entities as their places in a list.
func logLinks[T any](r *ecs.Relation[T], all []ecs.Entity) *[]string {
	log := new([]string)
	note := func(sign string) func(_, _ ecs.Entity) {
		return func(source, target ecs.Entity) {
			*log = append(*log, fmt.Sprint(slices.Index(all, source), sign, slices.Index(all, target)))
		}
	}
	r.OnLink(note("+"))
	r.OnUnlink(note("-"))
	return log
}

func TestLinksAreManyToManyAndListedInTheOrderMade(t *testing.T) {
	w, _, e := fleet(t, 4, pools.Config{})
	likes := ecs.RelationOf[Likes](w)
	equal(t, "before any link", likes.Get(e[0], e[1]) == nil && likes.Target(e[0]).IsZero() && !likes.Unlink(e[0], e[1]), true)
	log := logLinks(likes, e)
	for i, ends := range [][2]int{{0, 2}, {3, 0}, {0, 0}, {0, 1}, {1, 0}, {0, 2}} {
		equal(t, "Link", likes.Link(e[ends[0]], e[ends[1]], Likes{i}), true)
	}
	sameList(t, visited(likes.Targets(e[0])), e[2], e[0], e[1])
	sameList(t, visited(likes.Sources(e[0])), e[3], e[0], e[1])
	equal(t, "the overwritten value", *likes.Get(e[0], e[2]), Likes{5})
	equal(t, "the other way", likes.Get(e[2], e[0]), nil)
	equal(t, "Unlink, twice", [2]bool{likes.Unlink(e[0], e[2]), likes.Unlink(e[0], e[2])}, [2]bool{true, false})
	equal(t, "Target", likes.Target(e[0]), e[0])
	sameList(t, *log, "0+2", "3+0", "0+0", "0+1", "1+0", "0-2")
	equal(t, "a link is no parent", w.Parent(e[0]).IsZero() && slices.Collect(w.Children(e[0])) == nil, true)
	ok(t, w.SetParent(e[0], ecs.Entity{}))
	w.Despawn(e[2])
	for _, dead := range []ecs.Entity{e[2], {}} {
		equal(t, "with a dead end", likes.Link(e[0], dead, Likes{}) || likes.Link(dead, e[0], Likes{}) || likes.Unlink(dead, e[0]), false)
	}
	ok(t, w.CheckInvariants())
}

func TestARelationKeepsItsFirstOptions(t *testing.T) {
	w := ecs.NewWorld()
	first := ecs.RelationOf[Likes](w, ecs.Exclusive(), ecs.DespawnWithTarget())
	equal(t, "repeated", ecs.RelationOf[Likes](w, ecs.DespawnWithTarget(), ecs.Exclusive()), first)
	equal(t, "left out", ecs.RelationOf[Likes](w), first)
	panics(t, func() { ecs.RelationOf[Likes](w, ecs.Exclusive()) }, "Likes", "other options")
	ecs.RelationOf[Needs](w)
	panics(t, func() { ecs.RelationOf[Needs](w, ecs.Exclusive()) }, "Needs", "other options")
}

func TestAnExclusiveLinkReplacesTheOldAndMayTakeItsValue(t *testing.T) {
	w, _, e := fleet(t, 3, pools.Config{})
	r := ecs.RelationOf[Trail](w, ecs.Exclusive(), ecs.DespawnWithTarget())
	log, points := logLinks(r, e), []int{1, 2}
	r.Link(e[0], e[1], Trail{points, map[int]bool{3: true}})
	points[0] = 9
	r.Link(e[0], e[2], *r.Get(e[0], e[1]))
	w.Despawn(e[1])
	sameList(t, *log, "0+1", "0-1", "0+2")
	equal(t, "value", fmt.Sprint(*r.Get(e[0], e[2])), "{[1 2] map[3:true]}")
}

func TestEveryCauseOfDeathTakesTheLinksBothWays(t *testing.T) {
	for name, kill := range map[string]func(w *ecs.World, p *ecs.Pool, e ecs.Entity){
		"Despawn":    func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { w.Despawn(e) },
		"in a loop":  func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { inLoop(w, func() { w.Despawn(e) }) },
		"eviction":   func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Spawn() },
		"Clear":      func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Clear() },
		"DespawnAll": func(w *ecs.World, _ *ecs.Pool, _ ecs.Entity) { w.DespawnAll(ecs.NewQuery1[Position](w)) },
		"its parent": func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) {
			parent := w.Spawn()
			ok(t, w.SetParent(e, parent))
			w.Despawn(parent)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, p, e := fleet(t, 1, pools.Config{Max: 1, Overflow: pools.EvictOldest})
			e = append(e, w.Spawn(), w.Spawn(), w.Spawn())
			likes, needs := ecs.RelationOf[Likes](w), ecs.RelationOf[Needs](w, ecs.DespawnWithTarget())
			likes.Link(e[0], e[1], Likes{})
			likes.Link(e[1], e[0], Likes{})
			needs.Link(e[0], e[1], Needs{})
			needs.Link(e[2], e[1], Needs{})
			needs.Link(e[2], e[0], Needs{})
			ok(t, w.SetParent(e[3], e[0]))
			log := logLinks(likes, e)
			kill(w, p, e[0])
			sameList(t, *log, "0-1", "1-0")
			equal(t, "alive", [4]bool{w.Alive(e[0]), w.Alive(e[1]), w.Alive(e[2]), w.Alive(e[3])}, [4]bool{1: true})
			for range 4 {
				heir := w.Spawn()
				equal(t, "an heir's links", len(visited(likes.Sources(heir)))+len(visited(likes.Targets(heir))), 0)
			}
			sameList(t, slices.Concat(visited(likes.Targets(e[1])), visited(likes.Sources(e[1])), visited(needs.Sources(e[1]))))
			ok(t, w.CheckInvariants())
		})
	}
}

func TestTwoThatNeedEachOtherDieOnceInABulkCall(t *testing.T) {
	w, p, e := fleet(t, 2, pools.Config{})
	needs := ecs.RelationOf[Needs](w, ecs.DespawnWithTarget())
	needs.Link(e[0], e[1], Needs{})
	needs.Link(e[1], e[0], Needs{})
	var dead []ecs.Entity
	p.OnDespawn(func(e ecs.Entity) { dead = append(dead, e) })
	w.DespawnAll(ecs.NewQuery0(w))
	sameSet(t, dead, e...)
	equal(t, "live and idle", [2]int{p.Stats().Live, p.Stats().Idle}, [2]int{0, 2})
}

func TestADeathsHookCanReadItsLinksAndRescueASource(t *testing.T) {
	w, p, e := fleet(t, 4, pools.Config{})
	r := ecs.RelationOf[Likes](w, ecs.Exclusive(), ecs.DespawnWithTarget())
	r.Link(e[1], e[0], Likes{1})
	r.Link(e[2], e[0], Likes{2})
	var dead []ecs.Entity
	p.OnDespawn(func(dying ecs.Entity) {
		if dead = append(dead, dying); dying == e[0] {
			sameList(t, visited(r.Sources(dying)), e[1], e[2])
			equal(t, "a link to the dying", r.Link(e[3], dying, Likes{}), false)
			r.Link(e[1], e[3], *r.Get(e[1], dying))
		}
	})
	w.Despawn(e[0])
	sameList(t, dead, e[0], e[2])
	equal(t, "the rescued", *r.Get(e[1], e[3]), Likes{1})
}

func TestAListOfLinksLeavesOutWhatLeftOrJoinedAndKeepsItsValue(t *testing.T) {
	w, _, e := fleet(t, 6, pools.Config{})
	r := ecs.RelationOf[Label](w)
	for _, target := range e[1:5] {
		r.Link(e[0], target, Label{target.String()})
	}
	var seen []ecs.Entity
	for target, label := range r.Targets(e[0]) {
		if seen = append(seen, target); target == e[1] {
			r.Unlink(e[0], e[1])
			r.Unlink(e[0], e[2])
			w.Despawn(e[3])
			r.Link(e[0], e[2], Label{"again"})
			for range 300 {
				r.Link(e[5], w.Spawn(), Label{"other"})
			}
			w.Shrink()
			equal(t, "it is a loop", errors.Is(w.Snapshot(new(ecs.Snapshot)), ecs.ErrInLoop), true)
		}
		equal(t, "value", label.Text, target.String())
	}
	sameList(t, seen, e[1], e[4])
	sameList(t, visited(r.Targets(e[0])), e[4], e[2])
	ok(t, w.CheckInvariants())
}

func TestListsOfLinksMayEndInAnyOrder(t *testing.T) {
	w, _, e := fleet(t, 2, pools.Config{})
	r := ecs.RelationOf[Label](w)
	r.Link(e[0], e[1], Label{"kept"})
	out, stopOut := iter.Pull2(r.Targets(e[0]))
	in, stopIn := iter.Pull2(r.Sources(e[1]))
	out()
	_, label, _ := in()
	w.Despawn(e[0])
	stopOut()
	r.Link(e[1], e[1], Label{"new"})
	equal(t, "value", label.Text, "kept")
	stopIn()
	ok(t, w.Snapshot(new(ecs.Snapshot)))
	ok(t, w.CheckInvariants())
}

func TestLinkHooksHearOfChangesInOrderWhateverAnotherDoes(t *testing.T) {
	w, _, e := fleet(t, 3, pools.Config{})
	r := ecs.RelationOf[Likes](w)
	cancel := r.OnLink(func(_, target ecs.Entity) { w.Despawn(target) })
	log := logLinks(r, e)
	r.Link(e[0], e[1], Likes{})
	cancel()
	r.Link(e[0], e[2], Likes{})
	sameList(t, *log, "0+1", "0-1", "0+2")
}

func TestAPanicAmongLinksLeavesTheWorldUsable(t *testing.T) {
	w, _, e := fleet(t, 5, pools.Config{})
	r := ecs.RelationOf[Needs](w, ecs.DespawnWithTarget())
	for i := range 3 {
		r.Link(e[i+1], e[i/2], Needs{})
	}
	panics(t, func() {
		w.Guard(func() {
			for source := range r.Sources(e[0]) {
				r.Link(e[4], source, Needs{})
				r.Unlink(e[4], source)
				panic("in a list")
			}
		})
	}, "in a list")
	cancel := r.OnUnlink(func(_, _ ecs.Entity) { panic("in a hook") })
	panics(t, func() { w.Guard(func() { w.Despawn(e[0]) }) }, "in a hook")
	cancel()
	sameList(t, slices.Collect(w.Entities()), e[4])
	log := logLinks(r, e)
	r.Link(e[4], e[4], Needs{})
	sameList(t, *log, "4+4")
	ok(t, w.Snapshot(new(ecs.Snapshot)))
	ok(t, w.CheckInvariants())
}

func TestLongChainsRingsAndStarsDieWithoutRecursion(t *testing.T) {
	skipIfQuick(t)
	const n = 300_000
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	for name, ends := range map[string]func(i int) (source, target int){
		"chain":        func(i int) (int, int) { return i + 1, i },
		"ring":         func(i int) (int, int) { return (i + 1) % n, i },
		"inward star":  func(i int) (int, int) { return i + 1, 0 },
		"outward star": func(i int) (int, int) { return 0, i + 1 },
	} {
		t.Run(name, func(t *testing.T) {
			w, _, e := fleet(t, n+1, pools.Config{Warm: n + 1})
			r, unlinked := ecs.RelationOf[Needs](w, ecs.DespawnWithTarget()), 0
			r.Reserve(n)
			r.OnUnlink(func(_, _ ecs.Entity) { unlinked++ })
			noAllocs(t, func() {
				for i := range n {
					source, target := ends(i)
					r.Link(e[source], e[target], Needs{})
				}
				w.Despawn(e[0])
			})
			equal(t, "unlinked and left", [2]int{unlinked, w.Len()}, [2]int{n, map[string]int{"ring": 1, "outward star": n}[name]})
		})
	}
}

func TestReservedLinksAllocateNothingEvenAfterShrink(t *testing.T) {
	const n = 256
	w, p, e := fleet(t, n, pools.Config{Warm: n, Max: n})
	r, heard := ecs.RelationOf[Label](w, ecs.Exclusive()), 0
	r.Reserve(n)
	r.OnLink(func(_, _ ecs.Entity) { heard++ })
	r.OnUnlink(func(_, _ ecs.Entity) { heard-- })
	w.Shrink()
	noAllocs(t, func() {
		for _, source := range e {
			r.Link(source, e[0], Label{"first"})
		}
		for source, label := range r.Sources(e[0]) {
			r.Link(source, e[1], *label)
		}
		for target := range r.Targets(e[2]) {
			w.Despawn(target)
		}
		heir, _ := p.Spawn()
		r.Link(heir, heir, Label{})
	})
	equal(t, "links", heard, 1)
}

func TestARestoreEmptiesARelationMadeSinceAndRunsNoHooks(t *testing.T) {
	w, _, e := fleet(t, 2, pools.Config{})
	var before, after ecs.Snapshot
	ok(t, w.Snapshot(&before))
	r := ecs.RelationOf[Trail](w)
	r.Link(e[0], e[1], Trail{Points: []int{1}})
	ok(t, w.Snapshot(&after))
	log := logLinks(r, e)
	for range 2 {
		r.Get(e[0], e[1]).Points[0] = 2
		ok(t, w.Restore(&before))
		equal(t, "the link", r.Get(e[0], e[1]), nil)
		ok(t, w.CheckInvariants())
		w.Shrink()
		ok(t, w.Restore(&after))
		sameList(t, r.Get(e[0], e[1]).Points, 1)
	}
	noAllocs(t, func() { _, _ = w.Snapshot(&after), w.Restore(&after) })
	sameList(t, *log)
	ecs.RelationOf[Loose](w).Link(e[0], e[1], Loose{new(1)})
	fails(t, w.Snapshot(&after), "Loose", "owned")
}

func TestASaveWithLinksThatCannotBeIsRefused(t *testing.T) {
	setUp := func(options ...ecs.RelationOption) *ecs.World {
		w, _, e := fleet(t, 4, pools.Config{})
		r := ecs.RelationOf[Likes](w, options...)
		r.Link(e[0], e[1], Likes{1})
		r.Link(e[0], e[2], Likes{2})
		w.Despawn(e[3])
		return w
	}
	w := setUp()
	file, put := saved(t, w), binary.LittleEndian.PutUint32
	for name, change := range map[string]func(r *savefile.Relation){
		"no ends":         func(r *savefile.Relation) { r.Ends.Bytes = nil },
		"half a link":     func(r *savefile.Relation) { r.Ends.Bytes = r.Ends.Bytes[:12] },
		"too many values": func(r *savefile.Relation) { r.Ends.Bytes = r.Ends.Bytes[:8] },
		"too few values":  func(r *savefile.Relation) { r.Data.Bytes = r.Data.Bytes[:len(r.Data.Bytes)/2] },
		"ID 0":            func(r *savefile.Relation) { put(r.Ends.Bytes, 0) },
		"a dead target":   func(r *savefile.Relation) { put(r.Ends.Bytes[4:], 4) },
		"a huge ID":       func(r *savefile.Relation) { put(r.Ends.Bytes, 1<<32-1) },
		"a link twice":    func(r *savefile.Relation) { copy(r.Ends.Bytes, r.Ends.Bytes[8:]) },
	} {
		err := load(w, ecs.Rewrite(file, func(s *savefile.World) { change(&s.Relations[0]) }))
		equal(t, fmt.Sprint(name, ": ", err), errors.Is(err, ecs.ErrCorruptSave), true)
	}
	fails(t, load(w, ecs.Rewrite(file, func(s *savefile.World) { s.Relations = append(s.Relations, s.Relations[0]) })), "corrupt", "twice")
	equal(t, "the world is as it was", bytes.Equal(saved(t, w), file), true)
	fails(t, load(setUp(ecs.Exclusive()), file), "Likes", "Exclusive")
	unrelated, _, _ := fleet(t, 0, pools.Config{})
	ecs.Register[Likes](unrelated)
	fails(t, load(unrelated, file), "Likes", "RelationOf")
}

func TestLinksOfATypeThatIsNotSavedLoadWithZeroValues(t *testing.T) {
	w, _, e := fleet(t, 2, pools.Config{})
	ecs.Register[Likes](w, ecs.NotSaved())
	r := ecs.RelationOf[Likes](w)
	r.Link(e[0], e[1], Likes{1})
	ok(t, load(w, saved(t, w)))
	equal(t, "value", *r.Get(e[0], e[1]), Likes{})
}

func TestCollectorKeepsWhatLinksAndWatchersReferTo(t *testing.T) {
	skipIfQuick(t)
	collectAlways(t)
	w, _, e := fleet(t, 1000, pools.Config{})
	type boxed struct {
		*box `ecs:"shared"`
	}
	r, boxes, watcher := ecs.RelationOf[boxed](w, ecs.Exclusive()), ecs.NewAccessor[boxed](w), ecs.NewWatcher[boxed](w)
	var snapshot ecs.Snapshot
	for round := range 12 {
		for i, source := range e {
			r.Link(source, e[(i+round)%7], boxed{&box{n: source.Index()}})
			boxes.Remove(source)
			w.SetValue(source, ecs.ValueOf(boxed{&box{n: source.Index()}}))
		}
		ok(t, w.Snapshot(&snapshot))
		if round%2 == 0 {
			w.Clear()
			ok(t, w.Restore(&snapshot))
		}
		w.Shrink()
		for _, target := range e[:7] {
			for source, held := range r.Sources(target) {
				r.Link(source, e[7], *held)
				equal(t, "corrupt link", held.n+r.Get(source, e[7]).n, 2*source.Index())
			}
		}
		for changed, c := range watcher.Changes() {
			equal(t, "corrupt change", c.New.n == changed.Index() && (round == 0 || c.Old.n == changed.Index()), true)
		}
	}
}

func TestTheOrderOfDeathsDoesNotDependOnWhichRelationWasUsedFirst(t *testing.T) {
	var deaths [2][]ecs.Entity
	for i := range deaths {
		w, _, e := fleet(t, 3, pools.Config{})
		if i == 1 {
			ecs.RelationOf[Odd](w, ecs.DespawnWithTarget())
		}
		ecs.RelationOf[Health](w, ecs.DespawnWithTarget()).Link(e[1], e[0], Health{})
		ecs.RelationOf[Odd](w, ecs.DespawnWithTarget()).Link(e[2], e[0], Odd{})
		w.OnDespawn(func(e ecs.Entity) { deaths[i] = append(deaths[i], e) })
		w.Despawn(e[0])
	}
	equal(t, "deaths", len(deaths[0]), 3)
	sameList(t, deaths[1], deaths[0]...)
}

func TestAWorldListsAnEntitysLinksOfEveryRelation(t *testing.T) {
	w, _, all := fleet(t, 3, pools.Config{})
	list := func(links iter.Seq2[ecs.Entity, any]) (lines []string) {
		for other, value := range links {
			lines = append(lines, fmt.Sprintf("%v %T%[2]v", other, value))
		}
		return lines
	}
	ecs.RelationOf[Label](w).Link(all[0], all[1], Label{"rival"})
	ecs.RelationOf[Frozen](w).Link(all[0], all[2], Frozen{})
	ecs.RelationOf[Frozen](w).Link(all[0], all[0], Frozen{})
	ecs.RelationOf[Health](w)
	sameList(t, list(w.Targets(all[0])), "3v1 *ecs_test.Frozen&{}", "1v1 *ecs_test.Frozen&{}", "2v1 *ecs_test.Label&{rival}")
	sameList(t, list(w.Sources(all[1])), "1v1 *ecs_test.Label&{rival}")
	for other := range w.Targets(all[0]) {
		w.Despawn(other)
		break
	}
	ok(t, w.Snapshot(new(ecs.Snapshot))) // no loop is left open
	sameList(t, list(w.Sources(all[2])))
}
