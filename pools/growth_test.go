package pools_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/respawn-ecs/respawn/pools"
)

func TestASharedPoolStaysSmallHoweverManyKeysItSees(t *testing.T) {
	p, _ := pools.NewShared[float64](8, nil, hooks{})
	kept, _ := p.Get(-1)
	kept.Value().id = 7
	before := heapBytes()
	const keys = 100_000
	for i := range keys {
		for _, key := range []float64{math.NaN(), float64(i)} {
			r, _ := p.Get(key)
			r.Recycle()
		}
	}
	equal(t, "it grew by under 1 MB", heapBytes()-before < 1<<20, true)
	equal(t, "a live kind", p.StatsOf(-1), pools.Stats{Live: 1, Peak: 1, Misses: 1})
	equal(t, "an idle kind", p.StatsOf(keys-1), pools.Stats{Idle: 1, Peak: 1, Misses: 1})
	equal(t, "a kind that went lately", p.StatsOf(keys-500), pools.Stats{Peak: 1, Misses: 1, Disposed: 1})
	equal(t, "the live object", kept.Value().id, 7)
}

func TestManySmallWarmUpsCopyALinearAmount(t *testing.T) {
	const n = 30_000
	plain, configured := newPool(t, pools.Config{}, hooks{}), newPool(t, pools.Config{}, hooks{})
	locked, _ := pools.NewSync(pools.Config{}, hooks{})
	for name, grow := range map[string]func(int){
		"Pool.WarmUp": func(int) { plain.WarmUp(1) },
		"Sync.WarmUp": func(int) { locked.WarmUp(1) },
		"Configure":   func(i int) { _ = configured.Configure(pools.Config{Warm: i + 1}) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for i := range n {
			grow(i)
		}
		runtime.ReadMemStats(&after)
		equal(t, name+" takes under 400 bytes for each", after.TotalAlloc-before.TotalAlloc < 400*n, true)
	}
	equal(t, "idle", plain.Stats().Idle+configured.Stats().Idle+locked.Stats().Idle, 3*n)
}
