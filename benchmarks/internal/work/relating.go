package work

import (
	"cmp"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// relating returns the workloads in which each of n sources chases one of n/16 targets.
func relating() []Workload {
	return []Workload{
		{Name: "Retarget", Sides: sides{ourRetarget, arkRetarget}},
		{Name: "Retarget whole packs, Ark in batches", Sides: sides{ourHandOver, arkHandOver}},
		{Name: "Sum over sources", Sides: sides{ourTotals, arkTotals}},
		{Name: "Sum over sources, Ark in one query", Sides: sides{ourTotals, arkTableTotals}},
		{Name: "Sum by Target, Ark in one query", Sides: sides{ourTargetTotals, arkTableTotals}},
		{Name: "Sum by Target after Sort, Ark in one query", Sides: sides{ourSortedTotals, arkTableTotals}},
	}
}

const (
	packSize  = 16 // sources for each target
	targetAge = 4  // rounds that a target lasts in Retarget
)

type (
	chases    struct{}
	arkChases struct{ ark.RelationMarker }
)

// quarries gives each source the number of a target, at random but evenly.
func quarries(n int) []int32 {
	numbers := shuffled(n, 1)
	for i := range numbers {
		numbers[i] %= int32(n / packSize)
	}
	return numbers
}

// shift moves every source on to the next target.
func shift(quarry []int32, targets int) {
	for i := range quarry {
		quarry[i] = (quarry[i] + 1) % int32(targets)
	}
}

// targetAt tells a target from the others, and from those that came before it.
func targetAt(i, round int) place { return place{float32(i), float32(round), 1, 1} }

// ourHunt has sources of two components, and targets of one.
type ourHunt struct {
	ours
	chases           *ecs.Relation[chases]
	gun              *ecs.Spawner1[place]
	places           *ecs.Accessor[place]
	sources, targets []ecs.Entity
	quarry           []int32
}

func newOurHunt(n int) *ourHunt {
	w := newOurs(prefabOf(2), warm(n))
	pool, err := ecs.NewPool(w.World, "target", prefabOf(1), warm(n/packSize+1)) // and one heir
	check(err)
	h := &ourHunt{
		ours: w, chases: ecs.RelationOf[chases](w.World, ecs.Exclusive()),
		gun: ecs.NewSpawner1[place](pool), places: ecs.NewAccessor[place](w.World),
		sources: w.fill(n), targets: make([]ecs.Entity, n/packSize), quarry: quarries(n),
	}
	h.chases.Reserve(n)
	for i := range h.targets {
		h.targets[i], _ = h.gun.Spawn(targetAt(i, 0))
	}
	h.aim()
	return h
}

func (h *ourHunt) aim() {
	for i, e := range h.sources {
		h.chases.Link(e, h.targets[h.quarry[i]], chases{})
	}
}

// sumLinks digests who chases whom, as well as the components.
func (h *ourHunt) sumLinks() uint64 {
	sum := h.sum()
	for i, e := range h.sources {
		sum += hash(vector(*h.places.Get(h.chases.Target(e))), uint64(i))
	}
	return sum
}

type arkHunt struct {
	arks
	chases           *ark.Map[arkChases]
	places           *ark.Map[place]
	sources, targets []ark.Entity
	quarry           []int32
}

// newArkHunt sizes a target's table for the packs that leave and arrive in one round.
func newArkHunt(n int) *arkHunt {
	w := newArks(n, 2*packSize)
	h := &arkHunt{
		arks: w, chases: ark.NewMap[arkChases](w.World), places: ark.NewMap[place](w.World),
		sources: w.fill(2, n), targets: make([]ark.Entity, n/packSize), quarry: quarries(n),
	}
	for i := range h.targets {
		h.targets[i] = h.spawn(targetAt(i, 0))
	}
	for i, e := range h.sources {
		h.chases.Add(e, &arkChases{}, h.targets[h.quarry[i]])
	}
	return h
}

func (h *arkHunt) spawn(at place) ark.Entity { return h.places.NewEntity(&at) }

func (h *arkHunt) sumLinks() uint64 {
	sum := h.sum()
	for i, e := range h.sources {
		sum += hash(vector(*h.places.Get(h.chases.GetRelation(e))), uint64(i))
	}
	return sum
}

// ourRetarget replaces a quarter of the targets while they are being chased,
// and then gives each source another target, one at a time.
func ourRetarget(n int) Trial {
	h, round := newOurHunt(n), 0
	return Trial{Sum: h.sumLinks, Prepare: func() { shift(h.quarry, len(h.targets)) }, Run: func() {
		round++
		for i := round % targetAge; i < len(h.targets); i += targetAge {
			h.Despawn(h.targets[i])
			h.targets[i], _ = h.gun.Spawn(targetAt(i, round))
		}
		h.aim()
	}}
}

func arkRetarget(n int) Trial {
	h, round := newArkHunt(n), 0
	return Trial{Sum: h.sumLinks, Prepare: func() { shift(h.quarry, len(h.targets)) }, Run: func() {
		round++
		for i := round % targetAge; i < len(h.targets); i += targetAge {
			h.RemoveEntity(h.targets[i])
			h.targets[i] = h.spawn(targetAt(i, round))
		}
		for i, e := range h.sources {
			h.chases.SetRelation(e, h.targets[h.quarry[i]])
		}
	}}
}

// ourHandOver replaces every target by an heir, which takes over its sources.
// That is Ark's best case, since it can move a table at a time.
func ourHandOver(n int) Trial {
	h, round := newOurHunt(n), 0
	return Trial{Sum: h.sumLinks, Run: func() {
		round++
		for i, old := range h.targets {
			heir, _ := h.gun.Spawn(targetAt(i, round))
			for e := range h.chases.Sources(old) {
				h.chases.Link(e, heir, chases{})
			}
			h.Despawn(old)
			h.targets[i] = heir
		}
	}}
}

func arkHandOver(n int) Trial {
	h, round := newArkHunt(n), 0
	pack := ark.NewFilter1[arkChases](h.World) // registered, it would search every target's table
	return Trial{Sum: h.sumLinks, Run: func() {
		round++
		for i, old := range h.targets {
			heir := h.spawn(targetAt(i, round))
			h.chases.SetRelationBatch(pack.Batch(ark.RelIdx(0, old)), heir, nil)
			h.RemoveEntity(old)
			h.targets[i] = heir
		}
	}}
}

// sumTotals digests a total for each target. They are whole numbers, so the
// order of adding does not matter.
func sumTotals(totals []float32) (sum uint64) {
	for i, total := range totals {
		sum += hash(vector{X: total}, uint64(i))
	}
	return sum
}

func ourTotals(n int) Trial {
	h, totals := newOurHunt(n), make([]float32, n/packSize)
	return Trial{Sum: func() uint64 { return sumTotals(totals) }, Run: func() {
		for i, target := range h.targets {
			totals[i] = ourTotal(h.chases, h.places, target)
		}
	}}
}

//go:noinline
func ourTotal(links *ecs.Relation[chases], places *ecs.Accessor[place], target ecs.Entity) (total float32) {
	for e := range links.Sources(target) {
		total += places.Get(e).X
	}
	return total
}

// ourTargetTotals asks each source for its target.
func ourTargetTotals(n int) Trial { return newOurHunt(n).totalsBy(totalByTarget) }

// ourSortedTotals has sorted the sources by the number of their target, which each keeps in its drift.
func ourSortedTotals(n int) Trial {
	h := newOurHunt(n)
	drifts := ecs.NewAccessor[drift](h.World)
	for i, e := range h.sources {
		drifts.Get(e).W = float32(h.quarry[i])
	}
	drifts.Sort(ecs.NewQuery0(h.World), func(a, b *drift) int { return cmp.Compare(a.W, b.W) })
	return h.totalsBy(totalByPack)
}

// totalsBy calls add for the sources, with the index of the first target, which the rest follow.
func (h *ourHunt) totalsBy(add func(*ecs.Relation[chases], []ecs.Entity, []place, []float32, int)) Trial {
	totals, first := make([]float32, len(h.targets)), h.targets[0].Index()
	sources := ecs.NewQuery1[place](h.World, ecs.With[drift]())
	chunk := func(entities []ecs.Entity, places []place) { add(h.chases, entities, places, totals, first) }
	return Trial{Sum: func() uint64 { return sumTotals(totals) }, Run: func() {
		clear(totals)
		sources.Chunks(chunk)
	}}
}

func totalByTarget(links *ecs.Relation[chases], sources []ecs.Entity, places []place, totals []float32, first int) {
	places = places[:len(sources)]
	for i, e := range sources {
		totals[links.Target(e).Index()-first] += places[i].X
	}
}

// totalByPack writes a total only when the target changes.
func totalByPack(links *ecs.Relation[chases], sources []ecs.Entity, places []place, totals []float32, first int) {
	places = places[:len(sources)]
	target, total := links.Target(sources[0]), float32(0)
	for i, e := range sources {
		if next := links.Target(e); next != target {
			totals[target.Index()-first] += total
			target, total = next, 0
		}
		total += places[i].X
	}
	totals[target.Index()-first] += total
}

// arkTotals registers a filter for each target, since a query that is given
// its target allocates.
func arkTotals(n int) Trial {
	h, totals := newArkHunt(n), make([]float32, n/packSize)
	packs := make([]*ark.Filter1[place], len(h.targets))
	for i, target := range h.targets {
		packs[i] = ark.NewFilter1[place](h.World).With(ark.C[arkChases]()).Relations(ark.RelIdx(1, target)).Register()
	}
	return Trial{Sum: func() uint64 { return sumTotals(totals) }, Run: func() {
		for i, pack := range packs {
			totals[i] = arkTotal(pack)
		}
	}}
}

//go:noinline
func arkTotal(pack *ark.Filter1[place]) (total float32) {
	query := pack.Query()
	for query.NextTable() {
		total += totalX(query.GetColumns())
	}
	return total
}

// arkTableTotals asks each table for its target. That serves only a loop over
// all targets, in Ark's order.
func arkTableTotals(n int) Trial {
	h, totals := newArkHunt(n), make([]float32, n/packSize)
	packs := ark.NewFilter2[place, arkChases](h.World).Register()
	first := h.targets[0].ID() // and the rest follow it
	return Trial{Sum: func() uint64 { return sumTotals(totals) }, Run: func() { arkTotalTables(packs, totals, first) }}
}

//go:noinline
func arkTotalTables(packs *ark.Filter2[place, arkChases], totals []float32, first uint32) {
	query := packs.Query()
	for query.NextTable() {
		places, _ := query.GetColumns()
		totals[query.GetRelation(1).ID()-first] = totalX(places)
	}
}

func totalX(places []place) (total float32) {
	for i := range places {
		total += places[i].X
	}
	return total
}
