package ecs_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func saved(t testing.TB, w *ecs.World) []byte {
	t.Helper()
	var file bytes.Buffer
	ok(t, w.Save(&file))
	return file.Bytes()
}

func load(w *ecs.World, file []byte) error { return w.Load(bytes.NewReader(file)) }

func TestTheFutureRepeatsAfterALoad(t *testing.T) {
	g, path := newGame(t), filepath.Join(t.TempDir(), "game.save")
	g.play(40)
	ok(t, g.SaveFile(path))
	file, want := saved(t, g.World), g.play(40)
	for _, into := range []*game{newGame(t), g} {
		ok(t, into.LoadFile(path))
		equal(t, "saved again", bytes.Equal(saved(t, into.World), file), true)
		equal(t, "the future", into.play(40), want)
	}
}

func TestOldHandlesAreRightAfterALoad(t *testing.T) {
	w, p, ships := fleet(t, 3, pools.Config{})
	w.Despawn(ships[0])
	heir, _ := p.Spawn()
	w.Despawn(ships[1])
	fresh, pool, _ := fleet(t, 7, pools.Config{})
	ok(t, load(fresh, saved(t, w)))
	pool.Spawn()
	equal(t, "alive", [4]bool{fresh.Alive(ships[0]), fresh.Alive(ships[1]), fresh.Alive(ships[2]), fresh.Alive(heir)}, [4]bool{false, false, true, true})
}

type Inner struct{ Depth int }

// Rich has a field of each kind that a save covers.
type Rich struct {
	Inner
	Text    string
	Bytes   []byte
	Empty   []int
	Grid    [2][2]int8
	Big     uint64
	Small   float64
	Targets map[ecs.Entity][]string
	Friend  ecs.Entity
	Ammo    []*ecs.Pool
	Next    *Rich
	When    time.Time
	Cache   func() `cbor:"-"`
}

func richValue(e ecs.Entity, p *ecs.Pool) Rich {
	return Rich{
		Inner: Inner{-3}, Text: "naïve \xff", Bytes: []byte{0, 1}, Empty: []int{}, Grid: [2][2]int8{{1, 2}, {3, -4}}, Big: math.MaxUint64, Small: 5e-324,
		Targets: map[ecs.Entity][]string{e: {"a"}, {}: nil}, Friend: e, Ammo: []*ecs.Pool{p, nil}, Next: &Rich{Text: "inner"}, When: time.Unix(1e9, 7).UTC(),
	}
}

func TestEveryKindOfFieldComesBack(t *testing.T) {
	w, p, ships := fleet(t, 2, pools.Config{})
	nan := math.Float32frombits(0x7fc00123)
	ecs.NewAccessor[Rich](w).Set(ships[0], richValue(ships[1], p))
	ecs.NewAccessor[Position](w).Set(ships[0], Position{nan, float32(math.Copysign(0, -1))})
	fresh, pool, _ := fleet(t, 0, pools.Config{})
	rich := ecs.NewAccessor[Rich](fresh)
	ok(t, load(fresh, saved(t, w)))
	got := *rich.Get(ships[0])
	equal(t, "the pool", got.Ammo[0], pool)
	if want := richValue(ships[1], pool); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	at := ecs.NewAccessor[Position](fresh).Get(ships[0])
	equal(t, "bits", [2]uint32{math.Float32bits(at.X), math.Float32bits(at.Y)}, [2]uint32{0x7fc00123, 1 << 31})
}

func TestAGamesNextVersionOpensItsOldSaves(t *testing.T) {
	type before struct{ Kept, Removed int }
	type after struct {
		Added string
		Kept  int64
	}
	old := ecs.NewWorld()
	ecs.Register[before](old, ecs.SaveAs("stats"))
	e, _ := newPool(t, old, "hero", ecs.Prefab{ecs.Value(before{1, 2})}, pools.Config{Warm: 1, Max: 1}).Spawn()
	w := ecs.NewWorld()
	ecs.Register[after](w, ecs.SaveAs("stats"))
	added := newPool(t, w, "added", moving, pools.Config{Warm: 5})
	added.Spawn()
	hero := newPool(t, w, "hero", ecs.Prefab{ecs.Value(after{Added: "prefab"}), ecs.Value(Health{})}, pools.Config{Warm: 3, Max: 3, Overflow: pools.EvictOldest})
	ok(t, load(w, saved(t, old)))
	ok(t, w.CheckInvariants())
	equal(t, "value", *ecs.NewAccessor[after](w).Get(e), after{"prefab", 1})
	equal(t, "pool", w.PoolOf(e), hero)
	equal(t, "Len, Max and idle", [4]int{w.Len(), hero.Config().Max, hero.Stats().Idle, added.Stats().Idle}, [4]int{1, 3, 2, 5})
}

