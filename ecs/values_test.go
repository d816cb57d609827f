package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type stats struct {
	Might int
	Next  *stats
}

type texture struct{ draw func() }

// kit owns something of every kind, and has no CopyFrom.
type kit struct {
	Name   string
	Items  []int
	Rows   [][]string
	Counts map[string]int
	Pair   [2]struct{ Marks []byte }
	Trail  Trail
	Stats  *stats   `ecs:"owned"`
	Skin   *texture `ecs:"shared"`
}

var skin = &texture{}

func newKit() kit {
	k := kit{
		Name: "kit", Items: []int{1, 2, 3}, Rows: [][]string{{"a"}, {"b", "c"}, {"d"}}, Counts: map[string]int{"x": 1},
		Trail: Trail{Points: []int{4}}, Stats: &stats{1, &stats{Might: 2}}, Skin: skin,
	}
	k.Pair[1].Marks = []byte{5}
	return k
}

var kitChanges = map[string]func(*kit){
	"an element":         func(k *kit) { k.Items[1]++ },
	"a nested element":   func(k *kit) { k.Rows[1][1] = "z" },
	"an entry":           func(k *kit) { k.Counts["x"]++ },
	"a slice in a field": func(k *kit) { k.Pair[1].Marks[0]++ },
	"under a CopyFrom":   func(k *kit) { k.Trail.Points[0]++ },
	"an owned pointer":   func(k *kit) { k.Stats.Might++ },
	"one below that":     func(k *kit) { k.Stats.Next.Might++ },
	"all made nil":       func(k *kit) { *k = kit{} },
	"a row deleted":      func(k *kit) { k.Rows = append(k.Rows[:0], k.Rows[1:]...) }, // its last is now there twice
	"a row used twice":   func(k *kit) { k.Rows[0] = k.Rows[1] },
}

func isNewKit(t *testing.T, what string, got *kit) {
	t.Helper()
	if want := newKit(); !reflect.DeepEqual(*got, want) || got.Skin != skin {
		t.Errorf("%s: got %+v, want %+v", what, *got, want)
	}
}

func TestCopiesChecksumsWatchersAndSavesAgreeOnWhatAValueOwns(t *testing.T) {
	for name, change := range kitChanges {
		t.Run(name, func(t *testing.T) {
			w, s := ecs.NewWorld(), new(ecs.Snapshot)
			p, kits := newPool(t, w, "kit", ecs.Prefab{ecs.Value(newKit())}, pools.Config{Warm: 3}), ecs.NewAccessor[kit](w)
			e, _ := p.Spawn()
			other, _ := w.Clone(e)
			watcher := ecs.NewWatcher[kit](w)
			visited(watcher.Changes())
			ok(t, w.Snapshot(s))
			sum, file := w.Checksum(), saved(t, w)
			for how, putBack := range map[string]func() error{"Restore": func() error { return w.Restore(s) }, "Load": func() error { return load(w, file) }} {
				change(kits.Get(e))
				isNewKit(t, "its clone", kits.Get(other))
				equal(t, "the checksum changed", w.Checksum() != sum, true)
				equal(t, "changes", len(visited(watcher.Changes())), 1)
				ok(t, putBack())
				isNewKit(t, how, kits.Get(e))
				equal(t, "the checksum after "+how, w.Checksum(), sum)
				equal(t, "changes after "+how, len(visited(watcher.Changes())), 1)
			}
			change(kits.Get(other))
			w.Despawn(other)
			heir, _ := p.Spawn()
			isNewKit(t, "the next in its row", kits.Get(heir))
		})
	}
}

func TestAWarmPoolOfSlicesMapsAndOwnedPointersNeverAllocates(t *testing.T) {
	w, s, full := ecs.NewWorld(), new(ecs.Snapshot), newKit()
	p := newPool(t, w, "kit", ecs.Prefab{ecs.Value(full)}, pools.Config{Warm: 50, Max: 50})
	spawner, kits := ecs.NewSpawner1[kit](p), ecs.NewAccessor[kit](w)
	play := func() {
		for round := range 3 {
			p.Clear()
			for i := range 50 {
				switch e, _ := p.Spawn(); (i + round) % 3 {
				case 0:
					kits.Set(e, kit{})
				case 1:
					w.Despawn(e)
					spawner.Spawn(full)
				}
			}
		}
	}
	noAllocs(t, play)
	p.Clear()
	spawner.SpawnBatch(50, nil)
	ok(t, w.Snapshot(s))
	noAllocs(t, func() {
		play()
		_, _ = w.Snapshot(s), w.Restore(s)
	})
}

