package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// characters takes each [components.Character] to the step and back.
type characters struct {
	step       *solve.Step
	all        *ecs.Query1[components.Character]
	components *ecs.Accessor[components.Character]
	list       []solve.Character
}

func newCharacters(c *Collisions, step *solve.Step) *characters {
	cs := &characters{step: step, all: ecs.NewQuery1[components.Character](c.world), components: ecs.NewAccessor[components.Character](c.world)}
	whenExpected[components.Character](c, func() { cs.list = space.WithRoom(cs.list, c.room.colliders) })
	return cs
}

// gather makes characters of the step's movers whose entities are.
func (cs *characters) gather(gravities *ecs.Accessor[components.Gravity]) {
	count := cs.all.Count()
	cs.list = space.WithRoom(cs.list[:0], count) // the movers point into it, so it must not grow later
	for i := 0; i < len(cs.step.Movers) && len(cs.list) < count; i++ {
		m := &cs.step.Movers[i]
		c := cs.components.Get(m.Entity)
		if c == nil {
			continue
		}
		cs.list = append(cs.list, solve.Character{DropThrough: c.DropThrough})
		added := &cs.list[len(cs.list)-1]
		if c.StepUp > 0 {
			added.StepUp = float64(min(c.StepUp, math.MaxFloat32))
		}
		if g := gravities.Get(m.Entity); g != nil {
			added.Stood = g.Ground
		}
		cs.step.Walk(m, added)
	}
}

// writeTouches follows the step.
func (cs *characters) writeTouches() {
	for _, row := range cs.all.All() {
		c := row.Get()
		c.Left, c.Right, c.Ceiling = ecs.Entity{}, ecs.Entity{}, ecs.Entity{}
	}
	for i := range cs.list {
		solved := &cs.list[i]
		c := cs.components.Get(cs.step.Movers[solved.Mover()].Entity)
		c.Left, c.Right, c.Ceiling = solved.Left, solved.Right, solved.Ceiling
	}
}