func TestAnUnknownTypeOrPoolIsNamed(t *testing.T) {
	w, _, ships := fleet(t, 1, pools.Config{})
	ecs.NewAccessor[Health](w).Set(ships[0], Health{})
	fails(t, load(ecs.NewWorld(), saved(t, w)), `pool "ship"`, "NewPool")
	fresh, _, _ := fleet(t, 2, pools.Config{})
	fails(t, load(fresh, saved(t, w)), "ecs_test.Health", "Register")
	ecs.Register[Label](fresh, ecs.SaveAs("same"))
	ecs.Register[Position](fresh, ecs.SaveAs("same"))
	fails(t, fresh.Save(new(bytes.Buffer)), "share the name", `"same"`)
	equal(t, "Len", fresh.Len(), 2)
}

func TestAFieldThatChangedItsTypeIsNamed(t *testing.T) {
	type text struct{ Points string }
	old, w := ecs.NewWorld(), ecs.NewWorld()
	ecs.Register[Health](old, ecs.SaveAs("health"))
	ecs.Register[text](w, ecs.SaveAs("health"))
	old.Spawn(ecs.Value(Health{1}))
	fails(t, load(w, saved(t, old)), `"health"`, "Points")
}

type oneWay struct{ N int }

func (oneWay) MarshalText() ([]byte, error) { return nil, nil }

func TestWhatCannotBeSavedIsNamedAndNothingIsWritten(t *testing.T) {
	type node struct{ Next *node }
	loop, shared := &node{}, new(int)
	loop.Next = loop
	var deep *node
	for range 1000 {
		deep = &node{deep}
	}
	_, foreign, _ := fleet(t, 0, pools.Config{})
	type link struct {
		ecs.Entity
		Damage int
	}
	type renamed *ecs.Pool
	for field, value := range map[string]ecs.ComponentValue{
		"OnHit":       ecs.Value(struct{ OnHit func() }{}),
		"secret":      ecs.Value(struct{ secret int }{1}),
		"List[].Pipe": ecs.Value(struct{ List []struct{ Pipe chan int } }{}),
		"Anything":    ecs.Value(struct{ Anything any }{1}),
		"Hidden": ecs.Value(struct {
			Hidden int `json:"-"`
		}{}),
		"UnmarshalText": ecs.Value(struct{ Half oneWay }{}),
		"link.Entity":   ecs.Value(link{}),
		"}.link.Entity": ecs.Value(struct{ link }{}),
		"}.Pool":        ecs.Value(struct{ *ecs.Pool }{}),
		"Renamed":       ecs.Value(struct{ Renamed renamed }{}),
		"NoItems":       ecs.Value(struct{ NoItems *[]int }{new([]int)}),
		"Never":         ecs.Value(struct{ Never *time.Time }{new(time.Time)}),
		"Second":        ecs.Value(struct{ First, Second *int }{shared, shared}),
		"Loop":          ecs.Value(struct{ Loop *node }{loop}),
		"Deep":          ecs.Value(struct{ Deep *node }{deep}),
		"Ammo":          ecs.Value(struct{ Ammo *ecs.Pool }{foreign}),
	} {
		w, path := ecs.NewWorld(), filepath.Join(t.TempDir(), "game.save")
		ok(t, os.WriteFile(path, []byte("the last save"), 0o600))
		w.Spawn(value)
		fails(t, w.SaveFile(path), field, "cannot be saved")
		kept, err := os.ReadFile(path)
		ok(t, err)
		equal(t, "the file", string(kept), "the last save")
	}
}

func TestAPointerToAResourceIsRefused(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(ecs.Value(struct{ Score *Health }{ecs.Resource[Health](w)}))
	fails(t, w.Save(new(bytes.Buffer)), "Score", "shared")
}