func TestEntitiesGetTheSpareCapacityOfAPrefabsSlice(t *testing.T) {
	w := ecs.NewWorld()
	p, lists := newPool(t, w, "list", ecs.Prefab{ecs.Value(make([]int, 0, 40))}, pools.Config{Warm: 2}), ecs.NewAccessor[[]int](w)
	e, _ := p.Spawn()
	equal(t, "empty, with room", len(*lists.Get(e)) == 0 && cap(*lists.Get(e)) >= 40, true)
}

func TestNilAndEmptyStayApartWhateverARowHeldBefore(t *testing.T) {
	w := ecs.NewWorld()
	p, lists := newPool(t, w, "list", ecs.Prefab{ecs.Value([]int{1})}, pools.Config{}), ecs.NewAccessor[[]int](w)
	e, _ := p.Spawn()
	for _, list := range [][]int{nil, {}, {1, 2}, {}, nil} {
		lists.Set(e, list)
		equal(t, "the same", reflect.DeepEqual(*lists.Get(e), list), true)
	}
}

func TestRestoreSeparatesSlicesThatTheGameMadeOne(t *testing.T) {
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	lists, resource := ecs.NewAccessor[[]int](w), ecs.Resource[[]int](w)
	a, b := w.Spawn(ecs.Value([]int{1})), w.Spawn(ecs.Value([]int{2}), ecs.Value(Health{}))
	*resource = []int{3}
	ok(t, w.Snapshot(s))
	*lists.Get(b), *resource = *lists.Get(a), *lists.Get(a)
	ok(t, w.Restore(s))
	equal(t, "values", fmt.Sprint(*lists.Get(a), *lists.Get(b), *resource), "[1] [2] [3]")
}

func TestAnUntaggedPointerIsAnErrorThatNamesItsFieldAndBothTags(t *testing.T) {
	type hero struct{ S *stats }
	for field, v := range map[string]ecs.ComponentValue{
		"hero.S":   ecs.Value(hero{&stats{}}),
		".Party.S": ecs.Value(struct{ Party []hero }{[]hero{{}, {&stats{}}}}),
		".Names.S": ecs.Value(struct{ Names map[int]hero }{map[int]hero{1: {&stats{}}}}),
		".Keys":    ecs.Value(struct{ Keys map[*int]int }{map[*int]int{new(1): 1}}),
		".Source":  ecs.Value(struct{ Source rand.Source }{rand.NewPCG(1, 2)}),
		".Held.S":  ecs.Value(struct{ Held any }{hero{&stats{}}}),
	} {
		w := ecs.NewWorld()
		_, err := ecs.NewPool(w, "p", ecs.Prefab{v}, pools.Config{})
		fails(t, err, field, `ecs:"owned"`, `ecs:"shared"`)
		e := w.Spawn(v)
		fails(t, w.Snapshot(new(ecs.Snapshot)), field, `ecs:"owned"`, `ecs:"shared"`)
		w.Despawn(e)
		ok(t, w.Snapshot(new(ecs.Snapshot)))
	}
}

func TestSomeReferencesNeedNoTag(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	type untagged struct {
		Nil   *stats
		Call  func()
		Pool  *ecs.Pool
		When  time.Time
		Plain any
		Peer  netip.Addr
	}
	newPool(t, w, "p", ecs.Prefab{ecs.Value(untagged{nil, t.Fail, p, time.Now(), "text", netip.IPv6Loopback()})}, pools.Config{Warm: 1}).Spawn()
	ecs.Register[struct{ S *stats }](w, ecs.Local())
	ecs.Resource[struct{ S *stats }](w).S = &stats{}
	ok(t, w.Snapshot(new(ecs.Snapshot)))
}

func TestAGeneratorBehindAPointerRollsBackIfItIsOwnedAndCountsInAnyCase(t *testing.T) {
	type owner struct {
		Dice *rand.Rand `ecs:"owned"`
	}
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	dice := rand.New(rand.NewPCG(1, 2))
	ecs.Resource[owner](w).Dice = dice
	ok(t, w.Snapshot(s))
	sum, first := w.Checksum(), dice.Uint64()
	equal(t, "the checksum changed", w.Checksum() != sum, true)
	noAllocs(t, func() { _ = w.Restore(s) })
	equal(t, "the roll", dice.Uint64(), first)

	loose := ecs.Resource[struct{ Dice *rand.PCG }](w)
	loose.Dice = rand.NewPCG(1, 2)
	sum = w.Checksum()
	loose.Dice.Uint64()
	equal(t, "the checksum follows an untagged one", w.Checksum() != sum, true)
}

func TestASliceInAnInterfaceIsCopied(t *testing.T) {
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	held := ecs.Resource[any](w)
	*held = []int{1}
	ok(t, w.Snapshot(s))
	(*held).([]int)[0] = 2
	ok(t, w.Restore(s))
	equal(t, "the element", (*held).([]int)[0], 1)
}

