package ecs_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// padded has a different layout where an int has 32 bits.
type padded struct {
	Flag  bool
	Count int
	Small int16
	Wide  [40]float64
	Name  string
	List  []struct {
		On bool
		N  uint
	}
	Pool   *ecs.Pool
	When   time.Time
	Cache  int `cbor:"-"`
	hidden int8
}

func (p *padded) CopyFrom(src *padded) {
	list := append(p.List[:0], src.List...)
	*p = *src
	p.List = list
}

type likes struct{ Much int }

// sample is a world with every kind of state.
type sample struct {
	*ecs.World
	pool *ecs.Pool
	e    [4]ecs.Entity
}

func newSample(t *testing.T, c pools.Config, more ...ecs.ComponentValue) sample {
	s := sample{World: ecs.NewWorld()}
	c.Max, c.Overflow = 100, pools.EvictOldest
	s.pool = newPool(t, s.World, "ship", append(slices.Clone(moving), more...), c)
	for i := range s.e {
		s.e[i], _ = ecs.NewSpawner1[Position](s.pool).Spawn(Position{X: float32(i)})
	}
	value := padded{Flag: true, Count: -2, Small: 3, Name: "x", Pool: s.pool, When: time.Unix(5, 6).UTC()}
	value.List = slices.Grow(value.List, 2)[:2]
	ecs.NewAccessor[padded](s.World).Set(s.e[0], value)
	ecs.NewAccessor[Health](s.World).Set(s.e[1], Health{4})
	for _, child := range s.e[1:3] {
		ok(t, s.SetParent(child, s.e[0]))
		ecs.RelationOf[likes](s.World).Link(s.e[0], child, likes{1})
	}
	s.SetEnabled(s.e[2], false)
	ecs.Resource[Odd](s.World).E = 5
	return s
}

func (s sample) padded() *padded { return ecs.NewAccessor[padded](s.World).Get(s.e[0]) }