func TestATagThatGainsAFieldTakesItFromThePrefab(t *testing.T) {
	old, w := ecs.NewWorld(), ecs.NewWorld()
	ecs.Register[Frozen](old, ecs.SaveAs("frozen"))
	ecs.Register[Health](w, ecs.SaveAs("frozen"))
	e, _ := newPool(t, old, "ice", ecs.Prefab{ecs.Value(Frozen{})}, pools.Config{}).Spawn()
	newPool(t, w, "ice", ecs.Prefab{ecs.Value(Health{5})}, pools.Config{})
	ok(t, load(w, saved(t, old)))
	equal(t, "value", *ecs.NewAccessor[Health](w).Get(e), Health{5})
}

func TestAReservationMadeAtRunTimeComesBack(t *testing.T) {
	old, p, _ := fleet(t, 1, pools.Config{})
	ok(t, p.Configure(pools.Config{Warm: 10_000, Max: 10_000}))
	w, loaded, _ := fleet(t, 0, pools.Config{})
	ok(t, load(w, saved(t, old)))
	equal(t, "Config", loaded.Config(), p.Config())
	equal(t, "Stats", loaded.Stats(), p.Stats())
	noAllocs(t, func() {
		for range 9999 {
			loaded.Spawn()
		}
	})
}

func TestATypeThatIsNotSavedComesFromThePrefab(t *testing.T) {
	type sound struct{ play func() int }
	setUp := func(n int) (*ecs.World, *ecs.Pool) {
		w := ecs.NewWorld()
		ecs.Register[sound](w, ecs.NotSaved())
		ecs.Resource[sound](w).play = func() int { return -n }
		return w, newPool(t, w, "bell", ecs.Prefab{ecs.Value(sound{func() int { return n }})}, pools.Config{})
	}
	old, p := setUp(1)
	pooled, _ := p.Spawn()
	oneOff := old.Spawn(ecs.Value(sound{func() int { return 0 }}))
	w, _ := setUp(2)
	ok(t, load(w, saved(t, old)))
	sounds := ecs.NewAccessor[sound](w)
	equal(t, "component and resource", [2]int{sounds.Get(pooled).play(), ecs.Resource[sound](w).play()}, [2]int{2, -2})
	equal(t, "the one-off's is zero", sounds.Get(oneOff).play == nil, true)
}

func TestAZeroResourceNeedNotBeKnownToTheLoader(t *testing.T) {
	old, w := ecs.NewWorld(), ecs.NewWorld()
	ecs.Resource[Odd](old)
	ecs.Resource[Health](old)
	health := ecs.Resource[Health](w)
	health.Points = 5
	ok(t, load(w, saved(t, old)))
	equal(t, "a known one", *health, Health{})
}

func TestSavesCanFollowEachOtherInAStream(t *testing.T) {
	w, p, _ := fleet(t, 1, pools.Config{})
	var stream bytes.Buffer
	ok(t, w.Save(&stream))
	p.Spawn()
	ok(t, w.Save(&stream))
	for want := 1; want <= 2; want++ {
		ok(t, w.Load(&stream))
		equal(t, "Len", w.Len(), want)
	}
}

// The fixture is kept for good: it is game's fortieth tick, with a Rich entity,
// and its log is the next ten.
func TestAVersion1SaveOpens(t *testing.T) {
	g := newGame(t)
	rich := ecs.NewQuery1[Rich](g.World)
	ok(t, g.LoadFile("testdata/game.v1"))
	equal(t, "Rich entities", rich.Count(), 1)
	for e, row := range rich.All() {
		if want := richValue(e, g.sparks); !reflect.DeepEqual(*row.Get(), want) {
			t.Fatalf("got %+v, want %+v", *row.Get(), want)
		}
	}
	want, err := os.ReadFile("testdata/game.v1.log")
	ok(t, err)
	equal(t, "the future", g.play(10), string(want))
}

func TestALocalComponentOrLinkNeedNotBeKnownToTheLoader(t *testing.T) {
	old, _, ships := fleet(t, 2, pools.Config{})
	ecs.Register[Label](old, ecs.Local())
	ecs.NewAccessor[Label](old).Set(ships[0], Label{"selected"})
	ecs.RelationOf[Label](old).Link(ships[0], ships[1], Label{})
	w, _, _ := fleet(t, 0, pools.Config{})
	ok(t, load(w, saved(t, old)))
	equal(t, "the checksum", w.Checksum(), old.Checksum())
}
