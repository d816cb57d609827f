// Package solve moves solids out of each other for one tick. It knows entities
// only as labels, and keeps nothing from one tick to the next.
//
// A mover is a solid that gives way, and an obstacle is a fixed solid or a grid of
// walls. The stages of a step are:
//
//  1. Each mover is carried by its ground, if its path still begins on that. It follows
//     the path, and slides along the obstacles that it meets.
//  2. Movers push each other apart by their overlap, at most eight times. The pushes are
//     swept against the obstacles too, which is why no crowd gets one through.
//  3. Those that touch share their velocities, so a crowd is braked as a whole. Those
//     cradled in a heap are stopped, so that it does not shake.
//  4. One that is against an obstacle acts as fixed to those that push it that way.
//  5. Riders keep up with the movers under them. Those that stand on something are set
//     exactly on it, from the bottom up, so that a stack does not sink.
//  6. Any two that would have sunk too far into each other are moved back. Fast movers
//     get the same test before stage 2.
//
// A float32 cannot hold the place where two solids exactly touch, so they count as
// touching within a few roundings.
//
// One search for pairs, with the movers a little enlarged, serves both the contacts and
// the step, which searches again only if a mover ends up where that did not cover. The
// fixed solids have an index of their own, since paths are followed before pairs can be found.
package solve

