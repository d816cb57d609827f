package work

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// reading returns the workloads that loop over entities or look them up.
func reading() []Workload {
	one, many := layout{}, layout{matching: 32}
	return []Workload{
		{Name: "All", Sides: sides{Respawn: with(one, ourAll), Ark: with(one, arkAll), Donburi: with(one, donburiAll), Volt: with(one, voltAll)}},
		{Name: "All, 32 archetypes", Sides: sides{Respawn: with(many, ourAll), Ark: with(many, arkAll), Donburi: with(many, donburiAll), Volt: with(many, voltAll)}},
		{Name: "All, 8 types", Sides: sides{ourEights, arkEights}},
		blaze{oneIn: 2}.workload("All, a spare that half have", ourBurnRows, arkBurnRows),
		blaze{oneIn: 100}.workload("All, a spare that 1% have", ourBurnRows, arkBurnRows),
		blaze{oneIn: 2, spreads: true}.workload("All, a spare that half have, after a change", ourBurnRows, arkBurnRows),
		blaze{oneIn: 100, spreads: true}.workload("All, a spare that 1% have, after a change", ourBurnRows, arkBurnRows),
		blaze{oneIn: 2}.workload("Chunks, a spare that half have", ourBurnChunks, arkBurnTables),
		{Name: "Random access", Sides: sides{Respawn: ourLookUp, Ark: arkLookUp, Donburi: donburiLookUp, Volt: voltLookUp}},
	}
}

func ourSpread(l layout, n int) (ours, *ecs.Query2[place, drift]) {
	w, tags := ours{World: ecs.NewWorld()}, respawnTags()
	l.each(n, func(i int32, _ bool, set int) {
		at, v := launch(int(i))
		w.Spawn(withTags([]ecs.ComponentValue{ecs.Value(at), ecs.Value(v)}, tags, set)...)
	})
	return w, ecs.NewQuery2[place, drift](w.World)
}

func arkSpread(l layout, n int) (arks, *ark.Filter2[place, drift]) {
	w := newArks()
	ids, tags, m := w.ids(2), arkTags(w.World), ark.NewMap2[place, drift](w.World)
	l.each(n, func(i int32, _ bool, set int) {
		at, v := m.Get(w.Unsafe().NewEntity(withTags(ids, tags, set)...))
		*at, *v = launch(int(i))
	})
	return w, w.movers()
}

func ourAll(l layout, n int) Trial {
	w, movers := ourSpread(l, n)
	return Trial{Run: func() { ourMoveRows(movers) }, Sum: w.sum}
}

func arkAll(l layout, n int) Trial {
	w, movers := arkSpread(l, n)
	return Trial{Run: func() { arkMoveRows(movers) }, Sum: w.sum}
}

//go:noinline
func ourMoveRows(movers *ecs.Query2[place, drift]) {
	for _, row := range movers.All() {
		at, v := row.Get()
		at.X += v.X
		at.Y += v.Y
	}
}

//go:noinline
func arkMoveRows(movers *ark.Filter2[place, drift]) {
	query := movers.Query()
	for query.Next() {
		at, v := query.Get()
		at.X += v.X
		at.Y += v.Y
	}
}

// blaze has a spare on some of the entities, at random, where Ark has an ordinary
// component and so a table of just those. If it spreads, one entity loses it and gains
// it again before each loop.
type blaze struct {
	oneIn   int
	spreads bool
}

func (b blaze) workload(name string, our func(*ecs.Query2[place, fire]), theirs func(*ark.Filter2[place, fire])) Workload {
	return Workload{Name: name, Share: b.oneIn, Sides: sides{with(our, b.ours), with(theirs, b.arks)}}
}

