// Package work holds the workloads, each written once for every side.
package work

import (
	"fmt"
	"math/rand/v2"

	"github.com/respawn-ecs/respawn/components"
)

// Sides names the implementations, in the order of [Workload.Sides].
var Sides = [4]string{"Respawn", "Ark", "Arche", "Slices"}

// Sizes are the entity counts.
var Sizes = []int{1_000, 16_000, 100_000, 1_000_000}

// Trial is one side of a workload, set up for some number of entities.
type Trial struct {
	// Run does one round.
	Run func()
	// Sum digests the state. It is the same on every side after equally many rounds.
	Sum func() uint64
}

// Workload is the same work for each side.
type Workload struct {
	Name string
	// Target is the least that Ark's time over Respawn's should be at 16,000 entities.
	Target float64
	// Share divides the entity count to give the operations in a round.
	Share int
	Sides [4]func(n int) Trial
}

// shape is which components the entities of a workload have.
type shape int

const (
	two     shape = iota // position, velocity
	four                 // and lifetime, stats: 44 bytes
	ten                  // and six more: 108 bytes
	pointed              // position, velocity, name
)

type (
	position = components.Position
	velocity = components.Velocity
	lifetime = components.Lifetime
	stats    struct{ Values [6]float32 }
	extra1   struct{ V float32 }
	extra2   struct{ V [2]float32 }
	extra3   struct{ V [2]float32 }
	extra4   struct{ V [3]float32 }
	extra5   struct{ V [4]float32 }
	extra6   struct{ V [4]float32 }
	name     struct{ Text string }
	// burning is what gets added and removed.
	burning struct{ Heat, Left float32 }
	// tag is a family of types, for making archetypes.
	tag[T any] struct{}
)

// dt is a power of two, so that sums are exact and every side agrees.
const dt = 1.0 / 64

// All returns the workloads.
func All() []Workload {
	list := []Workload{
		respawnAll("Despawn all, spawn all", 2.5, two),
		churn("Churn", 2, four),
		addRemove("Add, remove", 2, two),
	}
	for _, v := range []struct {
		suffix string
		shape  shape
	}{{", 10 components", ten}, {", pointer", pointed}} {
		list = append(list, respawnAll(list[0].Name+v.suffix, 1.5, v.shape), churn(list[1].Name+v.suffix, 1.5, v.shape), addRemove(list[2].Name+v.suffix, 1.5, v.shape))
	}
	return append(list,
		Workload{"Batch spawn, clear", 1.25, 1, [4]func(int) Trial{respawnBatch, arkBatch, archeBatch, slicesBatch}},
		Workload{"Random access", 1, 1, [4]func(int) Trial{respawnAccess, arkAccess, archeAccess, slicesAccess}},
		Workload{"All", 1.7, 1, [4]func(int) Trial{respawnRows, arkRows, layout{}.on(archeRows), layout{}.on(slicesChunks)}},
		chunks("Chunks", layout{}),
		chunks("Chunks, 32 archetypes", layout{matching: 32}),
		chunks("Chunks, beside 256 others", layout{others: 256}),
		Workload{"Stock movement", 2.5, 1, [4]func(int) Trial{respawnMovement, arkMovement, archeMovement, slicesMovement}},
		Workload{"Whole tick", 1.8, 1, [4]func(int) Trial{RespawnTick, ArkTick, archeTick, slicesTick}},
	)
}

func shaped(s shape, sides ...func(shape, int) Trial) (out [4]func(int) Trial) {
	for i, side := range sides {
		out[i] = func(n int) Trial { return side(s, n) }
	}
	return out
}

func respawnAll(name string, target float64, s shape) Workload {
	return Workload{name, target, 1, shaped(s, replacing(newRespawn, true), replacing(newArk, true), replacing(newArche, true), replacing(newSlices, true))}
}

func churn(name string, target float64, s shape) Workload {
	return Workload{name, target, 60, shaped(s, replacing(newRespawn, false), replacing(newArk, false), replacing(newArche, false), replacing(newSlices, false))}
}

