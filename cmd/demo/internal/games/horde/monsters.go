package horde

import (
	"cmp"
	"sync/atomic"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const (
	wardenTick = 45 * 60 // of each stage
	// Monsters run once they are within this path of the hero, and shamble until then.
	huntingRange = 620
)

// burn and slow are spares, so that they come and go without moving a row.
type (
	burn struct{ Ticks int16 }
	slow struct{ Ticks int16 }
)

type monsters struct {
	kinds   []kind
	chasers *ecs.Query4[position, velocity, monster, sprite]
	burning *ecs.Query2[burn, sprite]
	slowed  *ecs.Query3[slow, velocity, sprite]
	natures *ecs.Accessor[monster]
	shapes  *ecs.Accessor[collider]
	solids  *ecs.Accessor[components.Solid]
	gaits   *ecs.Accessor[components.Animation]
	burns   *ecs.Accessor[burn]
	slows   *ecs.Accessor[slow]
}

func newMonsters(w *ecs.World) monsters {
	ecs.Register[monster](w, ecs.SaveAs("monster"))
	ecs.Register[burn](w, ecs.SaveAs("burn"))
	ecs.Register[slow](w, ecs.SaveAs("slow"))
	return monsters{
		chasers: ecs.NewQuery4[position, velocity, monster, sprite](w), burning: ecs.NewQuery2[burn, sprite](w), slowed: ecs.NewQuery3[slow, velocity, sprite](w),
		natures: ecs.NewAccessor[monster](w), shapes: ecs.NewAccessor[collider](w), solids: ecs.NewAccessor[components.Solid](w),
		gaits: ecs.NewAccessor[components.Animation](w), burns: ecs.NewAccessor[burn](w), slows: ecs.NewAccessor[slow](w),
	}
}

// muster replaces the dead, out of sight, and brings on the warden.
func (g *Game) muster(ecs.Tick) {
	g.fillRanks(700)
	if g.Clock++; g.Clock != wardenTick {
		return
	}
	for _, k := range g.kinds {
		if k.Boss {
			g.Warden = g.raise(k.Pool, g.lair(560, 760))
			g.cue(noise.Warden, g.at(g.Hero))
		}
	}
}

func (g *Game) fillRanks(distance float32) {
	for i, k := range g.kinds {
		for range g.quota(i, g.Stage) - k.Stats().Live {
			if g.raise(k.Pool, g.lair(distance, 1e9)).IsZero() {
				break
			}
		}
	}
}

// lair looks for a place that has a path to the hero, and lies between two
// distances from there. In a level too small for that, it returns the farthest tried.
func (g *Game) lair(near, far float32) (best vec) {
	hero, longest := g.at(g.Hero), float32(-1)
	for range 100 {
		at := g.flow.somewhere(g.Random)
		if d := at.Sub(hero).Length(); d >= near && d <= far {
			return at
		} else if d > longest {
			best, longest = at, d
		}
	}
	return best
}

// raise returns zero if the kind's budget is spent.
func (g *Game) raise(kind *ecs.Pool, at vec) ecs.Entity {
	e, ok := kind.Spawn()
	if !ok {
		return e
	}
	*g.positions.Get(e) = position(at)
	h := g.healths.Get(e)
	h.Points = h.Points * (10 + g.Stage*(5+2*g.Stage)) / 10
	h.Full, g.natures.Get(e).Tint = h.Points, g.sprites.Get(e).Tint
	if gait := g.gaits.Get(e); gait != nil {
		gait.Elapsed = g.Between(0, 0.6) // or they would march in step
	}
	return e
}

// shamble returns the share of their speed at which distant monsters close in. They
// hurry while the hero has fewer hunters than are due, and more are due all the time.
func (g *Game) shamble() float32 {
	due := 450 + 120*g.Stage + g.Clock/10
	return min(max(float32(due-g.Hunters)/400, 0.05), 0.6)
}

// pursuit is what the workers share while they steer the monsters.
type pursuit struct {
	hero          vec
	pace, shamble float32
	hunters       atomic.Int64
	steer         func([]ecs.Entity, []position, []velocity, []monster, []sprite) // made once, or each tick would allocate it
}

func (g *Game) chase(ecs.Tick) {
	p := &g.pursuit
	p.hero, p.pace, p.shamble = g.at(g.Hero), 1+float32(min(g.Stage, 8))/10, g.shamble()
	g.leadTo(p.hero)
	g.chasers.ParallelChunks(p.steer)
	g.Hunters = int(p.hunters.Swap(0))
}

func (g *Game) steerMonsters(_ []ecs.Entity, at []position, v []velocity, m []monster, look []sprite) {
	p, hunters := &g.pursuit, int64(0)
	for i := range at {
		way, path := g.flow.from(at[i])
		if way == (vec{}) {
			way = p.hero.Sub(vec(at[i])).Unit()
		}
		speed := m[i].Speed * p.pace
		if path <= huntingRange {
			hunters++
		} else if !m[i].Boss {
			speed *= p.shamble
		}
		ease(&v[i], vec{X: float32(way.X * speed), Y: float32(way.Y * speed)}, 0.06)
		if look[i].FlipX, look[i].Tint = p.hero.X < at[i].X, cmp.Or(m[i].Tint, neon.RGB(0xffffff)); m[i].Flash > 0 {
			m[i].Flash--
			look[i].Tint = neon.RGB(0xff5050)
		}
	}
	p.hunters.Add(hunters)
}

func (g *Game) afflict(ecs.Tick) {
	for e, row := range g.slowed.All() {
		s, v, look := row.Get()
		ease(v, vec{}, 0.12)
		look.Tint = neon.RGB(0x60a8ff)
		if s.Ticks--; s.Ticks <= 0 {
			g.slows.Remove(e)
		}
	}
	for e, row := range g.burning.All() {
		b, look := row.Get()
		look.Tint = neon.RGB(0xff9a40)
		if b.Ticks--; b.Ticks <= 0 {
			g.burns.Remove(e)
		} else if b.Ticks%20 == 0 {
			g.sparks.Burst(position(g.at(e)), 1, 40, neon.Amber)
			g.wound(e, 1+g.Powers[laserPower], vec{})
		}
	}
}

// wound hurts a monster and knocks it back. It reports whether e was one.
func (g *Game) wound(e ecs.Entity, damage int, knock vec) bool {
	m := g.natures.Get(e)
	if m == nil {
		return false
	}
	h, v, at, mass := g.healths.Get(e), g.velocities.Get(e), g.at(e), float32(1)
	if solid := g.solids.Get(e); solid != nil && solid.Mass > 0 {
		mass = min(solid.Mass, 100)
	}
	m.Flash, *v = 5, velocity(vec(*v).Add(knock.Scale(1/mass)))
	if h.Points -= damage; h.Points <= 0 {
		g.Kills++
		g.Best = max(g.Best, g.Kills)
		g.dropLoot(at, m)
		g.sparks.Burst(position(at), int(2*mass), 150+float32(6*mass), m.Blood)
		g.cue(noise.Kill, at)
		g.World.Despawn(e)
	}
	return true
}
