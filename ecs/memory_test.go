package ecs_test

import (
	"runtime"
	"strconv"
	"testing"
	"weak"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAHundredMillionSpawnsLeaveMemoryFlat(t *testing.T) {
	skipIfQuick(t)
	const size = 10_000
	w, p, ships := fleet(t, size, pools.Config{Warm: size, Max: size})
	s, q := ecs.NewSpawner2[Position, Velocity](p), ecs.NewQuery1[Position](w)
	before := heap()
	noAllocs(t, func() {
		for range 100_000_000 / size / 2 {
			for i, e := range ships {
				w.Despawn(e)
				s.Spawn(Position{X: float32(i)}, Velocity{})
			}
			for e, row := range q.All() {
				w.Despawn(e)
				ships[int(row.Get().X)], _ = s.Spawn(*row.Get(), Velocity{})
			}
		}
	})
	equal(t, "the heap grew by under 64 KiB", heap()-before < 64<<10, true)
	equal(t, "spawns", p.Stats().Hits, 100_000_000+size)
}

func TestTrimAndShrinkGiveASpikeBack(t *testing.T) {
	skipIfQuick(t)
	w, p, few := fleet(t, 1000, pools.Config{Max: 2_000_000, Overflow: pools.EvictOldest}, ecs.WithHierarchy())
	health, q := ecs.NewAccessor[Health](w), ecs.NewQuery1[Health](w)
	before := heap()
	inLoop(w, func() {
		for range 1_000_000 {
			e, _ := p.Spawn()
			health.Set(e, Health{})
		}
	})
	spike := heap() - before
	for e := range q.All() {
		w.Despawn(e)
	}
	p.Trim(0)
	w.Shrink()
	left := heap() - before
	t.Logf("the spike took %d bytes, and %d are left", spike, left)
	equal(t, "at least 90% came back", left < spike/10, true)
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), few...)
}

func TestAParkedRowKeepsNothingAlive(t *testing.T) {
	for name, drop := range map[string]func(w *ecs.World, p *ecs.Pool, e ecs.Entity){
		"Despawn":    func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { w.Despawn(e) },
		"in a loop":  func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { inLoop(w, func() { w.Despawn(e) }) },
		"Pool.Clear": func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Clear() },
		"Remove":     func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { ecs.NewAccessor[*box](w).Remove(e) },
		"moved, then Clear": func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) {
			inLoop(w, func() { ecs.NewAccessor[[1]*box](w).Set(e, [1]*box{*ecs.NewAccessor[*box](w).Get(e)}) })
			w.Clear()
		},
	} {
		w, _, _ := fleet(t, 1, pools.Config{})
		p := newPool(t, w, "holder", ecs.Prefab{ecs.Value[*box](nil)}, pools.Config{Warm: 4})
		var e ecs.Entity
		var watched weak.Pointer[box]
		inLoop(w, func() {
			held := new(box)
			watched = weak.Make(held)
			e, _ = ecs.NewSpawner1[*box](p).Spawn(held)
		})
		drop(w, p, e)
		runtime.GC()
		equal(t, name, watched.Value(), nil)
		runtime.KeepAlive(w)
	}
}

// growsLinearly fails if ten times the size takes over 25 times the work, which
// leaves room for capacities that double. A square would take 100 times.
func growsLinearly(t *testing.T, size int, work func(size int) int) {
	t.Helper()
	if small, large := work(size), work(10*size); small == 0 || large > 25*small {
		t.Fatalf("%d take %d, and %d take %d", size, small, 10*size, large)
	}
}

func TestManyReservationsAllocateInProportion(t *testing.T) {
	growsLinearly(t, 30, func(calls int) int {
		w, p, _ := fleet(t, 0, pools.Config{})
		health := ecs.NewAccessor[Health](w)
		return bytesAllocated(func() {
			for range calls {
				ok(t, health.Reserve(p, 64))
			}
		})
	})
}

// tallied counts its copies.
type tallied struct {
	Copies *int
	Items  []int
}

func (v *tallied) CopyFrom(src *tallied) {
	if v.Copies, v.Items = src.Copies, append(v.Items[:0], src.Items...); v.Copies != nil {
		*v.Copies++
	}
}

func TestManyPoolsOfOneTableCopyInProportion(t *testing.T) {
	for name, length := range map[string]func(pool int) int{
		"equal prefabs": func(int) int { return 4 },
		"a few lengths": func(pool int) int { return 1 + pool%5 },
		"ever shorter":  func(pool int) int { return 200 - pool },
	} {
		t.Run(name, func(t *testing.T) {
			growsLinearly(t, 20, func(n int) (copies int) {
				w := ecs.NewWorld()
				for i := range n {
					newPool(t, w, strconv.Itoa(i), ecs.Prefab{ecs.Value(tallied{&copies, make([]int, length(i))})}, pools.Config{Warm: 64})
				}
				return copies
			})
		})
	}
}