func differing(a, b *ecs.World) (names []string) {
	x, y := maps.Collect(a.Checksums()), maps.Collect(b.Checksums())
	for _, parts := range []map[string]uint64{x, y} {
		for name := range parts {
			if x[name] != y[name] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// CI runs this with 32 bits too.
func TestAChecksumIsTheSameOnEveryPlatform(t *testing.T) {
	s := newSample(t, pools.Config{})
	equal(t, "all but the pools", s.Checksum()-maps.Collect(s.Checksums())["pools"], 8941720301281523107)
	ecs.EventsOf[Label](s.World).Send(Label{})
	equal(t, "Checksum", s.Checksum(), 17877496659672402680)
}

func TestEveryKindOfStateCountsUnderItsName(t *testing.T) {
	const in = "github.com/respawn-ecs/respawn/ecs_test."
	for i, c := range []struct {
		name   string
		change func(sample)
	}{
		{in + "padded", func(s sample) { s.padded().hidden = 1 }},
		{in + "padded", func(s sample) { s.padded().Wide[39] = math.Copysign(0, -1) }},
		{in + "padded", func(s sample) { s.padded().List[1].N = 1 }},
		{in + "padded", func(s sample) { s.padded().List = s.padded().List[:1] }},
		{in + "padded", func(s sample) { s.padded().Name = "y" }},
		{in + "padded", func(s sample) { s.padded().Pool = newPool(t, s.World, "other", nil, pools.Config{}) }},
		{in + "padded", func(s sample) { s.padded().When = s.padded().When.Add(1) }},
		{in + "Position", func(s sample) {
			a := ecs.NewAccessor[Position](s.World)
			*a.Get(s.e[2]), *a.Get(s.e[3]) = *a.Get(s.e[3]), *a.Get(s.e[2])
		}},
		{in + "Frozen", func(s sample) { ecs.NewAccessor[Frozen](s.World).Set(s.e[3], Frozen{}) }},
		{in + "Odd", func(s sample) { ecs.Resource[Odd](s.World).E = 0 }},
		{in + "Trail", func(s sample) { ecs.Resource[Trail](s.World).Seen = map[int]bool{1: false} }},
		{in + "likes", func(s sample) { ecs.RelationOf[likes](s.World).Get(s.e[0], s.e[1]).Much++ }},
		{in + "likes", func(s sample) {
			r := ecs.RelationOf[likes](s.World)
			r.Unlink(s.e[0], s.e[1])
			r.Link(s.e[0], s.e[1], likes{1})
		}},
		{"entities", func(s sample) { s.Spawn() }},
		{"entities", func(s sample) { s.SetEnabled(s.e[2], true) }},
		{"hierarchy", func(s sample) { ok(t, s.SetParent(s.e[1], s.e[0])) }},
		{in + "Label", func(s sample) { ecs.EventsOf[Label](s.World).Send(Label{}) }},
		{in + "Label", func(s sample) { ecs.EventsOf[Label](s.World).SendAll(make([]Label, 2)) }},
		{"tick", func(s sample) { ecs.NewSchedule(s.World, time.Second).Tick() }},
	} {
		a, b := newSample(t, pools.Config{}), newSample(t, pools.Config{})
		if c.change(b); a.Checksum() == b.Checksum() || !slices.Equal(differing(a.World, b.World), []string{c.name}) {
			t.Errorf("change %d: the parts that differ are %q, not %q", i, differing(a.World, b.World), c.name)
		}
	}
}

func TestWhatIsNotStateDoesNotCount(t *testing.T) {
	a, b := newSample(t, pools.Config{}), newSample(t, pools.Config{Warm: 90}, ecs.Spare[Health](), ecs.Spare[Frozen](), ecs.Spare[Label]())
	b.padded().Cache = 1
	ecs.EventsOf[int](b.World).NewReader("extra")
	ecs.EventsOf[int](a.World).Send(2)
	ecs.EventsOf[int](b.World).Send(1)
	ecs.EventsOf[Health](b.World).SendAll(nil)
	ecs.NewWatcher[Position](b.World)
	ecs.RelationOf[Frozen](b.World).Reserve(9)
	ecs.Resource[Trail](b.World).Points = []int{}
	ecs.Register[Label](b.World, ecs.Local())
	ecs.Resource[Label](b.World).Text = "mine"
	ecs.NewAccessor[Label](b.World).Set(b.e[3], Label{"selected"})
	ecs.RelationOf[Label](b.World).Link(b.e[0], b.e[0], Label{})
	b.Shrink()
	sameList(t, differing(a.World, b.World))
	equal(t, "Checksum", b.Checksum(), a.Checksum())
}

func TestAChecksumSurvivesASaveAndASnapshot(t *testing.T) {
	g, fresh, s := newGame(t), newGame(t), new(ecs.Snapshot)
	g.play(40)
	for _, w := range []*ecs.World{g.World, fresh.World} {
		ecs.Register[Rich](w)
		ecs.RelationOf[likes](w)
	}
	all, r := slices.Collect(g.Entities()), ecs.RelationOf[likes](g.World)
	for i := range 40 {
		if source, target := all[i%len(all)], all[i*i%len(all)]; !r.Unlink(source, target) {
			r.Link(source, target, likes{i})
		}
	}
	want := g.Checksum()
	ok(t, g.Snapshot(s))
	e := g.Spawn()
	rich := richValue(e, g.sparks)
	rich.When = time.Now()
	ecs.NewAccessor[Rich](g.World).Set(e, rich)
	ok(t, load(fresh.World, saved(t, g.World)))
	equal(t, "loaded", fresh.Checksum(), g.Checksum())
	ok(t, g.Restore(s))
	equal(t, "restored", g.Checksum(), want)
}

func TestInsideALoopAChecksumIsWhatItWillBeAfterwards(t *testing.T) {
	s := newSample(t, pools.Config{}, ecs.Spare[Frozen]())
	var inside uint64
	inLoop(s.World, func() {
		s.Despawn(s.e[3])
		for range 40 {
			s.pool.Spawn()
		}
		ecs.NewAccessor[Label](s.World).Set(s.e[0], Label{"new"})
		ecs.NewAccessor[Frozen](s.World).Set(s.e[0], Frozen{})
		ecs.NewAccessor[Health](s.World).Remove(s.e[1])
		s.SetEnabled(s.e[1], false)
		noAllocs(t, func() { inside = s.Checksum() })
	})
	equal(t, "Checksum", s.Checksum(), inside)
}

func TestTheFirstChecksumAllocatesNothing(t *testing.T) {
	s := newSample(t, pools.Config{})
	noAllocs(t, func() { s.Checksum() })
}

func TestLocalResourcesAndEventsAreLeftAlone(t *testing.T) {
	type peers struct{ byName map[string]func() }
	w, s := ecs.NewWorld(), new(ecs.Snapshot)
	ecs.Register[peers](w, ecs.Local())
	ecs.Register[Loose](w, ecs.Local())
	ok(t, w.Snapshot(s)) // before either is first used
	sounds, file := ecs.EventsOf[Loose](w), saved(t, w)
	reader := sounds.NewReader("speaker")
	for _, goBack := range []func() error{func() error { return w.Restore(s) }, func() error { return load(w, file) }} {
		ecs.Resource[peers](w).byName = map[string]func(){"a": nil}
		sounds.Send(Loose{new(1)})
		ok(t, w.Snapshot(new(ecs.Snapshot)))
		sameList(t, saved(t, w), file...)
		ok(t, goBack())
		equal(t, "peers", len(ecs.Resource[peers](w).byName), 1)
		equal(t, "sounds", len(slices.Collect(reader.All())), 1)
	}
}

func TestAnEntitysPoolCountsByItsName(t *testing.T) {
	// Each entity is spawned from the pool that is named by one letter.
	world := func(made, spawned string) *ecs.World {
		w := ecs.NewWorld()
		for _, name := range made {
			newPool(t, w, string(name), moving, pools.Config{})
		}
		for _, name := range spawned {
			w.PoolNamed(string(name)).Spawn()
		}
		var inside uint64
		inLoop(w, func() { inside = w.Checksum() })
		equal(t, "inside a loop", inside, w.Checksum())
		return w
	}
	sameList(t, differing(world("ab", "aa"), world("ab", "bb")), "pools")
	sameList(t, differing(world("ab", "ab"), world("ab", "ba")), "pools")
	sameList(t, differing(world("ab", "ab"), world("cba", "ab")))
	shared := world("ab", "aa")
	shared.PoolNamed("b").WarmUp(5)
	sameList(t, differing(shared, world("a", "aa")))
}

func TestTheCountOfEventsSurvivesALoadWhereTheTypeIsNotKnownYet(t *testing.T) {
	w, fresh, s := ecs.NewWorld(), ecs.NewWorld(), new(ecs.Snapshot)
	ecs.Register[Health](w, ecs.NotSaved())
	ecs.EventsOf[Health](w).Send(Health{})
	ecs.EventsOf[Label](w).SendAll(make([]Label, 3))
	ok(t, load(fresh, saved(t, w)))
	ok(t, fresh.Snapshot(s))
	loaded := w.Checksum()
	for range 2 {
		equal(t, "Checksum", fresh.Checksum(), w.Checksum())
		sameList(t, saved(t, fresh), saved(t, w)...)
		ecs.EventsOf[Label](w).Send(Label{})
		ecs.EventsOf[Label](fresh).Send(Label{})
	}
	ok(t, load(fresh, saved(t, w)))
	noAllocs(t, func() { fresh.Checksum() })
	equal(t, "loaded again", fresh.Checksum(), w.Checksum())
	ok(t, fresh.Restore(s))
	equal(t, "restored", fresh.Checksum(), loaded)
}
