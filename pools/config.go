package pools

import (
	"errors"
	"fmt"
	"math"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Limits that every pool shares. Past them a Config is an error, a warm-up
// makes nothing and a get or spawn returns false.
const (
	// MaxSize is the most objects in one pool, and the most entities in one
	// world, counting the idle ones: 33,554,432.
	MaxSize = core.MaxSize
	// MaxBytes is the most memory for one pool's objects or one column of
	// components: 4 GiB, or 1 GiB where int has 32 bits.
	MaxBytes = min(1<<32, math.MaxInt/2+1)
)

// Overflow says what a pool does when it is asked for more than Max.
type Overflow uint8

const (
	// Reject returns false.
	Reject Overflow = iota
	// EvictOldest recycles the longest-lived, whose handle goes stale.
	EvictOldest
	// Grow goes past Max, then disposes on recycle until it is back within it.
	Grow
)

// String returns the name of the constant.
func (o Overflow) String() string {
	if o > Grow {
		return fmt.Sprintf("Overflow(%d)", uint8(o))
	}
	return [...]string{"Reject", "EvictOldest", "Grow"}[o]
}

// Config is a pool's budget. The zero value has no limits and makes nothing up
// front. With Warm equal to Max, under Reject or EvictOldest, a pool never
// allocates after it is made.
type Config struct {
	_ struct{}
	// Warm is how many are made up front.
	Warm int
	// Max is the most that are live at once; 0 is no limit.
	Max int
	// MaxIdle is the most that are kept idle; 0 is no limit. Past it the
	// longest-idle is disposed of.
	MaxIdle int
	// Overflow applies at Max. It cannot change once the pool is made.
	Overflow Overflow
}

// Validate returns an error that names the fields and values that are wrong.
func (c Config) Validate() error {
	switch {
	case c.Warm < 0 || c.Max < 0 || c.MaxIdle < 0:
		return fmt.Errorf("pools: Warm (%d), Max (%d) and MaxIdle (%d) must not be negative", c.Warm, c.Max, c.MaxIdle)
	case c.Overflow > Grow:
		return fmt.Errorf("pools: Overflow (%d) must be Reject, EvictOldest or Grow", uint8(c.Overflow))
	case c.Warm > MaxSize:
		return fmt.Errorf("pools: Warm (%d) is above the limit of %d", c.Warm, MaxSize)
	case c.Max > 0 && c.Warm > c.Max:
		return fmt.Errorf("pools: Warm (%d) is above Max (%d)", c.Warm, c.Max)
	case c.MaxIdle > 0 && c.Warm > c.MaxIdle:
		return fmt.Errorf("pools: Warm (%d) is above MaxIdle (%d)", c.Warm, c.MaxIdle)
	case c.Overflow == EvictOldest && c.Max == 0:
		return errors.New("pools: Overflow (EvictOldest) needs a Max, but Max is 0")
	}
	return nil
}

// Limits is how a budget of package core reads c. Games do not need it.
func (c Config) Limits() core.Limits {
	return core.Limits{Max: c.Max, MaxIdle: c.MaxIdle, Overflow: c.Overflow.String(), Grows: c.Overflow == Grow}
}

// Stats is a pool's present size and its counts since it was made.
type Stats struct {
	_ struct{}
	// Live are out, Idle are ready for reuse, and Peak is the most that were
	// ever live at once.
	Live, Idle, Peak int
	// Hits reused something, by eviction too, and Misses had to make it.
	// Rejected got nothing. Evicted were taken back to serve a hit. Disposed
	// were dropped for good.
	Hits, Misses, Rejected, Evicted, Disposed uint64
}

// StatsFrom reads the counts of a budget of package core. Games do not need it.
func StatsFrom(s core.Stats) Stats {
	return Stats{
		Live: s.Live, Idle: s.Idle, Peak: s.Peak,
		Hits: s.Hits, Misses: s.Misses, Rejected: s.Rejected, Evicted: s.Evicted, Disposed: s.Disposed,
	}
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
