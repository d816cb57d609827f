package pools

import (
	"runtime/pprof"
	"sync"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Sync is a [Pool] that any number of goroutines may use at once.
//
// Hooks run with the pool unlocked, so they may call it and may run at the same
// time as each other, on different objects. Unlike in a Pool, a Get from a hook
// may evict. Eviction passes over objects that are inside [SyncRef.Use] or a
// hook, and Get returns false if all of them are. A released object counts
// against Max until its hooks have run.
type Sync[T any] struct {
	mu   sync.Mutex
	pool *Pool[T]
}

// NewSync returns a pool with c.Warm idle objects.
func NewSync[T any](c Config, h Hooks[T]) (*Sync[T], error) {
	s := &Sync[T]{}
	p, err := newPool(c, Hooks[T]{
		New: s.unlocked(h.New), Reset: s.unlocked(h.Reset),
		OnGet: s.unlocked(h.OnGet), OnRecycle: s.unlocked(h.OnRecycle), OnDispose: s.unlocked(h.OnDispose),
	})
	if err != nil {
		return nil, err
	}
	s.pool = p
	p.users = &users{}
	p.choosePaths()
	return s, s.Configure(c)
}

// unlocked lets other goroutines in while hook runs. To the Pool that looks
// like a hook calling it, which it allows.
func (s *Sync[T]) unlocked(hook func(*T)) func(*T) {
	if hook == nil {
		return nil
	}
	return func(object *T) {
		s.mu.Unlock()
		defer s.mu.Lock()
		hook(object)
	}
}

// Get is [Pool.Get].
func (s *Sync[T]) Get() (SyncRef[T], bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.pool.Get()
	if !ok {
		return SyncRef[T]{}, false
	}
	s.fitUsers()
	return SyncRef[T]{s, r.handle}, true
}

// WarmUp is [Pool.WarmUp].
func (s *Sync[T]) WarmUp(n int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.fitUsers()
	return s.pool.WarmUp(n)
}

// Trim is [Pool.Trim].
func (s *Sync[T]) Trim(keep int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.fitUsers()
	return s.pool.Trim(keep)
}

// Configure is [Pool.Configure].
func (s *Sync[T]) Configure(c Config) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.fitUsers()
	return s.pool.Configure(c)
}

// Clear is [Pool.Clear].
func (s *Sync[T]) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pool.Clear()
}

// Config is [Pool.Config].
func (s *Sync[T]) Config() Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pool.Config()
}

// Stats is [Pool.Stats].
func (s *Sync[T]) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pool.Stats()
}

// TrackLeaks is [Pool.TrackLeaks].
func (s *Sync[T]) TrackLeaks(profile *pprof.Profile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pool.TrackLeaks(profile)
}

func (s *Sync[T]) fitUsers() {
	if u, n := s.pool.users, s.pool.slots.Cap(); len(u.bySlot) != n {
		u.bySlot = core.Resized(u.bySlot, n)
	}
}

// SyncRef is a [Ref] from a [Sync] pool. It has Use in place of Value, since
// another goroutine could evict or clear the object behind a bare pointer.
type SyncRef[T any] struct {
	pool   *Sync[T]
	handle core.Handle
}

// Use calls fn with the object and returns true, unless r is zero or stale. The
// object goes to no other holder before fn returns: if r is released meanwhile,
// the clean-up waits. Goroutines that share one SyncRef share the object too.
func (r SyncRef[T]) Use(fn func(*T)) bool {
	s := r.pool
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	object := Ref[T]{s.pool, r.handle}.Value()
	if object == nil {
		return false
	}
	i := index(r.handle)
	s.pool.users.bySlot[i].count++
	s.mu.Unlock()
	defer s.endUse(i)
	fn(object)
	return true
}

// endUse returns with the lock held.
func (s *Sync[T]) endUse(i uint32) {
	s.mu.Lock()
	u := &s.pool.users.bySlot[i]
	if u.count--; u.count == 0 && u.released {
		u.released = false
		s.pool.finishLeaving(i, u.dispose)
	}
}

// Recycle is [Ref.Recycle].
func (r SyncRef[T]) Recycle() bool { return r.release(false) }

// Dispose is [Ref.Dispose].
func (r SyncRef[T]) Dispose() bool { return r.release(true) }

func (r SyncRef[T]) release(dispose bool) bool {
	s := r.pool
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pool.slots.Get(r.handle) == nil {
		return false
	}
	s.pool.takeBack(index(r.handle), dispose)
	return true
}

// users counts the Use calls that are running on each slot. A nil *users has none.
type users struct {
	bySlot []use
	// cleaning is the objects that are released but not yet idle. They count against
	// Max, or another goroutine would make new ones in their places.
	cleaning int
}

func (u *users) leaving() int {
	if u == nil {
		return 0
	}
	return u.cleaning
}

func (p *Pool[T]) finishLeaving(i uint32, dispose bool) {
	defer func() { p.users.cleaning-- }()
	p.cleanUp(i, dispose)
}

type use struct {
	count             int32
	released, dispose bool
}

func (u *users) busy(i uint32) bool {
	return u != nil && int(i) < len(u.bySlot) && u.bySlot[i].count > 0
}

// postpone leaves the clean-up of a busy slot to its last user.
func (u *users) postpone(i uint32, dispose bool) bool {
	if !u.busy(i) {
		return false
	}
	u.bySlot[i].released, u.bySlot[i].dispose = true, dispose
	return true
}
