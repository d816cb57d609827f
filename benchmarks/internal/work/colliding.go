package work

import (
	"math"
	"math/rand/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func physicsPairs() []Pair {
	const grid, solver, tenth = "a hand-written grid", "a hand-written solver", "10,000"
	return []Pair{
		{"Contacts, 5,000, sparse", grid, contacts(5000, sparse), handGrid(5000, sparse)},
		{"Contacts, 5,000, dense", grid, contacts(5000, dense), handGrid(5000, dense)},
		{"Contacts, 100,000, sparse", grid, contacts(100_000, sparse), handGrid(100_000, sparse)},
		{"Contacts, 100,000, dense", grid, contacts(100_000, dense), handGrid(100_000, dense)},
		{"Contacts by the hand-written grid, 100,000", tenth, handGrid(100_000, sparse), handGrid(10_000, sparse)},
		{"Contacts, 100,000, equal circles", tenth, contacts(100_000, sparse), contacts(10_000, sparse)},
		{"Contacts, 100,000, long and thin", tenth, contacts(100_000, thin), contacts(10_000, thin)},
		{"Contacts, 100,000, mixed sizes", tenth, contacts(100_000, mixedSizes), contacts(10_000, mixedSizes)},
		{"Contacts, 100,000, 128 kinds of layer and mask", tenth, contacts(100_000, layered), contacts(10_000, layered)},
		{"Characters on slopes, 1,000", "100", characters(1000), characters(100)},
		{"Cast among 100,000", tenth, probing(100_000, cast), probing(10_000, cast)},
		{"Nearest among 100,000", tenth, probing(100_000, nearest), probing(10_000, nearest)},
		{"AppendAround for each of 10,000", grid, neighbours(10_000), handNeighbours(10_000)},
		{"AppendAround for each of 100,000", grid, neighbours(100_000), handNeighbours(100_000)},
		{"Crowd of 5,000 solids", solver, respawnCrowd(5000), handCrowd(5000)},
		{"Crowd of 20,000 solids", solver, respawnCrowd(20_000), handCrowd(20_000)},
		{"Crowd of 5,000 solids", "Chipmunk", respawnCrowd(5000), chipmunkCrowd(5000)},
	}
}

const circleRadius = 4

// scatter is colliders at random places in a square, at one density whatever their number.
type scatter struct {
	area  float64 // for each
	shape func(i int) components.Collider
}

func circle(int) components.Collider { return components.Collider{Radius: circleRadius} }

// A circle touches those whose centres are within this area around its own.
const touchArea = math.Pi * 4 * circleRadius * circleRadius

var (
	sparse = scatter{touchArea / 0.2, circle}
	dense  = scatter{touchArea / 7, circle} // so there are 3.5 contacts for each circle
	thin   = scatter{4000, func(i int) components.Collider {
		return [...]components.Collider{{HalfWidth: 100, HalfHeight: 1}, {HalfWidth: 1, HalfHeight: 100}, {Radius: 2}, {Radius: 2}}[i%4]
	}}
	// Each doubling of the radius, up to 64, is a quarter as common.
	mixedSizes = scatter{1000, func(i int) components.Collider {
		radius := float32(2)
		for ; i%4 == 0 && radius < 64; i /= 4 {
			radius *= 2
		}
		return components.Collider{Radius: radius}
	}}
	layered = scatter{touchArea, func(i int) components.Collider {
		return components.Collider{Radius: circleRadius, Layer: 1 << (i % 16), Mask: 1 << (i / 16 % 8)}
	}}
)

func (s scatter) side(n int) float32 { return float32(math.Sqrt(float64(n) * s.area)) }

func randomPlaces(n int, side float32, seed uint64) []position {
	r, places := rand.New(rand.NewPCG(seed, 0)), make([]position, n)
	for i := range places {
		places[i] = position{X: r.Float32() * side, Y: r.Float32() * side}
	}
	return places
}

func colliderPool(n int, more ...ecs.ComponentValue) (*ecs.World, *ecs.Pool) {
	w := ecs.NewWorld()
	p, err := ecs.NewPool(w, "collider", append(ecs.Prefab{value[position](), ecs.Value(circle(0))}, more...), warm(n))
	check(err)
	return w, p
}

func (s scatter) world(n int) (*ecs.World, *systems.Collisions) {
	w, p := colliderPool(n)
	spawner := ecs.NewSpawner2[position, components.Collider](p)
	for i, at := range randomPlaces(n, s.side(n), 1) {
		spawner.Spawn(at, s.shape(i))
	}
	c := systems.NewCollisions(w, n)
	c.Reserve(4 * n)
	return w, c
}

// contacts finds the contacts and reads them. Its sum is of the entities in them.
func contacts(n int, s scatter) Prepared {
	return func() Trial {
		w, c := s.world(n)
		reader, sum, first := ecs.EventsOf[systems.Contact](w).NewReader("benchmark"), uint64(0), math.MaxInt
		for e := range ecs.NewQuery0(w).All() {
			first = min(first, e.Index())
		}
		return Trial{Entities: n, Sum: func() uint64 { return sum }, Run: func() {
			c.Update(ecs.Tick{Dt: dt})
			sum = sumContacts(reader, first)
		}}
	}
}

func sumContacts(reader *ecs.Reader[systems.Contact], first int) (sum uint64) {
	for contact := range reader.All() {
		sum += uint64(contact.A.Index()-first) + uint64(contact.B.Index()-first)
	}
	return sum
}

