package pools_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/respawn-ecs/respawn/pools"
)

func TestAdviceNamesEachFault(t *testing.T) {
	for _, c := range []struct {
		config  pools.Config
		stats   pools.Stats
		verdict pools.Verdict
		words   string
		want    pools.Config
	}{
		{pools.Config{Warm: 100}, pools.Stats{Idle: 100, Peak: 90, Hits: 900}, pools.RightSize, "90 of 100", pools.Config{Warm: 100}},
		{pools.Config{Warm: 10}, pools.Stats{Idle: 80, Peak: 80, Hits: 900, Misses: 70}, pools.TooSmall, "make 70", pools.Config{Warm: 100}},
		{pools.Config{Warm: 50, Max: 50}, pools.Stats{Idle: 50, Peak: 50, Hits: 900, Rejected: 7}, pools.TooSmall, "refused 7", pools.Config{Warm: 57, Max: 57}},
		{pools.Config{Warm: 999, Max: 999}, pools.Stats{Idle: 999, Peak: 40, Hits: 900}, pools.TooLarge, "holds 999", pools.Config{Warm: 50, Max: 999}},
		{pools.Config{}, pools.Stats{Live: 400, Peak: 400, Hits: 3, Misses: 400}, pools.Mismatched, "3 of 403", pools.Config{Warm: 500}},
	} {
		a := pools.Advise(c.config, c.stats)
		equal(t, a.Reason, a.Verdict, c.verdict)
		equal(t, a.Reason, strings.Contains(a.Reason, c.words), true)
		equal(t, a.Reason, a.Config, c.want)
	}
}

func TestAdviceAlwaysRemovesTheMissesOfARunThatWasNeverRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, ops := drawConfig(t, pools.Overflow(rapid.IntRange(0, 2).Draw(t, "overflow"))), rapid.SliceOf(rapid.Bool()).Draw(t, "gets")
		play := func(c pools.Config) pools.Stats {
			p := newPool(t, c, hooks{})
			var out []ref
			for _, take := range ops {
				if take {
					r, _ := p.Get()
					out = append(out, r)
				} else if len(out) > 0 {
					out[0].Recycle()
					out = out[1:]
				}
			}
			return p.Stats()
		}
		first := play(c)
		second := play(pools.Advise(c, first).Config)
		equal(t, "misses", second.Misses, 0)
		equal(t, "newly refused", first.Rejected+first.Evicted == 0 && second.Rejected+second.Evicted > 0, false)
	})
}

func TestAdviceLeavesAMaxThatWasNotReached(t *testing.T) {
	a := pools.Advise(pools.Config{Max: 100, Overflow: pools.Grow}, pools.Stats{Peak: 90, Idle: 90, Hits: 1000, Misses: 90})
	equal(t, "Config", a.Config, pools.Config{Warm: 100, Max: 100, Overflow: pools.Grow})
}