func addRemove(name string, target float64, s shape) Workload {
	return Workload{name, target, 1, shaped(s, toggling(newRespawn), toggling(newArk), toggling(newArche), toggling(newSlices))}
}

func chunks(name string, l layout) Workload {
	return Workload{name, 0.95, 1, [4]func(int) Trial{l.on(respawnChunks), l.on(arkChunks), l.on(archeRows), l.on(slicesChunks)}}
}

// crowd is n entities of one shape, known by number. Each function holds its
// own loop, so that no side pays for an indirect call for each entity.
type crowd struct {
	despawn, spawn func(numbers []int32)
	// toggle adds a component to every entity, then removes it from every one.
	toggle func()
	sum    func() uint64
}

func replacing(newCrowd func(shape, int) crowd, all bool) func(shape, int) Trial {
	return func(s shape, n int) Trial {
		c, numbers, share := newCrowd(s, n), ordered(n), n
		c.spawn(numbers)
		if !all {
			// Twice round in different orders, so that no two rounds are alike.
			numbers, share = append(shuffled(n, 1)[:n/60*60], shuffled(n, 2)[:n/60*60]...), n/60
		}
		next := 0
		return Trial{Sum: c.sum, Run: func() {
			chosen := numbers[next : next+share]
			next = (next + share) % len(numbers)
			c.despawn(chosen)
			c.spawn(chosen)
		}}
	}
}

func toggling(newCrowd func(shape, int) crowd) func(shape, int) Trial {
	return func(s shape, n int) Trial {
		c := newCrowd(s, n)
		c.spawn(ordered(n))
		return Trial{c.toggle, c.sum}
	}
}

func ordered(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func shuffled(n int, seed uint64) []int32 {
	numbers := ordered(n)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(n, func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	return numbers
}

// layout spreads n entities over some archetypes, and adds 4 to each of some
// others that the query does not match.
type layout struct{ matching, others int }

func (l layout) on(side func(layout, int) Trial) func(int) Trial {
	return func(n int) Trial { return side(l, n) }
}

// each calls spawn for every entity, with the set of its tags as bits.
func (l layout) each(n int, spawn func(i int32, moves bool, tags int)) {
	for i := range n {
		spawn(int32(i), true, i%max(1, l.matching))
	}
	for i := range 4 * l.others {
		spawn(0, false, i%l.others)
	}
}

func start(i int32) (position, velocity) {
	return position{X: float32(i & 1023), Y: 1}, velocity{X: 1, Y: float32(i&3) + 1}
}

// firstLife staggers the deaths of a whole-tick workload; later lives are 60 ticks.
func firstLife(i int) lifetime { return lifetime{Remaining: float32(1+i%60) * dt} }

var (
	fullLife      = lifetime{Remaining: 60 * dt}
	muzzle, speed = position{X: 5, Y: 7}, velocity{X: 3, Y: 2}
	label         = name{"bullet"}
)

// digest does not depend on the order in which positions are added.
func digest(p *position) uint64 {
	h := (uint64(p.X*64)<<32 | uint64(p.Y*64)) * 0x9e3779b97f4a7c15
	return h ^ h>>31
}

func digestAll(positions []position) (sum uint64) {
	for i := range positions {
		sum += digest(&positions[i])
	}
	return sum
}

// advance and integrate are the loops over a table, the same code for every side.

//go:noinline
func advance(positions []position, velocities []velocity) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

//go:noinline
func integrate(positions []position, velocities []velocity, dt float32) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X * dt
		positions[i].Y += velocities[i].Y * dt
	}
}

// Check runs a few rounds on every side, and fails unless they all agree.
func (w Workload) Check(n int) error {
	var sums [len(Sides)]uint64
	for i, side := range w.Sides {
		trial := side(n)
		for range 3 {
			trial.Run()
		}
		if sums[i] = trial.Sum(); sums[i] != sums[0] || sums[i] == 0 {
			return fmt.Errorf("%s at %d entities: %s computed %x, and %s %x", w.Name, n, Sides[i], sums[i], Sides[0], sums[0])
		}
	}
	return nil
}
