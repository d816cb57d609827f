package ecs_test

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// effect is a family of types that hold a number.
type effect[T any] struct{ N int }

type switcher struct {
	spare ecs.ComponentValue
	flip  func(ecs.Entity)
	has   func(ecs.Entity) bool
	count func() int
}

func switcherOf[T any](w *ecs.World) switcher {
	a := ecs.NewAccessor[effect[T]](w)
	return switcher{ecs.Spare[effect[T]](), func(e ecs.Entity) { _ = a.Remove(e) || a.Set(e, effect[T]{e.Index()}) }, a.Has, ecs.NewQuery1[effect[T]](w).Count}
}

func switchers(w *ecs.World) []switcher {
	return []switcher{
		switcherOf[[0]int](w), switcherOf[[1]int](w), switcherOf[[2]int](w), switcherOf[[3]int](w), switcherOf[[4]int](w), switcherOf[[5]int](w),
		switcherOf[[6]int](w), switcherOf[[7]int](w), switcherOf[[8]int](w), switcherOf[[9]int](w), switcherOf[[10]int](w), switcherOf[[11]int](w),
		switcherOf[[12]int](w), switcherOf[[13]int](w), switcherOf[[14]int](w), switcherOf[[15]int](w),
	}
}

func withSpares(all []switcher) ecs.Prefab {
	prefab := ecs.Prefab{ecs.Value(Position{})}
	for _, s := range all {
		prefab = append(prefab, s.spare)
	}
	return prefab
}

func TestSparesSwitchedAtRandomAllocateNothingFromTheFirstCall(t *testing.T) {
	w := ecs.NewWorld()
	all, q := switchers(w)[:ecs.MaxSpares], ecs.NewQuery1[Position](w)
	p := newPool(t, w, "enemy", withSpares(all), pools.Config{Warm: 300, Max: 300})
	random, enemies := rand.New(rand.NewPCG(1, 1)), make([]ecs.Entity, 300)
	churn := func() {
		for range 3000 {
			if e := &enemies[random.IntN(len(enemies))]; !w.Alive(*e) || random.IntN(10) == 0 {
				w.Despawn(*e)
				*e, _ = p.Spawn()
			} else {
				all[random.IntN(len(all))].flip(*e)
			}
		}
	}
	noAllocs(t, func() {
		churn()
		for range q.All() {
			churn()
			break
		}
	})
	for _, s := range all {
		want := 0
		for _, e := range enemies {
			if s.has(e) {
				want++
			}
		}
		equal(t, "Count", s.count(), want)
		equal(t, "some have it", want > 0 && want < len(enemies), true)
	}
	ok(t, w.CheckInvariants())
}

func TestTooManySparesAreAnError(t *testing.T) {
	w := ecs.NewWorld()
	_, err := ecs.NewPool(w, "enemy", withSpares(switchers(w)), pools.Config{})
	fails(t, err, "16 spares", "limit of 15")
}

func TestASpareStartsPresentOnlyIfItIsGivenAValue(t *testing.T) {
	w := ecs.NewWorld()
	health, spare, value := ecs.NewAccessor[Health](w), ecs.Spare[Health](), ecs.Value(Health{3})
	bare := newPool(t, w, "bare", ecs.Prefab{spare}, pools.Config{})
	for _, prefab := range []ecs.Prefab{{spare, value}, {value, spare}} {
		e, _ := newPool(t, w, "pool"+w.Spawn().String(), prefab, pools.Config{}).Spawn()
		equal(t, "from the prefab", *health.Get(e), Health{3})
		equal(t, "one-off", *health.Get(w.Spawn(prefab...)), Health{3})
	}
	given, _ := ecs.NewSpawner1[Health](bare).Spawn(Health{4})
	equal(t, "from a spawner", *health.Get(given), Health{4})
	w.Despawn(given)
	next, _ := bare.Spawn()
	equal(t, "the next in its row, or a one-off, has one", health.Has(next) || health.Has(w.Spawn(spare)), false)
	ecs.NewSpawner1[Health](bare).SpawnBatch(3, nil)
	equal(t, "Count", ecs.NewQuery1[Health](w).Count(), 4+3)
}

