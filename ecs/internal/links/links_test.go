package links_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// states has a line for every State. Each function returns an unused one, and a
// way to enter an ID in it. ID 1 is entered first, and every entity is of pool 1.
var states = map[string]func() (links.State, func(id uint32)){
	"Tree":     newTree,
	"Ages":     newAges,
	"Relation": newRelation,
}

func newTree() (links.State, func(uint32)) {
	tree := &links.Tree{}
	return tree, func(id uint32) {
		if tree.Start(); id != 1 {
			tree.Attach(id, 1)
		}
	}
}

func newAges() (links.State, func(uint32)) {
	ages := &links.Ages{}
	ages.Track(1, "pool")
	return ages, func(id uint32) { ages.Add(id, 1) }
}

var linkType, _ = value.New(reflect.TypeFor[int](), new(value.Copier))

func newRelation() (links.State, func(uint32)) {
	r := &links.Relation{Type: linkType, Packer: new(digest.Packers).For(linkType.Layout)}
	return r, func(id uint32) { r.Add(handle(id), handle(1)) }
}

func handle(id uint32) core.Handle { return 3<<32 | core.Handle(id) }

func encodeNothing(*value.Type, int, func(int) unsafe.Pointer) (savefile.Values, error) {
	return savefile.Values{Omitted: true}, nil
}

type decodeNothing struct{}

func (decodeNothing) TypeOf(savefile.Values) *value.Type               { return linkType }
func (decodeNothing) Decode(savefile.Values, int) (value.Array, error) { return value.Array{}, nil }

const span = 8

// live is the IDs in use.
type live []uint32

func (live) Span() int         { return span }
func (live) Dying(uint32) bool { return false }

func (live) Disabled(uint32) bool { return false }
func (live) MarkLinked(uint32)    {}
func (l live) PoolOf(id uint32) int {
	if slices.Contains(l, id) {
		return 1
	}
	return -1
}

