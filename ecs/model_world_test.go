package ecs_test

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// kind lets the script treat each component type as a number.
type kind struct {
	lose                    ecs.ComponentValue
	sort                    func(ecs.Query)
	write                   func(ecs.Entity, int) bool
	watch                   func(...ecs.QueryOption) func(func(reportedChange) bool)
	typ                     reflect.Type
	boxed                   func(int) any
	unbox                   func(pointer any) int
	value                   func(int) ecs.ComponentValue
	get                     func(ecs.Entity) (int, bool)
	set                     func(ecs.Entity, int) bool
	remove                  func(ecs.Entity) bool
	spare                   ecs.ComponentValue
	setAll                  func(ecs.Query, int)
	removeAll               func(ecs.Query)
	with, without, optional ecs.QueryOption
	query                   func(...ecs.QueryOption) worldQuery
	observe                 func(onAdd, onRemove func(ecs.Entity)) []func()
}

func kindOf[T any](w *ecs.World, from func(int) T, to func(*T) int) kind {
	a := ecs.NewAccessor[T](w)
	return kind{
		typ:   reflect.TypeFor[T](),
		boxed: func(n int) any { return from(n) },
		unbox: func(pointer any) int { return to(pointer.(*T)) },
		value: func(n int) ecs.ComponentValue { return ecs.Value(from(n)) },
		get: func(e ecs.Entity) (int, bool) {
			if v := a.Get(e); v != nil {
				return to(v), a.Has(e)
			}
			return 0, a.Has(e)
		},
		set:       func(e ecs.Entity, n int) bool { return a.Set(e, from(n)) },
		remove:    a.Remove,
		spare:     ecs.Spare[T](),
		setAll:    func(q ecs.Query, n int) { a.SetAll(q, from(n)) },
		removeAll: a.RemoveAll,
		lose:      ecs.Lose[T](),
		sort:      func(q ecs.Query) { a.Sort(q, func(x, y *T) int { return to(x) - to(y) }) },
		with:      ecs.With[T](),
		without:   ecs.Without[T](),
		optional:  ecs.Optional[T](),
		query:     func(options ...ecs.QueryOption) worldQuery { return query1(ecs.NewQuery1[T](w, options...), to) },
		write:     func(e ecs.Entity, n int) bool { return overwriteInPlace(a.Get(e), from(n)) },
		watch: func(options ...ecs.QueryOption) func(func(reportedChange) bool) {
			return changesOf(ecs.NewWatcher[T](w, options...), to)
		},
		observe: func(onAdd, onRemove func(ecs.Entity)) []func() {
			return []func(){a.OnAdd(onAdd), a.OnRemove(onRemove)}
		},
	}
}