func TestAnOptionalSpareIsNilWhereItIsAbsent(t *testing.T) {
	w := ecs.NewWorld(ecs.WithWorkers(2))
	defer w.Close()
	p := newPool(t, w, "enemy", ecs.Prefab{ecs.Value(Number(0)), ecs.Spare[Health]()}, pools.Config{})
	health, q := ecs.NewAccessor[Health](w), ecs.NewQuery2[Number, Health](w, ecs.Optional[Health]())
	for i := range 5000 {
		if e, _ := p.Spawn(); i%7 < 3 {
			health.Set(e, Health{int32(e.Index())})
		}
	}
	chunk := func(entities []ecs.Entity, visits []Number, values []Health) {
		for i, e := range entities {
			if values == nil && !health.Has(e) || values != nil && &values[i] == health.Get(e) {
				visits[i]++
			}
		}
	}
	q.Chunks(chunk)
	q.ParallelChunks(chunk)
	for e, row := range q.All() {
		visits, value := row.Get()
		equal(t, "its value", value, health.Get(e))
		equal(t, "right visits", *visits, 2)
	}
	equal(t, "counts", [2]int{q.Count(), ecs.NewQuery0(w, ecs.Without[Health]()).Count()}, [2]int{5000, 2856})
}

func TestASpareThatIsRemovedKeepsNothingAlive(t *testing.T) {
	w, _, _ := fleet(t, 1, pools.Config{})
	boxes, e := ecs.NewAccessor[*box](w), w.Spawn(ecs.Spare[*box]())
	for _, remove := range []func(){
		func() { boxes.Remove(e) }, func() { inLoop(w, func() { boxes.Remove(e) }) }, func() { boxes.RemoveAll(ecs.NewQuery0(w)) },
		func() {
			held := *boxes.Get(e)
			boxes.Remove(e)
			inLoop(w, func() { boxes.Set(e, held); boxes.Remove(e) })
		},
	} {
		held := new(box)
		watched := weak.Make(held)
		boxes.Set(e, held)
		remove()
		runtime.GC()
		equal(t, "what it pointed to", watched.Value(), nil)
	}
	runtime.KeepAlive(w)
}

func TestASaveOpensWhicheverComponentsAreSparesOnEitherSide(t *testing.T) {
	prefabs := []ecs.Prefab{{ecs.Value(Position{})}, {ecs.Value(Position{}), ecs.Spare[Health](), ecs.Spare[Label]()}, {ecs.Spare[Position](), ecs.Spare[Frozen]()}}
	for _, before := range prefabs {
		old := ecs.NewWorld()
		p, e := newPool(t, old, "enemy", before, pools.Config{}), [3]ecs.Entity{}
		for i := range e {
			e[i], _ = ecs.NewSpawner1[Position](p).Spawn(Position{X: float32(i)})
		}
		ecs.NewAccessor[Health](old).Set(e[1], Health{7})
		ecs.NewAccessor[Position](old).Remove(e[2])
		for i, after := range prefabs {
			w := ecs.NewWorld()
			newPool(t, w, "enemy", after, pools.Config{})
			health, positions := ecs.NewAccessor[Health](w), ecs.NewAccessor[Position](w)
			ok(t, load(w, saved(t, old))) // a spare that nobody has need not be known
			ok(t, w.CheckInvariants())
			sameSet(t, visited(ecs.NewQuery1[Health](w).All()), e[1])
			sameSet(t, visited(ecs.NewQuery1[Position](w).All()), e[0], e[1])
			equal(t, "values", [2]float32{float32(health.Get(e[1]).Points), positions.Get(e[1]).X}, [2]float32{7, 1})
			if i == 1 {
				noAllocs(t, func() { health.Set(e[0], Health{}) })
			}
		}
	}
}

func TestArcheRefusesAWorldWithSpares(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(ecs.Spare[Health]())
	panics(t, func() { w.Arche(func(*arche.World) {}) }, "spare")
}

func TestASpareThatIsBothOptionalAndExcludedIsNil(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(ecs.Spare[Health]())
	var got []*Health
	for _, row := range ecs.NewQuery1[Health](w, ecs.Optional[Health](), ecs.Without[Health]()).All() {
		got = append(got, row.Get())
	}
	sameList(t, got, nil)
}

func TestTablesThatDifferOnlyInTheirSparesKeepTheirOwnRows(t *testing.T) {
	w := ecs.NewWorld()
	plain := newPool(t, w, "plain", ecs.Prefab{ecs.Value(Position{}), ecs.Value(Health{1})}, pools.Config{})
	spare := newPool(t, w, "spare", ecs.Prefab{ecs.Value(Position{}), ecs.Value(Health{2}), ecs.Spare[Health]()}, pools.Config{})
	want := map[ecs.Entity]Health{}
	for range 100 {
		for i, p := range []*ecs.Pool{plain, spare} {
			e, _ := p.Spawn()
			want[e] = Health{int32(i + 1)}
		}
	}
	health := ecs.NewAccessor[Health](w)
	for e, v := range want {
		equal(t, "Health", *health.Get(e), v)
	}
	ok(t, w.CheckInvariants())
}
