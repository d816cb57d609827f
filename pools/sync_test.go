package pools_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

func TestSyncNeverGivesOneObjectToTwoGoroutines(t *testing.T) {
	for overflow := range pools.Grow + 1 {
		var made, disposed atomic.Int64
		var p *pools.Sync[thing]
		p, err := pools.NewSync(pools.Config{Max: 4, Overflow: overflow}, hooks{
			New: func(*thing) { made.Add(1) }, Reset: func(o *thing) { o.id = 0 }, OnDispose: func(*thing) { disposed.Add(1) },
			OnRecycle: func(*thing) { p.Trim(p.Stats().Idle - 1) }, // a hook that calls the pool
		})
		equal(t, "error", err, nil)
		var crowd sync.WaitGroup
		for worker := 1; worker <= 8; worker++ {
			crowd.Go(func() {
				for i := range 3000 {
					r, _ := p.Get()
					r.Use(func(o *thing) {
						before := o.id
						if o.id = worker; p.Stats().Live > 8 || before != 0 || o.id != worker {
							t.Errorf("worker %d found %d, and then %d", worker, before, o.id)
						}
					})
					switch i % 50 {
					case 0:
						p.Clear()
					case 1:
						r.Dispose()
					case 2:
						p.WarmUp(2)
					}
					r.Recycle()
				}
			})
		}
		crowd.Wait()
		equal(t, "live", p.Stats().Live, 0)
		equal(t, "idle", int64(p.Stats().Idle), made.Load()-disposed.Load())
	}
}

func TestSyncKeepsAnObjectFromOthersWhileItIsInUse(t *testing.T) {
	var log string
	p, _ := pools.NewSync(pools.Config{Warm: 1, Max: 1, Overflow: pools.EvictOldest}, logged(&log))
	r, _ := p.Get()
	r.Use(func(*thing) {
		_, ok := p.Get()
		equal(t, "it was evicted", ok, false)
		equal(t, "it can be released", r.Recycle(), true)
		equal(t, "hooks so far", log, "new get ")
	})
	equal(t, "hooks afterwards", log, "new get recycle reset ")
}

func TestAFullyWarmSyncMakesNothingWhileAnObjectIsBeingReset(t *testing.T) {
	resetting, resume := make(chan bool), make(chan bool)
	p, _ := pools.NewSync(pools.Config{Warm: 1, Max: 1}, hooks{Reset: func(*thing) { resetting <- true; <-resume }})
	r, _ := p.Get()
	var other sync.WaitGroup
	other.Go(func() { r.Recycle() })
	<-resetting
	_, during := p.Get()
	resume <- true
	other.Wait()
	_, after := p.Get()
	equal(t, "got during and after", [2]bool{during, after}, [2]bool{false, true})
	equal(t, "misses", p.Stats().Misses, 0)
}

func TestSyncAndSharedDoNotAllocateOnceWarm(t *testing.T) {
	safe, _ := pools.NewSync(pools.Config{Warm: 8, Max: 8}, hooks{Reset: func(*thing) {}})
	shared, _ := pools.NewShared[string](0, nil, hooks{})
	r, _ := shared.Get("oak")
	r.Recycle()
	equal(t, "allocations", ecstest.Allocs(func() {
		for i := range 100 {
			a, _ := safe.Get()
			b, _ := shared.Get("oak")
			a.Use(func(o *thing) { o.id = i })
			a.Recycle()
			b.Recycle()
		}
	}), 0)
}