func (l live) Handle(id uint32) core.Handle {
	if slices.Contains(l, id) {
		return handle(id)
	}
	return 0
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyFile() *savefile.World { return &savefile.World{Pools: []savefile.Pool{{Name: "pool"}}} }

func saved(t *testing.T, s links.State) *savefile.World {
	t.Helper()
	file := emptyFile()
	must(t, s.Save(file, encodeNothing))
	return file
}

// subject is one kind of State under test.
type subject struct {
	*testing.T
	create func() (links.State, func(uint32))
}

func (t subject) with(ids ...uint32) (links.State, func(uint32)) {
	s, enter := t.create()
	s.Fit(span)
	for _, id := range ids {
		enter(id)
	}
	return s, enter
}

// expect compares s, by what it saves, with a state that has only had ids entered.
func (t subject) expect(s links.State, ids ...uint32) {
	t.Helper()
	must(t.T, s.Verify(live(ids)))
	fresh, _ := t.with(ids...)
	_, sum := s.Checksum(span)
	if _, want := fresh.Checksum(span); sum != want || (sum == 0) != (len(ids) == 0) {
		t.Fatalf("its checksum is %x, want %x", sum, want)
	}
	if got, want := saved(t.T, s), saved(t.T, fresh); !reflect.DeepEqual(got, want) {
		t.Fatalf("it saves %+v, want %+v", got, want)
	}
}

func TestEveryState(t *testing.T) {
	ids := live{1, 5, 2, 7}
	for rule, check := range map[string]func(subject){
		"saves what was entered": func(t subject) {
			if s, _ := t.with(ids...); reflect.DeepEqual(saved(t.T, s), emptyFile()) {
				t.Error("it saved nothing")
			}
		},
		"drops an ID twice, or one that it never had": func(t subject) {
			s, enter := t.with(ids...)
			for _, id := range []uint32{5, 5, 3} {
				s.Drop(id, 1)
			}
			t.expect(s, 1, 2, 7)
			enter(5)
			t.expect(s, 1, 2, 7, 5)
		},
		"is empty once all are dropped, dependents first": func(t subject) {
			s, _ := t.with(ids...)
			for _, id := range ids {
				for range ids {
					if d := s.Dependent(id); d != 0 {
						s.Drop(d, 1)
					}
				}
				if d := s.Dependent(id); d != 0 {
					t.Fatalf("%d still depends on %d", d, id)
				}
				s.Drop(id, 1)
			}
			t.expect(s)
		},
		"keeps its contents as Fit grows and shrinks it": func(t subject) {
			s, enter := t.with(ids...)
			s.Fit(100)
			enter(99)
			s.Drop(99, 1)
			s.Fit(span)
			t.expect(s, ids...)
		},
		"restores a reused snapshot more than once": func(t subject) {
			s, enter := t.with(1, 6, 5, 2, 7)
			snapshot := s.Blank()
			s.Snapshot(snapshot, span)
			s.Drop(6, 1)
			s.Snapshot(snapshot, span)
			for range 2 {
				s.Drop(2, 1)
				enter(3)
				s.Restore(snapshot, span)
				t.expect(s, ids...)
			}
		},
		"forgets the IDs that are later than a snapshot": func(t subject) {
			s, enter := t.with(1, 2)
			snapshot := s.Blank()
			s.Snapshot(snapshot, 3)
			enter(6)
			enter(7)
			s.Restore(snapshot, span)
			s.Drop(7, 1)
			enter(6)
			t.expect(s, 1, 2, 6)
		},
		"is emptied by restoring nil": func(t subject) {
			s, _ := t.with(ids...)
			s.Restore(nil, span)
			t.expect(s)
		},
		"loads what it saved, and changes only at Restore": func(t subject) {
			from, _ := t.with(ids...)
			s, _ := t.with()
			snapshot, err := s.Load(saved(t.T, from), ids, decodeNothing{})
			must(t.T, err)
			t.expect(s)
			s.Restore(snapshot, span)
			t.expect(s, ids...)
		},
		"refuses a free ID in Verify and in Load": func(t subject) {
			s, _ := t.with(ids...)
			if s.Verify(ids[:3]) == nil {
				t.Error("Verify accepted it")
			}
			if _, err := s.Load(saved(t.T, s), ids[:3], decodeNothing{}); !errors.Is(err, fault.ErrCorruptSave) {
				t.Errorf("Load gave %v", err)
			}
		},
	} {
		for name, create := range states {
			t.Run(name+" "+rule, func(t *testing.T) { check(subject{t, create}) })
		}
	}
}

type marking struct {
	live
	marked map[uint32]bool
}

func (m marking) MarkLinked(id uint32) { m.marked[id] = true }

func TestALoadedTreeMarksItsMembersAndMustBeATree(t *testing.T) {
	load := func(pairs ...uint32) (map[uint32]bool, error) {
		file, entities := emptyFile(), marking{live{1, 2, 3}, map[uint32]bool{}}
		file.Links.Bytes = savefile.AppendWords(nil, pairs...)
		_, err := new(links.Tree).Load(file, entities, decodeNothing{})
		return entities.marked, err
	}
	if marked, err := load(2, 1); err != nil || !reflect.DeepEqual(marked, map[uint32]bool{1: true, 2: true}) {
		t.Errorf("it marked %v, with error %v", marked, err)
	}
	for _, pairs := range [][]uint32{{1}, {1, 1}, {1, 2, 2, 1}, {3, 1, 3, 2}, {1, 99}} {
		if _, err := load(pairs...); !errors.Is(err, fault.ErrCorruptSave) {
			t.Errorf("the pairs %v gave %v", pairs, err)
		}
	}
}

func TestAWalkVisitsOnlyTheChildrenThatWereThereAndStayed(t *testing.T) {
	var tree links.Tree
	tree.Fit(span)
	tree.Start()
	for child := uint32(2); child <= 6; child++ {
		tree.Attach(child, 1)
	}
	walk := tree.Children.Begin(1)
	defer tree.Children.End(walk)
	got := []uint32{tree.Children.Next(walk)}
	tree.Detach(3)
	tree.Detach(6)
	tree.Attach(3, 1)
	for range 3 {
		got = append(got, tree.Children.Next(walk))
	}
	if want := []uint32{2, 4, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("visited %v, want %v", got, want)
	}
}
