package work

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

// Setup prepares some work, and returns one round of it.
type Setup func() (run func())

// Trial sets the work up, as a trial with no sum.
func (s Setup) Trial() Trial { return Trial{Run: s()} }

// Prepared is a set-up whose rounds need untimed preparation.
type Prepared func() Trial

// Trial sets the work up.
func (p Prepared) Trial() Trial { return p() }

// Pair is two pieces of work whose times are compared.
type Pair struct {
	Name, Against string
	Work, Base    interface{ Trial() Trial }
}

// Pairs returns the comparisons that have no side on another ECS.
func Pairs() []Pair {
	threads := runtime.GOMAXPROCS(0)
	return append([]Pair{
		{"Object pool, 1,000 out", "sync.Pool", objectPool(1000), Setup(syncPool)},
		{"Object pool, 1,000 out", "heap allocation", objectPool(1000), Setup(heapObjects)},
		{"Object pool, 1,000,000 out", "1,000 out", objectPool(1_000_000), objectPool(1000)},
		{"Snapshot, 100,000", "copy of its bytes", snapshot(false), Setup(plainCopy)},
		{"Restore, 100,000", "copy of its bytes", snapshot(true), Setup(plainCopy)},
		{"Checksum, 100,000", "a snapshot", Setup(checksum), snapshot(false)},
		{"Save, 100,000", "a snapshot", saving(100_000, false), snapshot(false)},
		{"Load, 100,000", "a snapshot", saving(100_000, true), snapshot(false)},
		{"Save, 1,000,000", "100,000", saving(1_000_000, false), saving(100_000, false)},
		{"Load, 1,000,000", "100,000", saving(1_000_000, true), saving(100_000, true)},
		{"ParallelChunks, 100,000", "Chunks", heavy(100_000, threads), heavy(100_000, 0)},
		{"ParallelChunks, 100,000", "bare goroutines", heavy(100_000, threads), bareGoroutines(100_000, threads)},
		{"ParallelChunks, 1,000", "Chunks", heavy(1000, threads), heavy(1000, 0)},
		{"Two parallel systems, 50,000 each", "bare goroutines", twoSystems(50_000), bareGoroutines(100_000, 2)},
		{"Movement with workers, 1,000,000", "none", movement(1_000_000, threads), movement(1_000_000, 1)},
		{"Build and despawn a chain, 200,000", "20,000", chain(200_000), chain(20_000)},
		{"Despawn a chain of links, 300,000", "30,000", cascade(inChain, 300_000), cascade(inChain, 30_000)},
		{"Despawn a ring of links, 300,000", "30,000", cascade(inRing, 300_000), cascade(inRing, 30_000)},
		{"Despawn a star of links, 300,000", "30,000", cascade(inStar, 300_000), cascade(inStar, 30_000)},
		{"Watcher, 100,000, none changed", "bytes.Equal", watching(100_000, 0), equalBytes(100_000)},
		{"Watcher, 100,000, 1% changed, 1% respawned", "bytes.Equal", watching(100_000, 1000), equalBytes(100_000)},
		{"Spawn, move, despawn in 1,000 pools", "100", manyPools(1000, false), manyPools(100, false)},
		{"The same in 1,000 archetypes", "100", manyPools(1000, true), manyPools(100, true)},
	}, append(callPairs(), physicsPairs()...)...)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// object is 128 bytes where a pointer has 8.
type object struct {
	owner *int
	data  [15]int64
}

// Each round replaces this many objects, oldest first.
const objectRound = 1000

func objectPool(out int) Setup {
	return func() func() {
		p, err := pools.New(pools.Config{Warm: out, Max: out}, pools.Hooks[object]{})
		check(err)
		refs, next := make([]pools.Ref[object], out), 0
		for i := range refs {
			refs[i], _ = p.Get()
		}
		return func() {
			round := refs[next : next+objectRound]
			next = (next + objectRound) % out
			for i := range round {
				p.Recycle(round[i])
				round[i], _ = p.Get()
				round[i].Value().data[0] = int64(i)
			}
		}
	}
}

func syncPool() func() {
	p, objects := sync.Pool{New: func() any { return new(object) }}, make([]*object, objectRound)
	for i := range objects {
		objects[i] = new(object)
	}
	return func() {
		for i, o := range objects {
			*o = object{owner: nil} // as clean as the object pool leaves it
			p.Put(o)
			objects[i] = p.Get().(*object)
			objects[i].data[0] = int64(i)
		}
	}
}

func heapObjects() func() {
	objects := make([]*object, objectRound)
	return func() {
		for i := range objects {
			objects[i] = new(object)
			objects[i].data[0] = int64(i)
		}
	}
}

func snapshot(restore bool) Setup {
	return func() func() {
		w, _ := respawnBullets(100_000, warm(100_000))
		s := new(ecs.Snapshot)
		check(w.Snapshot(s))
		if restore {
			return func() { check(w.Restore(s)) }
		}
		return func() { check(w.Snapshot(s)) }
	}
}

func checksum() func() {
	w, _ := respawnBullets(100_000, warm(100_000))
	return func() { w.Checksum() }
}

func plainCopy() func() {
	const size = 100_000 * (44 + 8 + 16) // components, owner and ID slot
	dst, src := make([]byte, size), bytes.Repeat([]byte{1}, size)
	return func() { copy(dst, src) }
}

func saving(n int, load bool) Setup {
	return func() func() {
		w, _ := respawnBullets(n, warm(n))
		var file bytes.Buffer
		check(w.Save(&file))
		if load {
			return func() { check(w.Load(bytes.NewReader(file.Bytes()))) }
		}
		return func() {
			file.Reset()
			check(w.Save(&file))
		}
	}
}

// heavy steers each entity by some trigonometry; with 0 workers, through Chunks.
func heavy(n, workers int) Setup {
	return func() func() {
		w, _ := respawnFilled(n, ecs.WithWorkers(max(1, workers)))
		query := ecs.NewQuery2[position, velocity](w)
		if workers == 0 {
			return func() { query.Chunks(steer) }
		}
		return func() { query.ParallelChunks(steer) }
	}
}

// twoSystems does heavy's work in two systems that write different types.
func twoSystems(n int) Setup {
	type otherVelocity velocity
	return func() func() {
		w, _ := respawnFilled(n, ecs.WithWorkers(2))
		ecs.NewAccessor[otherVelocity](w).SetAll(ecs.NewQuery0(w), otherVelocity{})
		s := ecs.NewSchedule(w, time.Second/60)
		s.AddParallel("one", steering[velocity], ecs.ReadOnly[position]())
		s.AddParallel("other", steering[otherVelocity], ecs.ReadOnly[position]())
		return s.Tick
	}
}

func steering[V ~struct{ X, Y float32 }](w *ecs.World) ecs.SystemFunc {
	query := ecs.NewQuery2[position, V](w)
	return func(ecs.Tick) {
		query.Chunks(func(_ []ecs.Entity, positions []position, v []V) {
			steer(nil, positions, unsafe.Slice((*velocity)(unsafe.Pointer(&v[0])), len(v))) // a V is laid out as a velocity
		})
	}
}

// bareGoroutines shows what the machine's processors can give to heavy's work.
func bareGoroutines(n, workers int) Setup {
	return func() func() {
		positions, velocities := make([]position, n), make([]velocity, n)
		for i := range positions {
			positions[i], _ = start(int32(i))
		}
		return func() {
			var all sync.WaitGroup
			for i := range workers {
				from, to := i*n/workers, (i+1)*n/workers
				all.Go(func() { steer(nil, positions[from:to], velocities[from:to]) })
			}
			all.Wait()
		}
	}
}

//go:noinline
func steer(_ []ecs.Entity, positions []position, velocities []velocity) {
	for i, at := range positions {
		sin, cos := math.Sincos(math.Atan2(float64(at.Y), float64(at.X)))
		velocities[i] = velocity{X: float32(cos), Y: float32(sin)}
	}
}

func movement(n, workers int) Setup {
	return func() func() {
		w, _ := respawnFilled(n, ecs.WithWorkers(workers))
		m := systems.NewMovement(w)
		return func() { m.Update(ecs.Tick{Dt: dt}) }
	}
}

func chain(depth int) Setup {
	return func() func() {
		w, p := respawnPool(two, warm(depth), ecs.WithHierarchy())
		return func() {
			root, _ := p.Spawn()
			for i, parent := 1, root; i < depth; i++ {
				child, _ := p.Spawn()
				check(w.SetParent(child, parent))
				parent = child
			}
			w.Despawn(root)
		}
	}
}

// manyPools gives each pool 64 entities, and an archetype of its own if asked.
func manyPools(n int, archetypes bool) Setup {
	return func() func() {
		w := ecs.NewWorld()
		tags := append(respawnTags(), value[tag[[8]int]](), value[tag[[9]int]]())
		all, handles := make([]*ecs.Pool, n), make([]ecs.Entity, 0, 64*n)
		for i := range all {
			prefab := ecs.Prefab{value[position](), value[velocity]()}
			if archetypes {
				prefab = withTags(prefab, tags, i)
			}
			var err error
			all[i], err = ecs.NewPool(w, fmt.Sprint(i), prefab, pools.Config{Warm: 64, Max: 64})
			check(err)
		}
		m := systems.NewMovement(w)
		return func() {
			born := handles
			for _, p := range all {
				for e, ok := p.Spawn(); ok; e, ok = p.Spawn() {
					born = append(born, e)
				}
			}
			m.Update(ecs.Tick{Dt: dt})
			for _, e := range born {
				w.Despawn(e)
			}
		}
	}
}
