package pools

import (
	"fmt"
	"math"
)

// Budget is a building block, exported for package ecs. To limit a pool, use [Config].
//
// It applies a Config and keeps the [Stats]. It only counts: the pool around it
// makes and drops whatever the counts stand for.
type Budget struct {
	idle int
	made int // live plus idle
	// Hit and Keep each test one of these, which retune derives from made.
	hitAbove, keepBelow int

	peak                                      int
	hits, misses, rejected, evicted, disposed uint64
	config                                    Config
}

// NewBudget returns a budget that goes on from s; a new pool passes the zero
// Stats. It warms nothing.
func NewBudget(c Config, s Stats) (Budget, error) {
	b := Budget{
		config: c, idle: s.Idle, made: s.Live + s.Idle, peak: max(s.Peak, s.Live),
		hits: s.Hits, misses: s.Misses, rejected: s.Rejected, evicted: s.Evicted, disposed: s.Disposed,
	}
	b.retune()
	return b, c.Validate()
}

// Config returns the limits in force.
func (b *Budget) Config() Config { return b.config }

// Stats returns the counts.
func (b *Budget) Stats() Stats {
	return Stats{
		Live: b.made - b.idle, Idle: b.idle, Peak: b.peak,
		Hits: b.hits, Misses: b.misses, Rejected: b.rejected, Evicted: b.evicted, Disposed: b.disposed,
	}
}

// Configure changes the limits. The caller then sheds and warms to match.
func (b *Budget) Configure(c Config) error {
	if err := c.Validate(); err != nil {
		return err
	}
	if c.Overflow != b.config.Overflow {
		return fmt.Errorf("pools: Overflow cannot change from %v to %v; make a new pool", b.config.Overflow, c.Overflow)
	}
	b.config = c
	b.retune()
	return nil
}

// Hit makes one idle live, if it can.
func (b *Budget) Hit() bool {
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
func (b *Budget) HitUpTo(n int) int {
	n = max(0, min(n, b.idle-b.hitAbove))
	b.idle -= n
	b.hits += uint64(n)
	b.peak = max(b.peak, b.made-b.idle)
	return n
}

// Room returns how many of n misses the limits allow.
func (b *Budget) Room(n int) int {
	if b.config.Max == 0 || b.config.Overflow == Grow {
		return n
	}
	return max(0, min(n, b.config.Max-b.made))
}

// Miss counts n as made and live.
func (b *Budget) Miss(n int) {
	b.misses += uint64(n)
	b.resize(n, 0)
	b.peak = max(b.peak, b.made-b.idle)
}

// Reject counts n requests that got nothing.
func (b *Budget) Reject(n int) { b.rejected += uint64(n) }

// Evict counts a live place that passes straight to a new holder.
func (b *Budget) Evict() {
	b.evicted++
	b.hits++
}

// Keep makes one live idle, unless something would have to be disposed of.
func (b *Budget) Keep() bool {
	if b.idle >= b.keepBelow {
		return false
	}
	b.idle++
	return true
}

// Release makes n live idle, then disposes of the idle that the limits do not
// allow, and returns how many that was. Release(0) only disposes.
func (b *Budget) Release(n int) (disposed int) {
	b.idle += n
	return b.Trim(b.idle - b.excess())
}

// WarmRoom returns how many of n more idle the limits allow.
func (b *Budget) WarmRoom(n int) int {
	if b.config.Max > 0 {
		n = min(n, b.config.Max-b.made)
	}
	if b.config.MaxIdle > 0 {
		n = min(n, b.config.MaxIdle-b.idle)
	}
	return max(0, n)
}

// Warm counts n as made and idle.
func (b *Budget) Warm(n int) { b.resize(n, n) }

// Trim disposes of the idle beyond keep and returns how many that was.
func (b *Budget) Trim(keep int) int {
	n := max(0, b.idle-max(0, keep))
	b.disposed += uint64(n)
	b.resize(-n, -n)
	return n
}

// excess is how many idle the limits do not allow.
func (b *Budget) excess() int {
	n := 0
	if b.config.Max > 0 {
		n = max(n, b.made-b.config.Max)
	}
	if b.config.MaxIdle > 0 {
		n = max(n, b.idle-b.config.MaxIdle)
	}
	return min(n, b.idle)
}

// full reports whether live plus idle has reached Max.
func (b *Budget) full() bool { return b.config.Max > 0 && b.made >= b.config.Max }

func (b *Budget) resize(made, idle int) {
	b.made += made
	b.idle += idle
	b.retune()
}

func (b *Budget) retune() {
	b.hitAbove, b.keepBelow = 0, math.MaxInt
	if b.config.MaxIdle > 0 {
		b.keepBelow = b.config.MaxIdle
	}
	if over := b.made - b.config.Max; b.config.Max > 0 && over > 0 {
		b.keepBelow = 0
		if b.config.Overflow != Grow {
			b.hitAbove = over
		}
	}
}