func TestACycleIsAnErrorAndHasAChecksum(t *testing.T) {
	type tree struct{ Kids []tree }
	ring, kids := &stats{}, make([]tree, 2)
	ring.Next, kids[0].Kids, kids[1].Kids = ring, kids, kids
	for _, v := range []ecs.ComponentValue{ecs.Value(kit{Stats: ring}), ecs.Value(tree{kids})} {
		w := ecs.NewWorld()
		_, err := ecs.NewPool(w, "p", ecs.Prefab{v}, pools.Config{})
		fails(t, err, "circle")
		panics(t, func() { w.Spawn(v) }, "circle")
	}
	w := ecs.NewWorld()
	sum := w.Checksum()
	ecs.Resource[kit](w).Stats, ecs.Resource[tree](w).Kids, ecs.Resource[stats](w).Next = ring, kids, ring
	fails(t, w.Snapshot(new(ecs.Snapshot)), "kit.Stats", "circle")
	equal(t, "the checksum changed", w.Checksum() != sum, true)
}

func TestASharedFieldIsLeftOutOfChecksumsAndSavesAndComesFromThePrefab(t *testing.T) {
	type part struct {
		N     int
		skin  *texture `ecs:"shared"`
		Route []int    `ecs:"shared"`
	}
	type look struct {
		Parts  []part
		ByName map[string]part
	}
	setUp := func(p part) (*ecs.World, *ecs.Pool) {
		w := ecs.NewWorld()
		*ecs.Resource[part](w) = p
		return w, newPool(t, w, "p", ecs.Prefab{ecs.Value(look{[]part{p}, map[string]part{"a": p}})}, pools.Config{})
	}
	mine := part{1, &texture{t.Fail}, []int{2}}
	old, pool := setUp(part{1, skin, []int{1}})
	w, other := setUp(mine)
	e, _ := pool.Spawn()
	other.Spawn()
	equal(t, "the checksums", w.Checksum(), old.Checksum())
	equal(t, "the saves", slices.Equal(saved(t, w), saved(t, old)), true)
	ecs.NewAccessor[look](old).Get(e).Parts[0].N = 7
	ok(t, load(w, saved(t, old)))
	got := ecs.NewAccessor[look](w).Get(e)
	equal(t, "what is saved", got.Parts[0].N, 7)
	for _, p := range []part{got.Parts[0], got.ByName["a"], *ecs.Resource[part](w)} {
		equal(t, "it is this world's", p.skin == mine.skin && &p.Route[0] == &mine.Route[0], true)
	}
}

func TestARowThatWasDeletedFromASliceNeverLeadsToAnotherEntity(t *testing.T) {
	w := ecs.NewWorld()
	grids := ecs.NewAccessor[[][]int](w)
	a, b := w.Spawn(ecs.Value([][]int{{1}, {2}, {3}})), w.Spawn(ecs.Value([][]int{nil}))
	rows := grids.Get(a)
	*rows = append((*rows)[:1], (*rows)[2:]...) // the last row is also beyond the end
	grids.Set(a, [][]int{{1}, nil})
	grids.Set(b, [][]int{{7}})
	grids.Set(a, [][]int{{4}, nil, {6}})
	equal(t, "values", fmt.Sprint(*grids.Get(a), *grids.Get(b)), "[[4] [] [6]] [[7]]")
}

func TestAMapOfSlicesReusesItsElementsBuffers(t *testing.T) {
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	p := newPool(t, w, "p", ecs.Prefab{ecs.Value(map[string][]int{"a": {1, 2}, "b": {3, 4}})}, pools.Config{Warm: 2})
	p.Spawn()
	ok(t, w.Snapshot(s))
	noAllocs(t, func() {
		p.Spawn()
		p.Clear()
		_, _ = w.Restore(s), w.Snapshot(s)
	})
}

func TestRestoreHandsOnNoSliceThatHoldsAnotherEntitysRow(t *testing.T) {
	type deck struct {
		Top  []int
		Rest [][]int
	}
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	decks := ecs.NewAccessor[deck](w)
	a, b := w.Spawn(ecs.Value(deck{Top: []int{1}})), w.Spawn(ecs.Value(deck{Rest: [][]int{{2}}}))
	ok(t, w.Snapshot(s))
	top := decks.Get(a).Top
	decks.Get(a).Rest, decks.Get(b).Rest = [][]int{{0}, top}, nil
	ok(t, w.Restore(s))
	decks.Set(b, deck{Rest: [][]int{{3}, {4}}})
	equal(t, "the other's top", decks.Get(a).Top[0], 1)
}
