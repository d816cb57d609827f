package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const promised = 300

var fullyWarm = pools.Config{Warm: promised, Max: promised}

// replacesItselfFreely fills p, and then replaces all of it inside a loop, after others have run there.
func replacesItselfFreely(t *testing.T, w *ecs.World, p *ecs.Pool, others func()) {
	t.Helper()
	fill := func() {
		for range promised - p.Stats().Live {
			p.Spawn()
		}
	}
	noAllocs(t, fill)
	inLoop(w, func() {
		others()
		noAllocs(t, func() {
			for range 3 {
				p.Clear()
				fill()
			}
		})
	})
	equal(t, "Live", p.Stats().Live, promised)
	ok(t, w.CheckInvariants())
}

func TestAWarmPoolKeepsItsPromiseBesideColdPoolsAndOneOffs(t *testing.T) {
	for name, change := range map[string]func(*testing.T, *ecs.World, *ecs.Pool){
		"as made":      func(*testing.T, *ecs.World, *ecs.Pool) {},
		"after Shrink": func(_ *testing.T, w *ecs.World, _ *ecs.Pool) { w.Shrink() },
		"after Load":   func(t *testing.T, w *ecs.World, _ *ecs.Pool) { ok(t, load(w, saved(t, w))) },
		"after Restore": func(t *testing.T, w *ecs.World, p *ecs.Pool) {
			var s ecs.Snapshot
			ok(t, w.Snapshot(&s))
			p.Trim(0)
			w.Shrink()
			ok(t, w.Restore(&s))
		},
		"after Configure": func(t *testing.T, w *ecs.World, p *ecs.Pool) {
			ok(t, p.Configure(pools.Config{Max: 1}))
			w.Shrink()
			ok(t, p.Configure(fullyWarm))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, p, _ := fleet(t, 1, fullyWarm)
			cold := newPool(t, w, "cold", moving, pools.Config{})
			change(t, w, p)
			replacesItselfFreely(t, w, p, func() {
				for range 700 {
					cold.Spawn()
					w.Spawn(moving...)
				}
			})
		})
	}
}

func TestAPoolThatGrewAndWasThenConfiguredAsWarmNeverAllocates(t *testing.T) {
	w, p, _ := fleet(t, promised, pools.Config{})
	ok(t, p.Configure(fullyWarm))
	replacesItselfFreely(t, w, p, func() {})
}

func TestAPoolThatASaveMakesWarmNeverAllocates(t *testing.T) {
	source, configured, _ := fleet(t, 1, pools.Config{})
	ok(t, configured.Configure(fullyWarm))
	w, p, _ := fleet(t, 0, pools.Config{})
	ok(t, load(w, saved(t, source)))
	equal(t, "Config", p.Config(), fullyWarm)
	replacesItselfFreely(t, w, p, func() {})
}

func TestAPoolThatGrewIsRefilledInsideALoopWithoutAllocating(t *testing.T) {
	w, p, _ := fleet(t, promised, pools.Config{})
	p.Clear()
	p.Spawn()
	inLoop(w, func() {
		noAllocs(t, func() {
			for range promised - 1 {
				p.Spawn()
			}
		})
	})
	equal(t, "Len", w.Len(), promised)
}

func TestAWarmPoolThatOnceGrewPastMaxIsReplacedUpToMaxWithoutAllocating(t *testing.T) {
	w, p, _ := fleet(t, promised+1, pools.Config{Warm: promised, Max: promised, Overflow: pools.Grow})
	p.Clear()
	replacesItselfFreely(t, w, p, func() {})
}

func TestAPoolThatWasLargerBeforeItWasMadeWarmNeverAllocates(t *testing.T) {
	w, p, _ := fleet(t, 2*promised, pools.Config{})
	ok(t, p.Configure(fullyWarm))
	p.Clear()
	replacesItselfFreely(t, w, p, func() {})
}
