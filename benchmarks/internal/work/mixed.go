package work

import "github.com/respawn-ecs/respawn/components"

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

// mixed returns the workloads whose components have from 4 to 24 bytes.
func mixed() (list []Workload) {
	for _, v := range []struct {
		suffix string
		shape  shape
	}{{"", two}, {", 10 components", ten}, {", pointer", pointed}} {
		churning := v.shape
		if churning == two {
			churning = four
		}
		list = append(list,
			Workload{Name: "Mixed: despawn all, spawn all" + v.suffix, Sides: crowds(v.shape, replacing(true))},
			Workload{Name: "Mixed: churn" + v.suffix, Share: 60, Sides: crowds(churning, replacing(false))},
			Workload{Name: "Mixed: add, remove" + v.suffix, Allocates: InFirstRound, Sides: crowds(v.shape, toggling)},
		)
	}
	return append(list,
		Workload{Name: "Mixed: batch spawn, clear", Sides: sides{Respawn: respawnBatch, Ark: arkBatch, Arche: archeBatch, Slices: slicesBatch}},
		Workload{Name: "Mixed: random access", Sides: sides{Respawn: respawnAccess, Ark: arkAccess, Arche: archeAccess, Slices: slicesAccess}},
		Workload{Name: "Mixed: All", Sides: sides{Respawn: respawnRows, Ark: arkRows, Arche: with(layout{}, archeRows), Slices: with(layout{}, slicesChunks)}},
		Workload{Name: "Mixed: Chunks", Sides: chunks(layout{})},
		Workload{Name: "Mixed: Chunks, 32 archetypes", Sides: chunks(layout{matching: 32})},
		Workload{Name: "Mixed: Chunks, beside 256 others", Sides: chunks(layout{others: 256})},
		Workload{Name: "Mixed: stock movement", Sides: sides{Respawn: respawnMovement, Ark: arkMovement, Arche: archeMovement, Slices: slicesMovement}},
		Workload{Name: "Mixed: whole tick", Sides: sides{Respawn: RespawnTick, Ark: ArkTick, Arche: archeTick, Slices: slicesTick}},
	)
}

func crowds(s shape, trial func(c crowd, n int) Trial) (out sides) {
	for side, newCrowd := range map[Side]func(shape, int) crowd{Respawn: newRespawn, Ark: newArk, Arche: newArche, Slices: newSlices} {
		out[side] = func(n int) Trial { return trial(newCrowd(s, n), n) }
	}
	return out
}

func chunks(l layout) sides {
	return sides{Respawn: with(l, respawnChunks), Ark: with(l, arkChunks), Arche: with(l, archeRows), Slices: with(l, slicesChunks)}
}

// crowd is n entities of one shape, known by number. Each function holds its
// own loop, so that no side pays for an indirect call for each entity.
type crowd struct {
	despawn, spawn func(numbers []int32)
	// toggle adds a component to every entity, then removes it from every one.
	toggle func()
	sum    func() uint64
}

func replacing(all bool) func(crowd, int) Trial {
	return func(c crowd, n int) Trial {
		numbers, share := ordered(n), n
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

func toggling(c crowd, n int) Trial {
	c.spawn(ordered(n))
	return Trial{Run: c.toggle, Sum: c.sum}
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
