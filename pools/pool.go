package pools

import (
	"errors"
	"fmt"
	"math"
	"runtime/pprof"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Hooks are the optional steps of an object's life. They may call the pool,
// but a Get from inside one never evicts. An object whose hook panics is
// dropped, and the pool stays usable.
type Hooks[T any] struct {
	_ struct{}
	// New prepares a zero object when it is made. It needs a Reset.
	New func(*T)
	// Reset readies a recycled object for its next holder. Without it the
	// object is zeroed.
	Reset func(*T)
	// OnGet runs before each hand-out.
	OnGet func(*T)
	// OnRecycle runs on each recycling, before Reset or OnDispose.
	OnRecycle func(*T)
	// OnDispose runs once, when the object is dropped for good.
	OnDispose func(*T)
}

// Pool recycles objects of one type. They lie in contiguous slabs and never
// move, and the most recently recycled is reused first. A Pool belongs to one
// goroutine at a time; see [Sync] for more.
//
// Do not pool what is never given back, or objects whose sizes differ widely.
//
// A slab is freed once all of its objects are disposed of. Past MaxIdle, the object
// that has been idle longest is the one to go.
type Pool[T any] struct {
	_ noCopy
	store[T]
	budget core.Budget[Config]
	idle   core.List // longest-idle first
	live   core.List // longest-lived first; kept only under EvictOldest
	hooks  Hooks[T]
	inHook int
	evicts bool
	// Whether Get and Recycle have nothing to do but count, link and zero.
	plainGet, plainRecycle bool

	leaks *pprof.Profile
	kinds *kinds // set in a Shared
	users *users // set in a Sync
}

// New returns a pool with c.Warm idle objects.
func New[T any](c Config, h Hooks[T]) (*Pool[T], error) {
	p, err := newPool(c, h)
	if err != nil {
		return nil, err
	}
	return p, p.Configure(c)
}

func newPool[T any](c Config, h Hooks[T]) (*Pool[T], error) {
	if h.New != nil && h.Reset == nil {
		return nil, errors.New("pools: Hooks.New needs Hooks.Reset, or recycling would zero what New prepared")
	}
	budget, err := core.NewBudget(c, core.Stats{})
	if err != nil {
		return nil, err
	}
	p := &Pool[T]{store: newStore[T](c.Max), budget: budget, hooks: h, evicts: c.Overflow == EvictOldest}
	if err := p.checkWarm(c); err != nil {
		return nil, err
	}
	p.choosePaths()
	return p, nil
}

func (p *Pool[T]) choosePaths() {
	plain := !p.evicts && p.leaks == nil && p.kinds == nil && p.users == nil
	p.plainGet = plain && p.hooks.OnGet == nil
	p.plainRecycle = plain && p.hooks.OnRecycle == nil && p.hooks.Reset == nil
}

// Get hands out an object. It returns false when the budget has no room.
func (p *Pool[T]) Get() (Ref[T], bool) {
	if !p.plainGet || !p.budget.Hit() {
		return p.getSlowly()
	}
	return Ref[T]{p, p.issue(popBack(&p.idle, p.links))}, true
}

// Recycle takes back the object of r. It returns false, and does nothing, when
// r is zero, stale or from another pool.
func (p *Pool[T]) Recycle(r Ref[T]) bool {
	if r.pool != p || p == nil {
		return false
	}
	object := p.slots.Get(r.handle)
	if object == nil {
		return false
	}
	i := index(r.handle)
	if !p.plainRecycle || r.handle>>32 == math.MaxUint32 || !p.budget.Keep() {
		p.takeBack(i, false)
		return true
	}
	wipe(*object)
	p.revoke(i)
	p.idle.PushBack(p.links, i)
	return true
}

// Dispose drops the object of r for good, running OnDispose alone. It refuses
// what Recycle refuses.
func (p *Pool[T]) Dispose(r Ref[T]) bool {
	if r.pool != p || r.Value() == nil {
		return false
	}
	p.takeBack(index(r.handle), true)
	return true
}

// WarmUp makes up to n more idle objects, as far as Max and MaxIdle allow, and
// returns how many. Call it with a small n each frame to spread the cost.
func (p *Pool[T]) WarmUp(n int) int {
	if n = p.budget.WarmRoom(n); n > p.room() {
		return 0
	}
	p.reserve(n)
	made := 0
	for ; made < n && p.budget.WarmRoom(1) > 0 && p.room() > 0; made++ {
		i := p.place()
		p.run(p.hooks.New, i, false)
		p.park(i)
	}
	return made
}

// Trim disposes of the idle objects beyond keep, longest-idle first, and
// returns how many.
func (p *Pool[T]) Trim(keep int) int {
	keep = max(0, keep)
	n := 0
	for most := p.budget.Idle() - keep; n < most && p.budget.Idle() > keep; n++ {
		p.disposeLongestIdle()
	}
	p.spare = nil
	return n
}

// Configure changes the budget. It disposes of the idle objects that no longer
// fit and makes more until there are c.Warm in all, but takes back nothing
// that is live. After an error the pool is unchanged.
func (p *Pool[T]) Configure(c Config) error {
	if err := p.checkWarm(c); err != nil {
		return err
	}
	if err := p.budget.Configure(c); err != nil {
		return err
	}
	p.shed()
	p.WarmUp(c.Warm - p.budget.Made())
	return nil
}

func (p *Pool[T]) checkWarm(c Config) error {
	if c.Warm > p.limit {
		return fmt.Errorf("pools: Warm (%d) is above the limit of %d objects of this size", c.Warm, p.limit)
	}
	return nil
}

// Clear recycles every object that is live when it is called.
func (p *Pool[T]) Clear() {
	for i := range uint32(p.slots.Span()) {
		p.marks[i] = *p.slots.Generation(i)
	}
	for i := uint32(1); int(i) < p.slots.Span(); i++ {
		if g := *p.slots.Generation(i); g&1 == 1 && g == p.marks[i] {
			p.takeBack(i, false)
		}
	}
}

// Config returns the budget in force.
func (p *Pool[T]) Config() Config { return p.budget.Config() }

// Stats returns the pool's counts.
func (p *Pool[T]) Stats() Stats { return StatsFrom(p.budget.Stats()) }

// TrackLeaks records in profile, from now on, the stack that took each object
// that is still out. Make the profile with [pprof.NewProfile]; net/http/pprof
// then serves it by name. Tracking allocates. A nil profile switches it off and
// forgets the records.
func (p *Pool[T]) TrackLeaks(profile *pprof.Profile) {
	if p.leaks != nil && p.leaks != profile {
		for i := range uint32(p.slots.Span()) {
			p.leaks.Remove(Ref[T]{p, p.slots.Handle(i)})
		}
	}
	p.leaks = profile
	p.choosePaths()
}
