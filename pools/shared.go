package pools

import (
	"errors"
	"runtime/pprof"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Shared is one pool for many kinds of object, chosen by a key, with one idle
// budget across all kinds. It suits many kinds that are each used now and then.
// It belongs to one goroutine at a time.
type Shared[K comparable, T any] struct {
	pool    *Pool[T]
	prepare func(K, *T)
	byKey   map[K]uint32
	keys    []K // beside kinds.all
}

// NewShared returns a pool that keeps at most maxIdle idle objects; 0 is no
// limit. prepare, if not nil, makes a zero object one of the given kind. It
// runs after h.New and, like it, needs h.Reset.
func NewShared[K comparable, T any](maxIdle int, prepare func(K, *T), h Hooks[T]) (*Shared[K, T], error) {
	if prepare != nil && h.Reset == nil {
		return nil, errors.New("pools: prepare needs Hooks.Reset, or recycling would zero what it prepared")
	}
	p, err := newPool(Config{MaxIdle: maxIdle}, h)
	if err != nil {
		return nil, err
	}
	p.kinds = &kinds{all: make([]kind, 1), order: make([]core.Link, 1)}
	p.choosePaths()
	return &Shared[K, T]{pool: p, prepare: prepare, byKey: map[K]uint32{}, keys: make([]K, 1)}, nil
}

// Get hands out the longest-idle object of a kind, or makes one. It returns
// false only at [MaxSize] or [MaxBytes].
func (s *Shared[K, T]) Get(key K) (SharedRef[T], bool) {
	p := s.pool
	id, known := s.byKey[key]
	if !known {
		id = s.learn(key)
	}
	stats := &p.kinds.all[id].stats
	i := front(&p.kinds.all[id].idle)
	if i == 0 && p.room() == 0 {
		p.budget.Reject(1)
		stats.Rejected++
		return SharedRef[T]{}, false
	}
	stats.Live++
	stats.Peak = max(stats.Peak, stats.Live)
	if i != 0 {
		stats.Hits++
		p.budget.Hit()
		p.unpark(i)
	} else {
		stats.Misses++
		i = s.make(key, id)
	}
	return SharedRef[T]{p.handOut(i)}, true
}

// learn returns the number for a new key, which it takes from a forgotten one if it can.
func (s *Shared[K, T]) learn(key K) (id uint32) {
	k := s.pool.kinds
	if k.unusedCount > maxUnusedKinds {
		id = front(&k.unused)
		delete(s.byKey, s.keys[id])
		k.all[id], s.keys[id] = kind{}, key
		k.unused.Remove(k.order, id)
	} else {
		id = uint32(len(k.all))
		k.all, k.order, s.keys = append(k.all, kind{}), append(k.order, core.Link{}), append(s.keys, key)
		k.unusedCount++
	}
	k.unused.PushBack(k.order, id)
	if s.keys[id] == key { // a map can neither find nor delete a NaN
		s.byKey[key] = id
	}
	return id
}

func (s *Shared[K, T]) make(key K, id uint32) uint32 {
	p := s.pool
	p.budget.Miss(1)
	i := p.place()
	p.kinds.fit(p.slots.Cap())
	p.kinds.gain(i, id)
	p.run(p.hooks.New, i, true)
	if s.prepare != nil {
		p.guard(func(object *T) { s.prepare(key, object) }, i, true)
	}
	return i
}

// SetMaxIdle changes the idle budget, and disposes of what no longer fits.
func (s *Shared[K, T]) SetMaxIdle(n int) error { return s.pool.Configure(Config{MaxIdle: n}) }

// Trim is [Pool.Trim], across all kinds.
func (s *Shared[K, T]) Trim(keep int) int { return s.pool.Trim(keep) }

// Clear is [Pool.Clear], across all kinds.
func (s *Shared[K, T]) Clear() { s.pool.Clear() }

// Stats returns the counts across all kinds.
func (s *Shared[K, T]) Stats() Stats { return s.pool.Stats() }

// StatsOf returns the counts of one kind. Of the kinds that have no object left,
// live or idle, the pool remembers at least the latest 1,024.
func (s *Shared[K, T]) StatsOf(key K) Stats {
	if id, known := s.byKey[key]; known {
		return s.pool.kinds.all[id].stats
	}
	return Stats{}
}

// TrackLeaks is [Pool.TrackLeaks].
func (s *Shared[K, T]) TrackLeaks(profile *pprof.Profile) { s.pool.TrackLeaks(profile) }

// SharedRef is a [Ref] from a [Shared] pool.
type SharedRef[T any] struct{ ref Ref[T] }

// Value is [Ref.Value].
func (r SharedRef[T]) Value() *T { return r.ref.Value() }

// Recycle is [Ref.Recycle]. If the idle budget is full, the longest-idle object
// of any kind is disposed of.
func (r SharedRef[T]) Recycle() bool { return r.ref.Recycle() }

// Dispose is [Ref.Dispose].
func (r SharedRef[T]) Dispose() bool { return r.ref.Dispose() }

// kinds puts each idle object in a second list, that of its kind.
type kinds struct {
	all    []kind // from 1 on, as lists need
	bySlot []uint32
	links  []core.Link

	// unused is the kinds that have no object, in the order that they lost their last.
	unused      core.List
	order       []core.Link // beside all
	unusedCount int
}

const maxUnusedKinds = 1024

type kind struct {
	idle    core.List
	stats   Stats
	objects int // with those that a hook has in hand
}

func (k *kinds) of(i uint32) *kind { return &k.all[k.bySlot[i]] }

// gain makes a new object one of a kind.
func (k *kinds) gain(i, id uint32) {
	k.bySlot[i] = id
	if k.all[id].objects++; k.all[id].objects == 1 {
		k.unused.Remove(k.order, id)
		k.unusedCount--
	}
}

// lose counts an object that is dropped for good.
func (k *kinds) lose(i uint32) {
	k.of(i).stats.Disposed++
	if k.of(i).objects--; k.of(i).objects == 0 {
		k.unused.PushBack(k.order, k.bySlot[i])
		k.unusedCount++
	}
}

func (k *kinds) fit(slots int) {
	if slots != len(k.links) {
		k.bySlot, k.links = core.Resized(k.bySlot, slots), core.Resized(k.links, slots)
	}
}

func (k *kinds) park(i uint32) {
	k.of(i).idle.PushBack(k.links, i)
	k.of(i).stats.Idle++
}

func (k *kinds) unpark(i uint32) {
	k.of(i).idle.Remove(k.links, i)
	k.of(i).stats.Idle--
}
