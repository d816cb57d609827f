package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestWithAndWithoutNarrowAQueryMadeBeforeItsArchetypes(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery1[Position](w, ecs.With[Velocity](), ecs.Without[Frozen]())
	w.Spawn(ecs.Value(Position{}))
	w.Spawn(ecs.Value(Position{}), ecs.Value(Velocity{}), ecs.Value(Frozen{}))
	sameSet(t, visited(q.All()))
	a, b := w.Spawn(moving...), w.Spawn(append(ecs.Prefab{ecs.Value(Health{})}, moving...)...)
	sameSet(t, visited(q.All()), a, b)
}

func TestAnOptionalComponentIsNilWhereAbsent(t *testing.T) {
	w, _, ships := fleet(t, 5, pools.Config{})
	ecs.NewAccessor[Health](w).Set(ships[2], Health{7})
	ecs.NewAccessor[Frozen](w).Set(ships[4], Frozen{})
	q := ecs.NewQuery3[Position, Health, Frozen](w, ecs.Optional[Health](), ecs.Optional[Frozen]())
	var absent, points, tagged int32
	for _, row := range q.All() {
		_, health, tag := row.Get()
		if health == nil {
			absent++
		} else {
			points += health.Points
		}
		if tag != nil {
			tagged++
		}
	}
	equal(t, "All", [3]int32{absent, points, tagged}, [3]int32{4, 7, 1})
	q.Chunks(func(entities []ecs.Entity, _ []Position, health []Health, _ []Frozen) {
		equal(t, "the slice is there", health != nil, entities[0] == ships[2])
	})
}

func TestTheWidestArityKeepsItsColumnsApart(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "wide", ecs.Prefab{
		ecs.Value(int8(0)), ecs.Value(int32(0)), ecs.Value(0.0), ecs.Value(""), ecs.Value(Odd{}), ecs.Value([4]int32{}), ecs.Value(Health{4}),
	}, pools.Config{Warm: 1})
	s := ecs.NewSpawner6[string, Odd, int8, float64, [4]int32, int32](p)
	for range 2 { // a hit, then a miss
		s.Spawn("a", Odd{E: 2}, 3, 4.5, [4]int32{3: 5}, 6)
	}
	type values struct {
		a int8
		b int32
		c float64
		d string
		e Odd
		f [4]int32
	}
	q, want := ecs.NewQuery6[int8, int32, float64, string, Odd, [4]int32](w), values{3, 6, 4.5, "a", Odd{E: 2}, [4]int32{3: 5}}
	equal(t, "Count", q.Count(), 2)
	for entity, row := range q.All() {
		a, b, c, d, e, f := row.Get()
		equal(t, "row", values{*a, *b, *c, *d, *e, *f}, want)
		equal(t, "from the prefab", *ecs.NewAccessor[Health](w).Get(entity), Health{4})
	}
	q.Chunks(func(_ []ecs.Entity, a []int8, b []int32, c []float64, d []string, e []Odd, f [][4]int32) {
		equal(t, "chunk", values{a[1], b[1], c[1], d[1], e[1], f[1]}, want)
	})
}

func TestAppendingToAChunkReachesNoOtherRow(t *testing.T) {
	w, _, ships := fleet(t, 3, pools.Config{})
	q := ecs.NewQuery1[Position](w)
	inLoop(w, func() {
		w.Despawn(ships[1])
		q.Chunks(func(entities []ecs.Entity, positions []Position) {
			equal(t, "capacities", [2]int{cap(entities), cap(positions)}, [2]int{1, 1})
		})
	})
}

func TestEightTypesAreHandedOutWithOptionalAndScatteredSpares(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "wide", ecs.Prefab{
		ecs.Value(int8(0)), ecs.Value(int16(0)), ecs.Value(int32(0)), ecs.Value(""), ecs.Value(Frozen{}), ecs.Value(Odd{}), ecs.Spare[Health](), ecs.Spare[Label](),
	}, pools.Config{Warm: 200})
	spawner := ecs.NewSpawner8[int8, int16, int32, string, Frozen, Odd, Health, Label](p)
	for i := range 200 {
		e, _ := spawner.Spawn(1, 2, int32(i), "a", Frozen{}, Odd{E: 3}, Health{int32(i)}, Label{"b"})
		_ = i%2 == 0 && ecs.NewAccessor[Health](w).Remove(e)
		_ = i%3 == 0 && ecs.NewAccessor[Label](w).Remove(e)
		_ = i%5 == 0 && ecs.NewAccessor[string](w).Remove(e)
	}
	for want, options := range map[int][]ecs.QueryOption{
		54: nil, 67: {ecs.Optional[string]()}, 100: {ecs.Optional[string](), ecs.Optional[Label]()},
	} {
		q, n := ecs.NewQuery8[int8, int16, int32, string, Frozen, Odd, Health, Label](w, options...), 0
		for _, row := range q.All() {
			a, b, i, text, tag, odd, health, label := row.Get()
			equal(t, "values", *a == 1 && *b == 2 && tag != nil && odd.E == 3 && health.Points == *i, true)
			equal(t, "optional ones", [2]bool{text != nil && *text == "a", label != nil && label.Text == "b"}, [2]bool{*i%5 != 0, *i%3 != 0})
			n++
		}
		equal(t, "visited and counted", [2]int{n, q.Count()}, [2]int{want, want})
	}
}
