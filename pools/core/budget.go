package core

import (
	"fmt"
	"math"
)

// Limits is what a [Budget] enforces. Zero is no limit.
type Limits struct {
	Max, MaxIdle int
	// Overflow names what the pool does at Max, and Grows is whether that is to go past it.
	Overflow string
	Grows    bool
}

// Config is pools.Config, which this package cannot import.
type Config interface {
	Validate() error
	Limits() Limits
}

// Stats is a budget's counts, which pools.Stats explains.
type Stats struct {
	Live, Idle, Peak                          int
	Hits, Misses, Rejected, Evicted, Disposed uint64
}

// Budget applies a Config and keeps the Stats. It only counts: the pool around
// it makes and drops whatever the counts stand for.
type Budget[C Config] struct {
	idle int
	made int // live plus idle
	// Hit and Keep each test one of these, which retune derives from made.
	hitAbove, keepBelow int

	peak                                      int
	hits, misses, rejected, evicted, disposed uint64
	limits                                    Limits
	config                                    C
}

// NewBudget returns a budget that goes on from s; a new pool passes the zero
// Stats. It warms nothing.
func NewBudget[C Config](c C, s Stats) (Budget[C], error) {
	b := Budget[C]{
		config: c, limits: c.Limits(), idle: s.Idle, made: s.Live + s.Idle, peak: max(s.Peak, s.Live),
		hits: s.Hits, misses: s.Misses, rejected: s.Rejected, evicted: s.Evicted, disposed: s.Disposed,
	}
	b.retune()
	return b, c.Validate()
}

// Config returns the limits in force.
func (b *Budget[C]) Config() C { return b.config }

// Stats returns the counts.
func (b *Budget[C]) Stats() Stats {
	return Stats{
		Live: b.made - b.idle, Idle: b.idle, Peak: b.peak,
		Hits: b.hits, Misses: b.misses, Rejected: b.rejected, Evicted: b.evicted, Disposed: b.disposed,
	}
}

// Made returns the live plus the idle.
func (b *Budget[C]) Made() int { return b.made }

// Idle returns how many are ready for reuse.
func (b *Budget[C]) Idle() int { return b.idle }

// Configure changes the limits. The caller then sheds and warms to match.
func (b *Budget[C]) Configure(c C) error {
	if err := c.Validate(); err != nil {
		return err
	}
	limits := c.Limits()
	if limits.Overflow != b.limits.Overflow {
		return fmt.Errorf("pools: Overflow cannot change from %v to %v; make a new pool", b.limits.Overflow, limits.Overflow)
	}
	b.config, b.limits = c, limits
	b.retune()
	return nil
}

// Hit makes one idle live, if it can.
func (b *Budget[C]) Hit() bool {
	if b.idle <= b.hitAbove {
		return false
	}
	b.idle--
	b.hits++
	if live := b.made - b.idle; live > b.peak {
		b.peak = live
	}
	return true
}

// HitUpTo is Hit for up to n, and returns how many.
func (b *Budget[C]) HitUpTo(n int) int {
	n = max(0, min(n, b.idle-b.hitAbove))
	b.idle -= n
	b.hits += uint64(n)
	b.peak = max(b.peak, b.made-b.idle)
	return n
}

// Room returns how many of n misses the limits allow.
func (b *Budget[C]) Room(n int) int {
	if b.limits.Max == 0 || b.limits.Grows {
		return n
	}
	return max(0, min(n, b.limits.Max-b.made))
}

// Miss counts n as made and live.
func (b *Budget[C]) Miss(n int) {
	b.misses += uint64(n)
	b.Resize(n, 0)
	b.peak = max(b.peak, b.made-b.idle)
}

// Reject counts n requests that got nothing.
func (b *Budget[C]) Reject(n int) { b.rejected += uint64(n) }

// Dispose counts one that was dropped for good, after Resize took it off the books.
func (b *Budget[C]) Dispose() { b.disposed++ }

// Evict counts a live place that passes straight to a new holder.
func (b *Budget[C]) Evict() {
	b.evicted++
	b.hits++
}

// Keep makes one live idle, unless something would have to be disposed of.
func (b *Budget[C]) Keep() bool {
	if b.idle >= b.keepBelow {
		return false
	}
	b.idle++
	return true
}

// Release makes n live idle, then disposes of the idle that the limits do not
// allow, and returns how many that was. Release(0) only disposes.
func (b *Budget[C]) Release(n int) (disposed int) {
	b.idle += n
	return b.Trim(b.idle - b.Excess())
}

// WarmRoom returns how many of n more idle the limits allow.
func (b *Budget[C]) WarmRoom(n int) int {
	if b.limits.Max > 0 {
		n = min(n, b.limits.Max-b.made)
	}
	if b.limits.MaxIdle > 0 {
		n = min(n, b.limits.MaxIdle-b.idle)
	}
	return max(0, n)
}

// Warm counts n as made and idle.
func (b *Budget[C]) Warm(n int) { b.Resize(n, n) }

// Trim disposes of the idle beyond keep and returns how many that was.
func (b *Budget[C]) Trim(keep int) int {
	n := max(0, b.idle-max(0, keep))
	b.disposed += uint64(n)
	b.Resize(-n, -n)
	return n
}

// Excess is how many idle the limits do not allow.
func (b *Budget[C]) Excess() int {
	n := 0
	if b.limits.Max > 0 {
		n = max(n, b.made-b.limits.Max)
	}
	if b.limits.MaxIdle > 0 {
		n = max(n, b.idle-b.limits.MaxIdle)
	}
	return min(n, b.idle)
}

// Full reports whether live plus idle has reached Max.
func (b *Budget[C]) Full() bool { return b.limits.Max > 0 && b.made >= b.limits.Max }

// Resize changes how many are made, and how many of those are idle, and counts nothing else.
func (b *Budget[C]) Resize(made, idle int) {
	b.made += made
	b.idle += idle
	b.retune()
}

func (b *Budget[C]) retune() {
	b.hitAbove, b.keepBelow = 0, math.MaxInt
	if b.limits.MaxIdle > 0 {
		b.keepBelow = b.limits.MaxIdle
	}
	if over := b.made - b.limits.Max; b.limits.Max > 0 && over > 0 {
		b.keepBelow = 0
		if !b.limits.Grows {
			b.hitAbove = over
		}
	}
}