// uniformGrid is what a game would write for equal circles in known bounds: a counting
// sort into cells as wide as the distance that it looks, and a look at half of the neighbours.
type uniformGrid struct {
	reach, corner float32
	columns       int32 // with a spare one on each side, and a spare row above and below
	starts, cells []int32
	sorted        []gridItem
	pairs         [][2]int32
}

type gridItem struct {
	position
	index, cell int32
}

// newUniformGrid covers a square whose X and Y both go from low to high.
func newUniformGrid(n int, low, high, reach float32) *uniformGrid {
	columns := int32((high-low)/reach) + 3
	return &uniformGrid{reach, low, columns, make([]int32, columns*columns+2), make([]int32, n), make([]gridItem, n), make([][2]int32, 0, 4*n)}
}

func (g *uniformGrid) sort(places []position) {
	clear(g.starts)
	corner, scale := g.corner, 1/g.reach
	for i, at := range places {
		cell := (int32((at.Y-corner)*scale)+1)*g.columns + int32((at.X-corner)*scale) + 1
		g.cells[i] = cell
		g.starts[cell]++
	}
	total := int32(0)
	for i, n := range g.starts {
		total += n
		g.starts[i] = total
	}
	for i, cell := range g.cells {
		g.starts[cell]--
		g.sorted[g.starts[cell]] = gridItem{places[i], int32(i), cell}
	}
}

func (g *uniformGrid) findPairs(places []position) {
	g.sort(places)
	pairs, limit := g.pairs[:0], g.reach*g.reach
	for i, a := range g.sorted {
		below := a.cell + g.columns
		for _, some := range [...][]gridItem{g.sorted[i+1 : g.starts[a.cell+2]], g.sorted[g.starts[below-1]:g.starts[below+2]]} {
			for _, b := range some {
				if dx, dy := a.X-b.X, a.Y-b.Y; dx*dx+dy*dy <= limit {
					pairs = append(pairs, [2]int32{a.index, b.index})
				}
			}
		}
	}
	g.pairs = pairs
}

func handGrid(n int, s scatter) Prepared {
	return func() Trial {
		places, g, sum := randomPlaces(n, s.side(n), 1), newUniformGrid(n, 0, s.side(n), 2*circleRadius), uint64(0)
		return Trial{Entities: n, Sum: func() uint64 { return sum }, Run: func() {
			g.findPairs(places)
			total := uint64(0)
			for _, p := range g.pairs {
				total += uint64(p[0]) + uint64(p[1])
			}
			sum = total
		}}
	}
}

// Agents are points that do not collide. Each has ten others in sight, on average.
const sight = 16

var agents = scatter{math.Pi * sight * sight / 10, func(int) components.Collider { return components.Collider{Layer: 1} }}

// neighbours indexes the agents, and lists those in sight of each. Its sum is how many that makes.
func neighbours(n int) Prepared {
	return func() Trial {
		_, c := agents.world(n)
		places, near, sum := randomPlaces(n, agents.side(n), 1), make([]ecs.Entity, 0, 100), uint64(0)
		return Trial{Entities: n, Sum: func() uint64 { return sum }, Run: func() {
			c.Update(ecs.Tick{Dt: dt})
			sum = 0
			for _, at := range places {
				sum += uint64(len(c.AppendAround(near, at, sight, 1)))
			}
		}}
	}
}

func (g *uniformGrid) appendAround(dst []int32, at position, cell int32) []int32 {
	limit := g.reach * g.reach
	for middle := cell - g.columns; middle <= cell+g.columns; middle += g.columns {
		for _, b := range g.sorted[g.starts[middle-1]:g.starts[middle+2]] {
			if dx, dy := at.X-b.X, at.Y-b.Y; dx*dx+dy*dy <= limit {
				dst = append(dst, b.index)
			}
		}
	}
	return dst
}

func handNeighbours(n int) Prepared {
	return func() Trial {
		places, g := randomPlaces(n, agents.side(n), 1), newUniformGrid(n, 0, agents.side(n), sight)
		near, sum := make([]int32, 0, 100), uint64(0)
		return Trial{Entities: n, Sum: func() uint64 { return sum }, Run: func() {
			g.sort(places)
			sum = 0
			for i, at := range places {
				sum += uint64(len(g.appendAround(near, at, g.cells[i])))
			}
		}}
	}
}

// probe is a query from a place, and reports whether it found anything.
type probe func(c *systems.Collisions, from position) bool

func cast(c *systems.Collisions, from position) bool {
	_, hit := c.Cast(from, position{X: from.X + 240, Y: from.Y + 180}, 1, 1)
	return hit
}

func nearest(c *systems.Collisions, from position) bool {
	_, found := c.Nearest(from, 300, 1)
	return found
}

// probing makes so many queries, all over the world, that they do not stay in the cache.
func probing(n int, query probe) Prepared {
	return func() Trial {
		const probes = 10_000
		_, c := sparse.world(n)
		c.Update(ecs.Tick{Dt: dt})
		places, found := randomPlaces(probes, sparse.side(n), 2), uint64(0)
		return Trial{Entities: probes, Sum: func() uint64 { return found }, Run: func() {
			found = 0
			for _, at := range places {
				if query(c, at) {
					found++
				}
			}
		}}
	}
}
