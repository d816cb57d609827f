package shooter

import (
	"slices"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
	"github.com/respawn-ecs/respawn/systems/render"
)

const popupTicks, maxPopups = 45, 16

// popups are the points that float up from a kill. They only decorate, so they
// are objects from a pool rather than entities, and stay out of saves.
type popups struct {
	pool *pools.Pool[popup]
	refs []pools.Ref[popup]
}

type popup struct {
	at          position
	points, age int
}

func newPopups() *popups {
	return &popups{
		scene.Must(pools.New(pools.Config{Warm: maxPopups, Max: maxPopups, Overflow: pools.EvictOldest}, pools.Hooks[popup]{})),
		make([]pools.Ref[popup], 0, 4*maxPopups),
	}
}

// Objects lets the runner size and show the pool of popups.
func (g *Game) Objects() map[string]sizes.Pool { return map[string]sizes.Pool{"popup": g.popups.pool} }

func (p *popups) show(at position, points int) {
	if ref, ok := p.pool.Get(); ok {
		*ref.Value() = popup{at: at, points: points}
		p.refs = append(p.refs, ref)
	}
}

// Jumped drops the popups, which belong to the time that was left.
func (g *Game) Jumped() {
	for _, ref := range g.popups.refs {
		ref.Recycle()
	}
	g.popups.refs = g.popups.refs[:0]
}

// Update forgets the refs that have gone stale, by age or by eviction.
func (p *popups) Update(ecs.Tick) {
	p.refs = slices.DeleteFunc(p.refs, func(ref pools.Ref[popup]) bool {
		if up := ref.Value(); up != nil {
			if up.age++; up.age == popupTicks {
				ref.Recycle()
			}
		}
		return ref.Value() == nil
	})
}

func (p *popups) paint(c *render.Canvas) {
	for _, ref := range p.refs {
		if up, colour := ref.Value(), neon.Gold; up != nil {
			colour.A = uint8(255 - 255*up.age/popupTicks)
			neon.Note.Pen(c, up.at.X-36, up.at.Y-40-float32(up.age), colour).Text("+").Int(up.points)
		}
	}
}
