package ecs_test

import (
	"reflect"
	"runtime/pprof"
	"slices"
	"strconv"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// A difference is one thing that must not matter. Each func may be nil.
type difference struct {
	name   string
	setUp  func(*twinWorld) // changes its variety
	made   func(*twinWorld) // follows the making of each of its worlds
	meddle func(*twinWorld) // comes between steps, and inside hooks and loops
	rarity int              // of meddle
}

type (
	localMark struct{ N int }
	localLink struct{ N int }
	localNews struct{ N int }

	// These stand in for the script's types, and their names in Go have another order.
	zHealth Health
	aLabel  Label
	zFrozen Frozen
	zAim    modelAim
	aLeash  modelLeash
)

var twinLeaks = pprof.NewProfile("twins")

func differences() []difference {
	return []difference{
		{name: "empty hooks", meddle: (*twinWorld).changeEmptyHooks, rarity: 4},
		{name: "no fast paths", made: (*twinWorld).observeEverything},
		{name: "leak tracking", meddle: (*twinWorld).trackLeaks, rarity: 16},
		{name: "local types", meddle: (*twinWorld).useLocalTypes, rarity: 1},
		{name: "capacities", setUp: func(t *twinWorld) { t.variety.budget = t.otherBudget }, meddle: (*twinWorld).changeCapacity, rarity: 2},
		{name: "Go names", setUp: func(t *twinWorld) { t.variety.types = modelTypes[zHealth, aLabel, zFrozen, zAim, aLeash] }, made: (*twinWorld).pinNames},
		{name: "first use", setUp: (*twinWorld).useTypesInAnotherOrder},
		{name: "readers and watchers", meddle: (*twinWorld).look, rarity: 8},
		{name: "workers", setUp: func(t *twinWorld) {
			t.variety.newWorld = func() *ecs.World { return worldWithLocals(ecs.WithWorkers(3), ecs.WithHierarchy()) }
		}, meddle: func(t *twinWorld) { ecs.NewQuery1[Position](t.w).ParallelChunks(func([]ecs.Entity, []Position) {}) }, rarity: 16},
		{name: "loads", meddle: (*twinWorld).saveAndLoad, rarity: 12},
		{name: "rollbacks", meddle: (*twinWorld).rollBack, rarity: 12},
	}
}

func pick[T any](t *twinWorld, list []T) T { return list[t.dice.IntN(len(list))] }

// recent returns an entity that is likely to be alive.
func (t *twinWorld) recent() ecs.Entity { return t.handle(max(nobody, t.born()-1-t.dice.IntN(12))) }

func (t *twinWorld) changeEmptyHooks() {
	if len(t.cancels) > t.dice.IntN(6) {
		t.cancels[0]()
		t.cancels = t.cancels[1:]
		return
	}
	one, two := func(ecs.Entity) {}, func(_, _ ecs.Entity) {}
	p, r := pick(t, t.pools), pick(t, t.relations[:])
	t.cancels = append(t.cancels, pick(t, []func() func(){
		func() func() { return p.OnSpawn(one) },
		func() func() { return p.OnDespawn(one) },
		func() func() { return t.w.OnSpawn(one) },
		func() func() { return t.w.OnDespawn(one) },
		func() func() { return t.w.OnParent(func(_, _, _ ecs.Entity) {}) },
		func() func() { return r.onLink(two) },
		func() func() { return r.onUnlink(two) },
		func() func() { return t.observeOneWay(0) },
		func() func() { return t.observeOneWay(1) },
	})())
}

func (t *twinWorld) observeEverything() {
	for _, k := range t.kinds {
		k.observe(func(ecs.Entity) {}, func(ecs.Entity) {})
	}
}

// observeOneWay adds an empty OnAdd for 0, and an empty OnRemove for 1.
func (t *twinWorld) observeOneWay(way int) (cancel func()) {
	cancels := pick(t, t.kinds[:]).observe(func(ecs.Entity) {}, func(ecs.Entity) {})
	cancels[1-way]()
	return cancels[way]
}

func (t *twinWorld) trackLeaks() {
	pick(t, t.pools).TrackLeaks(pick(t, []*pprof.Profile{twinLeaks, nil}))
}

func (t *twinWorld) useLocalTypes() {
	a, b, n := t.recent(), t.recent(), t.dice.IntN(100)
	links, marks := ecs.RelationOf[localLink](t.w), ecs.NewAccessor[localMark](t.w)
	ecs.Register[localNews](t.w, ecs.Local())
	ecs.Resource[localNews](t.w).N = n
	ecs.EventsOf[localNews](t.w).Send(localNews{n})
	if n%2 == 0 {
		links.Link(a, b, localLink{n})
	} else {
		links.Unlink(a, links.Target(a))
	}
	if t.spares && !marks.Remove(b) {
		marks.Set(b, localMark{n})
	}
}

func (t *twinWorld) otherBudget(c pools.Config) pools.Config {
	for {
		if c.Warm, c.MaxIdle = t.dice.IntN(3)*t.dice.IntN(20), t.dice.IntN(2)*t.dice.IntN(40); c.Validate() == nil {
			return c
		}
	}
}

func (t *twinWorld) changeCapacity() {
	p, n := pick(t, t.pools), t.dice.IntN(40)
	pick(t, []func(){
		func() { p.WarmUp(n) },
		func() { p.Trim(n % 3) },
		func() { check(p.Configure(t.otherBudget(p.Config()))) },
		func() { _ = ecs.NewAccessor[Odd](t.w).Reserve(p, n) }, // an error inside a loop
		func() { _ = ecs.NewAccessor[Trail](t.w).Reserve(p, n) },
		func() { ecs.RelationOf[Trail](t.w).Reserve(n) },
	})()
}

func saveAsOriginal[T, Original any](w *ecs.World) {
	original := reflect.TypeFor[Original]()
	ecs.Register[T](w, ecs.SaveAs(original.PkgPath()+"."+original.Name()))
}

// pinNames comes after the types have been used, and their tables made.
func (t *twinWorld) pinNames() {
	saveAsOriginal[zHealth, Health](t.w)
	saveAsOriginal[aLabel, Label](t.w)
	saveAsOriginal[zFrozen, Frozen](t.w)
	saveAsOriginal[zAim, modelAim](t.w)
	saveAsOriginal[aLeash, modelLeash](t.w)
}

// useTypesInAnotherOrder also makes some tables early, and leaves them empty.
func (t *twinWorld) useTypesInAnotherOrder() {
	types := t.variety.types
	t.variety.types = func(w *ecs.World) ([kinds]kind, [relationKinds]worldRelation) {
		known, _ := types(ecs.NewWorld())
		var empty ecs.Snapshot
		check(w.Snapshot(&empty))
		for range 8 {
			w.Spawn(pick(t, known[:]).value(1), pick(t, known[:]).value(1), pick(t, known[:]).value(1))
		}
		check(w.Restore(&empty))
		if known[1].typ == reflect.TypeFor[Health]() {
			ecs.RelationOf[modelLeash](w, ecs.DespawnWithTarget())
		} else {
			ecs.RelationOf[aLeash](w, ecs.DespawnWithTarget())
		}
		return types(w)
	}
}

func (t *twinWorld) look() {
	for range ecs.EventsOf[Odd](t.w).NewReader(strconv.Itoa(t.dice.Int())).All() {
		panic("no such event was sent")
	}
	k := pick(t, t.kinds[:])
	k.watch()(func(reportedChange) bool { return true })
	k.query(ecs.Without[Velocity]()).count()
}

func (t *twinWorld) saveAndLoad() {
	if file := t.save(); file != nil {
		if t.dice.IntN(2) == 0 {
			t.remake(t.spares)
		}
		t.load(file)
	}
}

// rollBack plays another future first.
func (t *twinWorld) rollBack() {
	var before ecs.Snapshot
	if t.w.Snapshot(&before) != nil {
		return
	}
	handles := slices.Clone(t.handles)
	t.muted = true
	for range t.dice.IntN(8) {
		pool, n := t.dice.IntN(len(t.pools)), t.dice.IntN(20)
		pick(t, []func(){
			func() { t.batch(pool, n, n) },
			func() { t.clear(pool) },
			func() { pick(t, t.kinds[:]).set(t.recent(), n) },
			func() { t.w.SetEnabled(t.recent(), false) },
			func() { _ = t.w.SetParent(t.recent(), t.recent()) },
			func() { pick(t, t.relations[:]).link(t.recent(), t.recent(), n) },
			t.shrink,
		})()
	}
	check(t.w.Restore(&before))
	t.muted, t.handles = false, handles
	t.catchUp(t.pairs[:]...)
}
