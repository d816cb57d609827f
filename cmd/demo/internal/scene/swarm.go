package scene

import (
	"cmp"
	"image/color"
	"math"
	"runtime"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
)

// The sizes of the swarm.
const (
	DefaultEntities = 100_000
	MaxEntities     = 5_000_000
)

var fountainColours = [...]color.NRGBA{cyan, pink, green, violet, amber}

type swarmState struct {
	Size    int
	Centre  position
	Elapsed float64
	Reborn  int
}

type swarm struct {
	*Scene
	*swarmState
	spawner *ecs.Spawner4[position, velocity, lifetime, sprite]
}

func newSwarm(o Options) *swarm {
	o.Entities = cmp.Or(o.Entities, DefaultEntities)
	workers := 1
	if o.Entities > 2*DefaultEntities {
		workers = min(runtime.GOMAXPROCS(0), 8)
	}
	s, w := start("swarm", o, ecs.WithWorkers(workers))
	g := &swarm{Scene: s, swarmState: state[swarmState](s, "swarm")}
	g.Size, g.Centre = o.Entities, position{X: Width / 2, Y: Height / 2}
	motes := s.pool("mote", 0, pools.Reject, ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(lifetime{}), ecs.Value(sprite{}))
	// A save keeps a budget that was set by Configure, so it loads at its own size.
	check(motes.Configure(pools.Config{Warm: g.Size, Max: g.Size}))
	g.spawner = ecs.NewSpawner4[position, velocity, lifetime, sprite](motes)
	g.refill(true)

	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.system("respawn", g.respawn)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Help, s.Under, s.Over = "arrows move the swarm", sky(violet, cyan), g.paint
	s.Guide = Guide{Mouse: "so does a click or a drag", Touch: "tap or drag to move the swarm"}
	s.steered = func() (vec, bool) { return vec(g.Centre), true }
	s.Points = func() int { return g.Reborn }
	return g
}

func (g *swarm) respawn(t ecs.Tick) {
	g.Elapsed += t.Dt
	in := g.input
	if !in.Manual {
		_, across := components.Sincos(phase(g.Elapsed * 0.8))
		_, down := components.Sincos(phase(g.Elapsed * 1.3))
		in.X, in.Y = 0.3*across, 0.15*down
	}
	g.Centre = position{X: min(max(g.Centre.X+float32(5*in.X), 0), Width), Y: min(max(g.Centre.Y+float32(5*in.Y), 0), Height)}
	for _, click := range [...]Click{in.Grab, in.Hold} {
		if click.onScreen() {
			g.Centre = position{X: click.X, Y: click.Y}
		}
	}
	g.Reborn += g.refill(false)
}

// refill replaces the dead from a ring of turning fountains. A life lasts a
// second on average, so a sixtieth end in each tick; the first ones start
// part-way through theirs.
func (g *swarm) refill(first bool) int {
	var spouts, jets [len(fountainColours)]velocity
	for i := range spouts {
		angle := phase(g.Elapsed*1.6) + 2*math.Pi*float32(i)/float32(len(spouts))
		spouts[i], jets[i] = heading(angle, 50), heading(angle+0.6, 230)
	}
	// The more there are, the fainter each is.
	alpha := uint8(min(max(9_000_000/max(1, g.Size), 6), 255))
	return g.spawner.SpawnBatch(g.Size-g.World.Len(), func(_ []ecs.Entity, at []position, v []velocity, life []lifetime, look []sprite) {
		for i := range at {
			dice := g.random.Uint64()
			roll := func(n int) float32 { return float32(float32(dice>>(12*n)&4095)/4096) - 0.5 }
			k, age := (dice>>60)%uint64(len(spouts)), float32(0)
			life[i].Remaining = 1 + roll(0)
			if first {
				age = float32(life[i].Remaining * (0.5 + roll(1)))
			}
			v[i] = velocity{X: jets[k].X + float32(70*(roll(2)+roll(4))), Y: jets[k].Y + float32(70*(roll(3)+roll(1)))}
			at[i] = position{X: g.Centre.X + spouts[k].X + float32(v[i].X*age), Y: g.Centre.Y + spouts[k].Y + float32(v[i].Y*age)}
			life[i].Remaining -= age
			look[i] = sprite{Image: moteImage, Tint: fountainColours[k]}
			look[i].Tint.A = alpha
		}
	})
}

func (g *swarm) paint(c *render.Canvas) {
	score, notes := paintScore(c)
	score.Int(g.World.Len()).Text(" ENTITIES")
	notes.Text("RESPAWNED ").Int(g.Reborn)
}
