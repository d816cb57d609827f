package pools_test

import (
	"fmt"
	"math"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

// logged returns hooks that note each call, by its initial.
func logged(log *string) hooks {
	note := func(step string) func(*thing) { return func(*thing) { *log += step + " " } }
	return hooks{New: note("new"), Reset: note("reset"), OnGet: note("get"), OnRecycle: note("recycle"), OnDispose: note("dispose")}
}

func TestBadConfigsAreRefusedByName(t *testing.T) {
	for want, c := range map[string]pools.Config{
		"Max (-1)":                      {Max: -1},
		"Warm (5) is above Max (4)":     {Warm: 5, Max: 4},
		"Warm (5) is above MaxIdle (4)": {Warm: 5, MaxIdle: 4},
		"(EvictOldest) needs a Max":     {Overflow: pools.EvictOldest},
		"Overflow (7)":                  {Overflow: 7},
		"above the limit of 33554432":   {Warm: min(1<<40, math.MaxInt)},
	} {
		_, err := pools.New(c, hooks{})
		fails(t, err, want)
	}
	_, err := pools.New(pools.Config{}, hooks{New: func(*thing) {}})
	fails(t, err, "needs Hooks.Reset")
	_, err = pools.New(pools.Config{Warm: 1 << 20}, pools.Hooks[[1 << 20]byte]{})
	fails(t, err, "objects of this size")
	p := newPool(t, pools.Config{Max: 2}, hooks{})
	fails(t, p.Configure(pools.Config{Max: 3, Overflow: pools.Grow}), "from Reject to Grow")
	equal(t, "the budget", p.Config(), pools.Config{Max: 2})
	equal(t, "an endless warm-up", newPool(t, pools.Config{}, hooks{}).WarmUp(math.MaxInt), 0)
}

func TestStaleDoubleAndForeignReleasesAreRefused(t *testing.T) {
	p, other := newPool(t, pools.Config{}, hooks{}), newPool(t, pools.Config{}, hooks{})
	first, twin := get(t, p), get(t, other)
	equal(t, "another pool takes it", other.Recycle(first) || other.Dispose(first), false)
	first.Value().id = 7
	equal(t, "the first release", first.Recycle(), true)
	equal(t, "the second", first.Recycle() || first.Dispose(), false)
	a, b := get(t, p), get(t, p)
	equal(t, "the next two are one", a.Value() == b.Value(), false)
	equal(t, "dirty data", a.Value().id, 0)
	equal(t, "the stale Ref reaches its slot's new holder", first.Value() != nil || first.Recycle(), false)
	equal(t, "the zero Ref", ref{}.Value() != nil || ref{}.Recycle() || ref{}.Dispose() || p.Recycle(ref{}) || ref{}.Pool() != nil, false)
	equal(t, "the twin's pool", twin.Pool(), other)
}

func TestHooksRunOnceAndInOrderWhenThePoolIsFullOfIdle(t *testing.T) {
	for want, c := range map[string]pools.Config{
		"recycle reset recycle reset dispose ": {MaxIdle: 1},
		"recycle dispose recycle reset ":       {Max: 1, Overflow: pools.Grow},
	} {
		var log string
		p := newPool(t, c, logged(&log))
		a, b := get(t, p), get(t, p)
		equal(t, "making", log, "new get new get ")
		log = ""
		a.Recycle()
		b.Recycle()
		equal(t, "recycling", log, want)
		log = ""
		get(t, p).Dispose()
		equal(t, "disposing", log, "get dispose ")
	}
}

func TestTrimToZeroDisposesOfEachOnce(t *testing.T) {
	disposed := map[*thing]int{}
	p := newPool(t, pools.Config{Warm: 5000}, hooks{OnDispose: func(o *thing) { disposed[o]++ }})
	equal(t, "trimmed", p.Trim(0), 5000)
	equal(t, "distinct", len(disposed), 5000)
	equal(t, "stats", p.Stats(), pools.Stats{Disposed: 5000})
}

func TestObjectsAreContiguousAndNeverMove(t *testing.T) {
	p := newPool(t, pools.Config{}, hooks{})
	a, b := get(t, p), get(t, p)
	at := a.Value()
	equal(t, "distance", uintptr(unsafe.Pointer(b.Value()))-uintptr(unsafe.Pointer(at)), unsafe.Sizeof(thing{}))
	p.WarmUp(100_000)
	p.Trim(0)
	equal(t, "address", a.Value(), at)
}

func TestAWornOutSlotIsRetired(t *testing.T) {
	for _, c := range []pools.Config{{}, {Max: 1, Overflow: pools.EvictOldest}} {
		p := newPool(t, c, hooks{})
		first := get(t, p)
		seen := []ref{first, first.Age(2)}
		for range 6 {
			if c.Max == 0 {
				seen[len(seen)-1].Recycle()
			}
			next := get(t, p)
			for _, old := range seen {
				equal(t, "an old Ref matches", old.Value() != nil || old == next, false)
			}
			seen = append(seen, next)
		}
		equal(t, "disposed", p.Stats().Disposed, 1)
	}
}

func TestAGetFromAHookNeverEvictsOrTakesTheEvictorsPlace(t *testing.T) {
	var p *pools.Pool[thing]
	nested := 0
	p = newPool(t, pools.Config{Max: 2, Overflow: pools.EvictOldest}, hooks{OnRecycle: func(*thing) {
		if _, ok := p.Get(); ok {
			nested++
		}
	}})
	oldest, second := get(t, p), get(t, p)
	get(t, p)
	equal(t, "the oldest is stale, the second not", oldest.Value() == nil && second.Value() != nil, true)
	equal(t, "nested gets", nested, 0)
}

func TestAPanicInAnyHookLeavesThePoolUsable(t *testing.T) {
	for fuse := range 14 {
		calls := 0
		hook := func(*thing) {
			if calls++; calls == fuse+1 {
				panic("hook")
			}
		}
		p := newPool(t, pools.Config{Max: 2, Overflow: pools.EvictOldest}, hooks{New: hook, Reset: hook, OnGet: hook, OnRecycle: hook, OnDispose: hook})
		func() {
			defer func() { equal(t, "the panic", recover(), any("hook")) }()
			for range 3 {
				p.Get()
			}
			p.Clear()
			p.Trim(0)
			p.Get()
		}()
		a, b, c := get(t, p), get(t, p), get(t, p)
		equal(t, "it evicts as usual", a.Value() == nil && b.Value() != c.Value(), true)
		p.Clear()
		equal(t, "live", p.Stats().Live, 0)
	}
}

func TestAWarmPoolNeverAllocatesEvenAfterCollections(t *testing.T) {
	for _, overflow := range []pools.Overflow{pools.Reject, pools.EvictOldest} {
		for _, h := range []hooks{{}, {Reset: func(o *thing) { o.id = 0 }, OnGet: func(o *thing) { o.id++ }}} {
			p, refs := newPool(t, pools.Config{Warm: 3000, Max: 3000, Overflow: overflow}, h), make([]ref, 4000)
			for range 3 { // Allocs forces a collection first
				equal(t, "allocations", ecstest.Allocs(func() {
					for i := range refs {
						refs[i], _ = p.Get()
					}
					for i := range 2000 {
						refs[i*7%len(refs)].Recycle()
					}
					p.Clear()
				}), 0)
			}
		}
	}
}

func TestMemoryComesBackAfterASpike(t *testing.T) {
	p := newPool(t, pools.Config{Max: 10, Overflow: pools.Grow}, hooks{})
	resident, refs := get(t, p), make([]ref, 300_000)
	base := heapBytes()
	for i := range refs {
		refs[i] = get(t, p)
	}
	spike := heapBytes() - base
	for _, r := range refs {
		r.Recycle()
	}
	p.Trim(0)
	equal(t, "under 2% is left", heapBytes()-base < spike/50, true)
	for i := range 1000 {
		get(t, p)
		equal(t, "a Ref from the spike is alive", refs[i*300].Value() != nil, false)
	}
	runtime.KeepAlive(resident)
}

func TestDisposingOfHugeBuffersFreesThem(t *testing.T) {
	p := newPool(t, pools.Config{Warm: 8}, hooks{Reset: func(o *thing) { o.buffer = o.buffer[:0] }})
	base := heapBytes()
	r := get(t, p)
	r.Value().buffer = make([]byte, 32<<20)
	r.Recycle()
	r = get(t, p)
	equal(t, "a recycled buffer is kept", cap(r.Value().buffer), 32<<20)
	r.Dispose()
	equal(t, "it is freed", heapBytes()-base < 1<<20, true)
	runtime.KeepAlive(p)
}

func TestLeakProfileShowsWhoTookWhatIsStillOut(t *testing.T) {
	p, profile := newPool(t, pools.Config{}, hooks{}), pprof.NewProfile(fmt.Sprint("leaks", time.Now().UnixNano()))
	untracked := get(t, p)
	p.TrackLeaks(profile)
	forgetful(p)
	get(t, p).Recycle()
	untracked.Recycle()
	var text strings.Builder
	equal(t, "error", profile.WriteTo(&text, 1), nil)
	equal(t, "records", profile.Count(), 1)
	equal(t, "it names the taker", strings.Contains(text.String(), "forgetful"), true)
	p.TrackLeaks(nil)
	equal(t, "records when off", profile.Count(), 0)
}

func forgetful(p *pools.Pool[thing]) { p.Get() }

func TestALargeObjectIsZeroedWithoutAllocating(t *testing.T) {
	for _, overflow := range []pools.Overflow{pools.Reject, pools.EvictOldest} {
		p, _ := pools.New(pools.Config{Warm: 1, Max: 1, Overflow: overflow}, pools.Hooks[[256 << 10]byte]{})
		dirty := 0
		equal(t, "allocations", ecstest.Allocs(func() {
			for range 10 {
				r, _ := p.Get()
				dirty += int(r.Value()[200_000])
				r.Value()[200_000] = 1
				r.Recycle()
			}
		}), 0)
		equal(t, "dirty", dirty, 0)
	}
}