import (
	"math"
	"sync/atomic"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/crew"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// Surface is what a solid is to those that meet it.
type Surface struct {
	Entity   ecs.Entity
	Velocity space.Vec
	Path     space.Vec // of an obstacle, in this tick
	Bounce   float64
	Label    int32 // the caller's own
	OneWay   bool
}

// Mover is a solid that gives way.
type Mover struct {
	space.Shape
	give float64 // 1 over its mass
	// slack is how far it may overlap without being pushed: a few roundings of a float32.
	slack float64
	Surface
	// Ground is what it ends up standing on, or zero.
	Ground ecs.Entity

	layer, mask uint32
	index       int32 // in Movers
	expected    [2]float32
	start       space.Vec // where its path began
	followed    space.Vec // where that ended, before any push
	listed      space.Box // the places for which its pairs were found
	clear       space.Vec // the last place that it reached past no obstacle
	leeway      float64   // how far it can be pushed from the end of its path, and still be near no obstacle
	blocked     bool      // it is beside walls

	down         space.Vec // the way of its gravity, if it has any
	fall         float64   // the speed that gravity gave it in this tick
	carried      space.Vec // the velocity of what it stood on
	groundNormal space.Vec
	borne        bool      // it touches what can bear it, though it may be bouncing off that
	drop         float64   // how near a support must be
	idle         space.Vec // where it would be with no velocity of its own
	supports     [2]support
	cradled      bool

	character *Character // or nil
}

// Step is one tick's solids.
type Step struct {
	Movers []Mover
	// Crew takes the loops in which no mover affects another. It may be nil.
	Crew *crew.Crew[Step]
	// Store is told of each stretch of Movers that is solved, while that is in the cache. It may be nil.
	Store func(from, to int)

	walls        []walls
	fixed        []space.Body
	surfaces     []Surface // of the fixed
	fixedIndex   space.Index
	dt           float64
	anyFalling   bool
	anyBouncing  bool
	anyCharacter bool

	bodies    []space.Body // of the movers, a little enlarged
	index     space.Index
	found     []space.Pair // the movers that are near each other
	nearKnown bool
	thinnest  float64 // the least reach of a mover
	pairs     []pair
	rests     []rest

	// These go by mover. The loops over pairs work on them in place of Movers,
	// which for a large crowd would not fit in the processor's cache.
	places, velocities []space.Vec
	members            []member
	discs              []disc
	leaders            []int32
	passes             int // of pushApart, over these pairs
	tracks             []track
	riders             []rider // if any falls
	braces             []brace // if there are obstacles

	grounds    Lookup
	hits       []Hit
	rehearsing bool
	// These are what the crew found.
	anyFast, anyAstray, anyHeld atomic.Bool
}

type walls struct {
	*space.Walls
	Surface
	layer     uint32
	unlayered bool
}

// meets lets a mover with no mask meet walls with no layer.
func (m *Mover) meets(w *walls) bool { return m.mask&w.layer != 0 || m.mask == 0 && w.unlayered }

func (m *Mover) matches(layer, mask uint32) bool { return (mask&m.layer)|(m.mask&layer) != 0 }

// PairsFor returns how many pairs to expect, with those that only nearly touch.
func PairsFor(solids, contacts int) int { return 2*contacts + 4*solids }

// HitsFor returns how many hits to expect.
func HitsFor(solids, contacts int) int { return 2*solids + contacts }

// Reserve makes room for some solids, with some contacts among them, and some grids of walls.
func (s *Step) Reserve(solids, contacts, grids int) {
	s.Movers, s.bodies, s.walls = space.WithRoom(s.Movers, solids), space.WithRoom(s.bodies, solids), space.WithRoom(s.walls, grids)
	s.fixed, s.surfaces = space.WithRoom(s.fixed, solids), space.WithRoom(s.surfaces, solids)
	s.members, s.places, s.velocities = space.WithRoom(s.members, solids), space.WithRoom(s.places, solids), space.WithRoom(s.velocities, solids)
	s.discs, s.leaders = space.WithRoom(s.discs, solids), space.WithRoom(s.leaders, solids)
	s.index.Reserve(solids)
	s.fixedIndex.Reserve(solids)
	s.tracks, s.riders, s.braces = space.WithRoom(s.tracks, solids), space.WithRoom(s.riders, solids), space.WithRoom(s.braces, solids)
	s.hits = space.WithRoom(s.hits, HitsFor(solids, contacts))
	s.grounds.Reserve(solids)
	pairs := PairsFor(solids, contacts)
	s.found, s.pairs, s.rests = space.WithRoom(s.found, pairs), space.WithRoom(s.pairs, pairs), space.WithRoom(s.rests, pairs)
}

// Reset begins a tick of some seconds. Add the obstacles, index them, and then add the movers.
func (s *Step) Reset(dt float64) {
	s.Movers, s.walls, s.fixed, s.surfaces, s.riders = s.Movers[:0], s.walls[:0], s.fixed[:0], s.surfaces[:0], s.riders[:0]
	s.dt, s.nearKnown, s.anyFalling, s.anyBouncing, s.anyCharacter = dt, false, false, false, false
}

// AddWalls adds a grid.
func (s *Step) AddWalls(w *space.Walls, layer uint32, unlayered bool, surface Surface) {
	s.walls = append(s.walls, walls{w, surface, layer, unlayered})
}

// AddFixed adds a valid body that never gives way.
func (s *Step) AddFixed(b *space.Body, surface Surface) {
	s.fixed, s.surfaces = append(s.fixed, *b), append(s.surfaces, surface)
	s.fixed[len(s.fixed)-1].Swept = b.DX != 0 || b.DY != 0
}

// IndexObstacles follows the last of them.
func (s *Step) IndexObstacles() { s.fixedIndex.Build(s.fixed) }

// AnyObstacle reports whether there is one.
func (s *Step) AnyObstacle() bool { return len(s.walls)+len(s.fixed) > 0 }

// SetMovers says how many there are. Each must then be set, and those that bounce in turn.
func (s *Step) SetMovers(n int) { s.Movers = space.WithRoom(s.Movers[:0], n)[:n] }

// SetMover takes a valid body. A mass that is not positive is 1. It sets the fields
// one by one, since copying a struct that has just been written stalls the processor.
func (s *Step) SetMover(i int32, b *space.Body, surface Surface, mass float64) *Mover {
	m := &s.Movers[i]
	*m = Mover{}
	at, half, radius := space.Vec{X: float64(b.X), Y: float64(b.Y)}, space.Vec{X: float64(b.HalfWidth), Y: float64(b.HalfHeight)}, float64(b.Radius)
	m.At, m.Half, m.Radius, m.give, m.layer, m.mask, m.index = at, half, radius, 1, b.Layer, b.Mask, i
	if b.Hull != nil {
		m.Hull = b.Hull
	}
	m.Entity, m.Velocity, m.Bounce, m.OneWay = surface.Entity, surface.Velocity, surface.Bounce, surface.OneWay
	if m.Label = surface.Label; surface.Bounce > 0 {
		s.anyBouncing = true
	}
	if mass > 0 {
		m.give = 1 / min(mass, math.MaxFloat32)
	}
	start := at.Sub(space.Vec{X: float64(b.DX), Y: float64(b.DY)})
	reach := half.Add(space.Vec{X: radius, Y: radius})
	m.slack = slackAt(start, reach)
	m.start = space.Vec{X: m.noLater(start.X, at.X), Y: m.noLater(start.Y, at.Y)}
	if reach.X < m.slack+m.slack || reach.Y < m.slack+m.slack {
		m.Shape = widened(m.Shape, m.slack)
	}
	return m
}

func slackAt(at, reach space.Vec) float64 {
	far := at.Abs()
	return float64((larger(far.X, far.Y) + larger(reach.X, reach.Y) + 0x1p-10) * 0x1p-20)
}

// larger is max for numbers that are not negative, with no branch and no care for NaN.
func larger(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// widened gives a shape a reach of at least twice some slack. With no width, it would slip between two cells.
func widened(s space.Shape, slack float64) space.Shape {
	s.Half = s.Half.Add(space.Vec{X: max(0, slack+slack-s.Reach().X), Y: max(0, slack+slack-s.Reach().Y)})
	return s
}

// noLater moves the start of a long path back by the rounding of its end, which
// could otherwise put it past the one-way solid that m stood on.
func (m *Mover) noLater(start, end float64) float64 {
	if rounding := float64(math.Abs(end) * 0x1p-24); rounding+rounding > m.slack {
		return start - math.Copysign(rounding, end-start)
	}
	return start
}

// Fall tells a mover its gravity, which its velocity already includes, and the ground that it had.
func (s *Step) Fall(m *Mover, gravity space.Vec, ground ecs.Entity) {
	if pull := gravity.Length(); pull > 0 && gravity.Finite() {
		s.anyFalling = true
		m.down, m.fall = space.Vec{X: gravity.X / pull, Y: gravity.Y / pull}, float64(pull*s.dt)
		m.drop, m.idle = float64(2*m.fall*s.dt)+m.slack, m.start
		s.riders = space.WithRoom(s.riders, len(s.Movers))[:len(s.Movers)]
		s.riders[m.index] = rider{ground: ground, own: m.Velocity}
	}
}

// The movers push each other pushesInRound times, and are then held back by the
// obstacles, for some rounds.
const rounds, pushesInRound = 4, 2

// Solve gives each mover its place, which a float32 holds exactly, its velocity and its ground.
func (s *Step) Solve() {
	if len(s.Movers) == 0 {
		return
	}
	obstacles := s.AnyObstacle()
	if s.anyFalling { // or else enterAll does it
		s.followPaths(obstacles)
	}
	anyFast := s.enterAll()
	if !s.nearKnown {
		s.findNear()
	}
	if anyFast {
		s.keepPathsApart()
	}
	s.findPairs()
	for round, pushed := 0, true; round < rounds && pushed; round++ {
		for n := 0; n < pushesInRound && pushed; n++ {
			pushed = s.pushApart()
		}
		pushed = obstacles && s.holdBack() || pushed
	}
	standing := obstacles && s.anyFalling
	if standing {
		s.findCradled()
	}
	s.shareVelocities()
	if obstacles {
		s.braces = space.WithRoom(s.braces[:0], len(s.Movers))[:len(s.Movers)]
		clear(s.braces)
	}
	s.Crew.Each(s, len(s.Movers), (*Step).settle)
	if obstacles {
		s.pushBack()
	}
	if standing {
		s.keepRidersUp()
		s.stack()
	}
	s.keepPushesApart()
	if s.anyCharacter {
		s.finishCharacters(obstacles)
	}
	for i := 0; standing && i < len(s.Movers); i++ {
		if m := &s.Movers[i]; m.falls() {
			s.keepFooting(m)
		}
	}
	s.Crew.Each(s, len(s.Movers), (*Step).finishSome)
}

// settle gives the movers what the pairs have made of them.
func (s *Step) settle(from, to int) {
	obstacles := s.AnyObstacle()
	for i := from; i < to; i++ {
		m := &s.Movers[i]
		m.At, m.clear, m.Velocity = s.places[i], s.places[i], s.velocities[i]
		if obstacles && m.leeway == 0 {
			s.touchObstacles(m)
		}
		if obstacles && s.anyFalling {
			m.stayCradled()
		}
	}
}

func (s *Step) finishSome(from, to int) {
	for i := from; i < to; i++ {
		s.finish(&s.Movers[i])
	}
	if s.Store != nil {
		s.Store(from, to)
	}
}

// followPaths moves each mover along its path.
func (s *Step) followPaths(obstacles bool) {
	if !obstacles {
		return
	}
	if s.anyFalling {
		s.listGrounds()
	}
	s.followSome(0, len(s.Movers)) // in turn, since riders wait for their grounds, and hits go in one list
}

func (s *Step) followSome(from, to int) {
	for i := from; i < to; i++ {
		s.carryAndFollow(&s.Movers[i])
	}
}

// enterAll fills the lists that go by mover, and reports whether any is fast.
func (s *Step) enterAll() (anyFast bool) {
	n := len(s.Movers)
	s.tracks, s.members = space.WithRoom(s.tracks[:0], n)[:n], space.WithRoom(s.members[:0], n)[:n]
	s.places, s.velocities = space.WithRoom(s.places[:0], n)[:n], space.WithRoom(s.velocities[:0], n)[:n]
	s.discs = space.WithRoom(s.discs[:0], n)[:n]
	s.Crew.Each(s, n, (*Step).enterSome)
	s.thinnest = math.Inf(1)
	for i := range s.tracks {
		if thin := float64(s.tracks[i].thinnest); thin < s.thinnest {
			s.thinnest = thin
		}
	}
	s.nearKnown = !s.anyAstray.Swap(false) && s.nearKnown
	return s.anyFast.Swap(false)
}

func (s *Step) enterSome(from, to int) {
	if !s.anyFalling && s.AnyObstacle() {
		s.followSome(from, to)
	}
	fast, astray := false, false
	for i := from; i < to; i++ {
		m, t := &s.Movers[i], &s.tracks[i]
		s.enter(m)
		s.discs[i].set(m)
		t.fast, t.backed, t.braced, t.thinnest = m.noteListed(), false, false, float32(rounded(m.thinnest()))
		fast, astray = fast || t.fast, astray || !m.asExpected()
	}
	raise(&s.anyFast, fast)
	raise(&s.anyAstray, astray)
}

func raise(flag *atomic.Bool, when bool) {
	if when {
		flag.Store(true)
	}
}

func (s *Step) enter(m *Mover) {
	s.places[m.index], s.velocities[m.index], m.followed = m.At, m.Velocity, m.At
	s.members[m.index].join(m)
}

func (s *Step) finish(m *Mover) {
	if m.Velocity = m.Velocity.Sub(m.carried); !m.Ground.IsZero() {
		m.Velocity = m.Velocity.Sub(m.groundNormal.Scale(m.Velocity.Dot(m.groundNormal)))
	} else if sinking := m.carried.Dot(m.down); sinking < 0 { // or a rising platform would overtake a jump
		m.Velocity = m.Velocity.Add(m.down.Scale(sinking))
	}
	m.At, m.Velocity = space.Vec{X: rounded(m.At.X), Y: rounded(m.At.Y)}, space.Vec{X: rounded(m.Velocity.X), Y: rounded(m.Velocity.Y)}
	if m.blocked {
		s.roundOutwards(m)
	}
}

// rounded returns the nearest finite float32.
func rounded(x float64) float64 {
	if math.Abs(x) > math.MaxFloat32 {
		return math.Copysign(math.MaxFloat32, x)
	}
	return float64(float32(x))
}