func (b blaze) ours(loop func(*ecs.Query2[place, fire]), n int) Trial {
	w := newOurs(append(prefabOf(2), ecs.Spare[fire]()), warm(n))
	fires, lit := ecs.NewAccessor[fire](w.World), inOrder(w.fill(n), shuffled(n, 1))[:max(1, n/b.oneIn)]
	for _, e := range lit {
		fires.Set(e, flame)
	}
	alight := ecs.NewQuery2[place, fire](w.World)
	return Trial{Sum: w.sum, Run: func() {
		if b.spreads {
			fires.Remove(lit[0])
			fires.Set(lit[0], flame)
		}
		loop(alight)
	}}
}

func (b blaze) arks(loop func(*ark.Filter2[place, fire]), n int) Trial {
	w := newArks(n)
	fires, lit := ark.NewMap[fire](w.World), inOrder(w.fill(2, n), shuffled(n, 1))[:max(1, n/b.oneIn)]
	for _, e := range lit {
		fires.Add(e, &flame)
	}
	alight := ark.NewFilter2[place, fire](w.World).Register()
	return Trial{Sum: w.sum, Run: func() {
		if b.spreads {
			fires.Remove(lit[0])
			fires.Add(lit[0], &flame)
		}
		loop(alight)
	}}
}

func ourEights(n int) Trial {
	w := newOurs(prefabOf(8), warm(n))
	w.fill(n)
	query := ecs.NewQuery8[place, drift, pad[[0]int], pad[[1]int], pad[[2]int], pad[[3]int], pad[[4]int], pad[[5]int]](w.World)
	return Trial{Sum: w.sum, Run: func() {
		for _, row := range query.All() {
			at, v, a, b, c, d, e, f := row.Get()
			at.X += v.X + a.X + b.X + c.X
			at.Y += v.Y + d.Y + e.Y + f.Y
		}
	}}
}

func arkEights(n int) Trial {
	w := newArks(n)
	w.fill(8, n)
	filter := ark.NewFilter8[place, drift, pad[[0]int], pad[[1]int], pad[[2]int], pad[[3]int], pad[[4]int], pad[[5]int]](w.World).Register()
	return Trial{Sum: w.sum, Run: func() {
		query := filter.Query()
		for query.Next() {
			at, v, a, b, c, d, e, f := query.Get()
			at.X += v.X + a.X + b.X + c.X
			at.Y += v.Y + d.Y + e.Y + f.Y
		}
	}}
}

func ourBurnRows(alight *ecs.Query2[place, fire]) {
	for _, row := range alight.All() {
		at, f := row.Get()
		at.X += f.X
		at.Y += f.Y
	}
}

func arkBurnRows(alight *ark.Filter2[place, fire]) {
	query := alight.Query()
	for query.Next() {
		at, f := query.Get()
		at.X += f.X
		at.Y += f.Y
	}
}

func ourBurnChunks(alight *ecs.Query2[place, fire]) {
	alight.Chunks(func(_ []ecs.Entity, places []place, fires []fire) { push(places, fires) })
}

func arkBurnTables(alight *ark.Filter2[place, fire]) {
	query := alight.Query()
	for query.NextTable() {
		push(query.GetColumns())
	}
}

// push is the loop over a table, the same code for both sides.
//
//go:noinline
func push(places []place, by []fire) {
	by = by[:len(places)]
	for i := range places {
		places[i].X += by[i].X
		places[i].Y += by[i].Y
	}
}

func ourLookUp(n int) Trial {
	w := newOurs(prefabOf(2), warm(n))
	handles, places := inOrder(w.fill(n), shuffled(n, 1)), ecs.NewAccessor[place](w.World)
	return Trial{Sum: w.sum, Run: func() {
		for _, e := range handles {
			places.Get(e).X++
		}
	}}
}

func arkLookUp(n int) Trial {
	w := newArks(n)
	handles, places := inOrder(w.fill(2, n), shuffled(n, 1)), ark.NewMap[place](w.World)
	return Trial{Sum: w.sum, Run: func() {
		for _, e := range handles {
			places.Get(e).X++
		}
	}}
}
