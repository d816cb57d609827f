package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func TestALongLifetimeEndsWithinATickOfItsTime(t *testing.T) {
	for rate, longest := range map[int]float32{7: 86400, 30: 3600, 60: 3600, 64: 3600, 144: 600, 1000: 600} {
		w, step := ecs.NewWorld(), ecs.Tick{Dt: (time.Second / time.Duration(rate)).Seconds()}
		p, s := newPool(t, w, "mine", pools.Config{}, ecs.Value(lifetime{})), systems.NewLifecycle(w)
		spawner, due, n := ecs.NewSpawner1[lifetime](p), map[ecs.Entity]float64{}, 0
		p.OnDespawn(func(e ecs.Entity) {
			if math.Abs(float64(n+1)-due[e]) >= 1 {
				t.Errorf("at %d Hz, one that was due in tick %.2f went in %d", rate, due[e], n+1)
			}
		})
		for ; n == 0 || w.Len() > 0 && n < rate*int(longest+9); n++ {
			if n < 40 {
				life := longest / float32(1+n*n)
				e, _ := spawner.Spawn(lifetime{Remaining: life})
				due[e] = float64(n) + float64(life)/step.Dt
			}
			s.Update(step)
		}
		equal(t, "those left", w.Len(), 0)
	}
}

func TestLongTimersRepeatAfterARollbackAndALoad(t *testing.T) {
	build := func() (*ecs.World, *ecs.Schedule) {
		w := ecs.NewWorld()
		p, s := newPool(t, w, "shot", pools.Config{}), ecs.NewSchedule(w, time.Second/60)
		w.Spawn(ecs.Value(position{}), ecs.Value(lifetime{Remaining: 86400}), ecs.Value(components.Emitter{Pool: p, Interval: 3600}),
			ecs.Value(components.Sprite{}), ecs.Value(components.Animation{Count: 9, Rate: 1e-5, Elapsed: 1e5}))
		s.Add("life", systems.NewLifecycle(w))
		s.Add("emit", systems.NewEmitters(w))
		s.Add("animate", systems.NewAnimation(w))
		return w, s
	}
	future := func(w *ecs.World, s *ecs.Schedule) (sums [37]uint64) {
		for i := range sums {
			s.Tick()
			sums[i] = w.Checksum()
		}
		return sums
	}
	w, s := build()
	future(w, s)
	var snapshot ecs.Snapshot
	var save bytes.Buffer
	ok(t, w.Snapshot(&snapshot))
	ok(t, w.Save(&save))
	want := future(w, s)
	ok(t, w.Restore(&snapshot))
	equal(t, "after a rollback", future(w, s), want)
	w, s = build()
	ok(t, w.Load(&save))
	equal(t, "after a load", future(w, s), want)
}

func TestASlowEmitterKeepsItsBeatForHours(t *testing.T) {
	for _, ticks := range []int{60, 127, 600, 1998, 36000, 216000} {
		w := ecs.NewWorld()
		p, s := newPool(t, w, "wave", pools.Config{Max: 1}), systems.NewEmitters(w)
		w.Spawn(ecs.Value(position{}), ecs.Value(components.Emitter{Pool: p, Interval: float32(ticks) / 60}))
		for n := range 2*216000 + 1 {
			s.Update(ecs.Tick{Dt: (time.Second / 60).Seconds()})
			if got := int(p.Stats().Rejected); got != n/ticks {
				t.Fatalf("every %d ticks: %d more volleys by tick %d", ticks, got, n)
			}
		}
	}
}

func TestAnAnimationThatTakesDaysKeepsTime(t *testing.T) {
	for _, start := range []float32{69900, 86400, 262100, 1e6} {
		w := ecs.NewWorld()
		s := systems.NewAnimation(w)
		e := w.Spawn(ecs.Value(components.Sprite{}), ecs.Value(components.Animation{Count: 24, Rate: 1.0 / 86400, Elapsed: start}))
		for range 600 * 60 {
			s.Update(tick)
		}
		equal(t, fmt.Sprint("ten minutes after ", start), get[components.Animation](w, e).Elapsed, start+600)
	}
}

func TestAnEmitterWhoseCountRunsDownToZeroFiresNothing(t *testing.T) {
	w := ecs.NewWorld()
	p, s := newPool(t, w, "shot", pools.Config{}), systems.NewEmitters(w)
	e := w.Spawn(ecs.Value(position{}), ecs.Value(components.Emitter{Pool: p}))
	s.Update(tick)
	ecs.NewAccessor[components.Emitter](w).Get(e).Count--
	s.Update(tick)
	equal(t, "shots", p.Stats().Live, 1)
}