type worldSubject struct {
	w         *ecs.World
	kinds     [kinds]kind
	pools     []*ecs.Pool
	spawners  []*ecs.Spawner1[Position]
	relations [relationKinds]worldRelation
	spares    bool
	prefabs   prefabEdits
	queries   []worldQuery // by filter
	handles   []ecs.Entity
	listeners []listener // in the order added
	pairs     [pairs]*pairing
	inHooks   int
	visits    [][]visit // for each loop, in the order that they started

	watchers     [watcherSlots]worldWatcher
	changesCalls []*changesCall // in the order that they started

	clock worldClock
	text  description

	spareOneOffs bool // they keep their spares in a save

	variety variety
	muted   bool // scripted hooks do nothing

	saved        *ecs.Snapshot
	savedHandles []ecs.Entity
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func newWorldSubject(spares bool) *worldSubject {
	s := &worldSubject{variety: plainVariety}
	s.makeWorld(spares)
	return s
}

// variety is how a world is set up, in the ways that a script cannot tell.
type variety struct {
	newWorld func() *ecs.World
	types    func(*ecs.World) ([kinds]kind, [relationKinds]worldRelation)
	budget   func(pools.Config) pools.Config
	spares   ecs.Prefab // beside the script's, in a world that has them
}

var plainVariety = variety{
	newWorld: func() *ecs.World { return ecs.NewWorld() },
	types:    modelTypes[Health, Label, Frozen, modelAim, modelLeash],
	budget:   func(c pools.Config) pools.Config { return c },
}

func modelTypes[H ~struct{ Points int32 }, L ~struct{ Text string }, F ~struct{}, Aim ~struct{ N int }, Leash ~struct{ Text string }](w *ecs.World) ([kinds]kind, [relationKinds]worldRelation) {
	return [kinds]kind{
		kindOf(w, func(n int) Position { return Position{X: float32(n)} }, func(v *Position) int { return int(v.X) }),
		kindOf(w, func(n int) H { return H{int32(n)} }, func(v *H) int { return int(Health(*v).Points) }),
		kindOf(w, func(n int) L { return L{strings.Repeat("x", n)} }, func(v *L) int { return len(Label(*v).Text) }),
		kindOf(w, func(n int) Trail { return Trail{Points: []int{n}} }, func(v *Trail) int { return v.Points[0] }),
		kindOf(w, func(n int) Odd { return Odd{A: 1, C: 2, E: int32(n)} }, func(v *Odd) int { return int(v.E * v.A * v.C / 2) }),
		kindOf(w, func(int) F { return F{} }, func(*F) int { return 0 }),
	}, worldRelations[Aim, Leash](w)
}

// makeWorld replaces the world with an empty one that has the same listeners, and new watchers.
func (s *worldSubject) makeWorld(spares bool) {
	w := s.variety.newWorld()
	s.w, s.spares, s.pools, s.spawners, s.queries, s.saved = w, spares, nil, nil, nil, new(ecs.Snapshot)
	s.kinds, s.relations = s.variety.types(w)
	s.makeClock()
	for i, spec := range modelPools {
		p, err := ecs.NewPool(w, strconv.Itoa(i), s.prefab(i), s.variety.budget(spec.config))
		check(err)
		s.pools, s.spawners = append(s.pools, p), append(s.spawners, ecs.NewSpawner1[Position](p))
	}
	for _, f := range filters {
		s.queries = append(s.queries, s.newQuery(f))
	}
	for slot, old := range s.watchers {
		if old.changes != nil {
			s.watch(slot, old.filter)
		}
	}
	for i := range s.listeners {
		s.listeners[i].cancels = s.listeners[i].add()
	}
}

// withSpares puts some before the values and some after.
func (s *worldSubject) withSpares(values ecs.Prefab, spares ...int) ecs.Prefab {
	for i := 0; s.spares && i < len(spares); i++ {
		values = slices.Insert(values, i%2*len(values), s.kinds[spares[i]].spare)
	}
	if s.spares {
		values = append(values, s.variety.spares...)
	}
	return values
}

func (s *worldSubject) born() int { return len(s.handles) }

func (s *worldSubject) handle(e int) ecs.Entity {
	if e == nobody {
		return ecs.Entity{}
	}
	return s.handles[e]
}

// number gives a handle the next number when it is first seen.
func (s *worldSubject) number(e ecs.Entity) int {
	if !e.IsZero() && !slices.Contains(s.handles, e) {
		s.handles = append(s.handles, e)
	}
	return slices.Index(s.handles, e)
}

func (s *worldSubject) spawn(pool, value int) bool {
	var e ecs.Entity
	spawned := true
	switch {
	case pool == noPool:
		s.spareOneOffs = s.spareOneOffs || s.spares
		e = s.w.Spawn(s.withSpares(ecs.Prefab{s.kinds[1].value(value), s.kinds[0].value(value)}, modelPools[value%len(modelPools)].spares...)...)
	case value == prefabValue:
		e, spawned = s.pools[pool].Spawn()
	default:
		e, spawned = s.spawners[pool].Spawn(Position{X: float32(value)})
	}
	s.number(e)
	return spawned
}

func (s *worldSubject) spawnFunc(pool int, init func(int)) bool {
	_, spawned := s.pools[pool].SpawnFunc(func(e ecs.Entity) { s.asHook(func() { init(s.number(e)) }) })
	return spawned
}

func (s *worldSubject) asHook(fn func()) {
	if s.muted {
		return
	}
	s.inHooks++
	fn()
	s.inHooks--
}

func (s *worldSubject) batch(pool, n, value int) int {
	return s.spawners[pool].SpawnBatch(n, func(born []ecs.Entity, at []Position) {
		for i, e := range born {
			s.number(e)
			at[i].X += float32(value - prefabValue)
		}
	})
}

func (s *worldSubject) parent(e int) int     { return s.number(s.w.Parent(s.handle(e))) }
func (s *worldSubject) despawn(e int) bool   { return s.w.Despawn(s.handle(e)) }
func (s *worldSubject) set(e, k, v int) bool { return s.kinds[k].set(s.handle(e), v) }
func (s *worldSubject) remove(e, k int) bool { return s.kinds[k].remove(s.handle(e)) }
func (s *worldSubject) warmUp(p, n int) int  { return s.pools[p].WarmUp(n) }
func (s *worldSubject) trim(p, keep int) int { return s.pools[p].Trim(keep) }
func (s *worldSubject) shrink()              { s.w.Shrink() }
func (s *worldSubject) setParent(c, p int) bool {
	return s.w.SetParent(s.handle(c), s.handle(p)) == nil
}

func (s *worldSubject) configure(p int, c pools.Config) bool { return s.pools[p].Configure(c) == nil }

func (s *worldSubject) lend() {
	if s.spares || s.spareOneOffs {
		return // Arche may refuse
	}
	s.w.Arche(func(aw *arche.World) {
		q := aw.Query(arche.All())
		if q.Count() != s.w.Len() {
			panic("Arche sees parked rows")
		}
		if s.w.Len()%2 == 0 { // otherwise leave it locked, as a break would
			q.Close()
		}
	})
}

func (s *worldSubject) children(e int, body func(int) bool) {
	for child := range s.w.Children(s.handle(e)) {
		if !body(s.number(child)) {
			break
		}
	}
}

func (s *worldSubject) clear(pool int) {
	if pool == noPool {
		s.w.Clear()
	} else {
		s.pools[pool].Clear()
	}
}

func (s *worldSubject) snapshot() bool {
	if s.w.Snapshot(s.saved) != nil {
		return false
	}
	s.savedHandles = slices.Clone(s.handles)
	return true
}

func (s *worldSubject) restore() bool {
	if s.w.Restore(s.saved) != nil {
		return false
	}
	s.handles = slices.Clone(s.savedHandles)
	s.catchUp(s.pairs[:]...)
	return true
}

func (s *worldSubject) reload(fresh bool) bool {
	var file bytes.Buffer
	if s.w.Save(&file) != nil {
		return false
	}
	if fresh {
		s.makeWorld(!s.spares)
	}
	if check(s.w.Load(&file)); fresh {
		s.catchUp(s.pairs[:]...)
	}
	return true
}
