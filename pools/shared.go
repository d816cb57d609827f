package pools

import (
	"errors"
	"runtime/pprof"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Shared is one pool for many kinds of object, chosen by a key, with one idle
// budget across all kinds. It suits many kinds that are each used now and then.
// It keeps about 100 bytes of statistics for every key that it has seen, and
// belongs to one goroutine at a time.
type Shared[K comparable, T any] struct {
	pool    *Pool[T]
	prepare func(K, *T)
	byKey   map[K]uint32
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
	p.kinds = &kinds{}
	p.choosePaths()
	return &Shared[K, T]{pool: p, prepare: prepare, byKey: map[K]uint32{}}, nil
}

// Get hands out the longest-idle object of a kind, or makes one. It returns
// false only at [MaxSize] or [MaxBytes].
func (s *Shared[K, T]) Get(key K) (SharedRef[T], bool) {
	p := s.pool
	id, known := s.byKey[key]
	if !known {
		id = uint32(len(p.kinds.all))
		s.byKey[key] = id
		p.kinds.all = append(p.kinds.all, kind{})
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

func (s *Shared[K, T]) make(key K, id uint32) uint32 {
	p := s.pool
	p.budget.Miss(1)
	i := p.place()
	p.kinds.fit(p.slots.Cap())
	p.kinds.bySlot[i] = id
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

// StatsOf returns the counts of one kind.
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
	all    []kind
	bySlot []uint32
	links  []core.Link
}

type kind struct {
	idle  core.List
	stats Stats
}

func (k *kinds) of(i uint32) *kind { return &k.all[k.bySlot[i]] }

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
