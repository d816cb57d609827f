package browsertest

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Health struct {
		Points int8
		secret int
	}
	Follows struct{ Gap float32 }
	Rules   struct {
		Gravity float64 `ecs:"max=100"`
		Title   string
		Cheats  bool
	}
	// Zoo has the values that take the most room on the page.
	Zoo struct {
		Long   string
		Most   uint64
		When   time.Time
		Sprite components.Sprite
		Friend ecs.Entity
		Huge   []byte
		Stock  map[string]Rules
		Loop   *Zoo
	}
)

const step = time.Second / 60

// game is a small world, whose three ships each move by 1 in a tick.
type game struct {
	*inspect.Inspector
	world    *ecs.World
	schedule *ecs.Schedule
	pool     *ecs.Pool
	ships    []ecs.Entity
}

func newGame(t *testing.T, options ...inspect.Option) *game {
	g := &game{world: ecs.NewWorld()}
	g.pool = g.newPool(t, "ship", pools.Config{Warm: 4, Max: 4}, ecs.Value(components.Position{}), ecs.Value(Health{Points: 10, secret: 7}))
	g.ships = spawn(g.pool, 3)
	*ecs.Resource[Rules](g.world) = Rules{Gravity: 9.8, Title: "Ships"}
	movers := ecs.NewQuery1[components.Position](g.world)
	g.schedule = ecs.NewSchedule(g.world, step)
	g.schedule.Add("move", ecs.SystemFunc(func(ecs.Tick) {
		for _, row := range movers.All() {
			row.Get().X++
		}
	}))
	g.Inspector = inspect.New(g.world, g.schedule, options...)
	return g
}

func (g *game) newPool(t *testing.T, name string, c pools.Config, prefab ...ecs.ComponentValue) *ecs.Pool {
	p, err := ecs.NewPool(g.world, name, prefab, c)
	ok(t, err)
	return p
}

func spawn(p *ecs.Pool, n int) (made []ecs.Entity) {
	for range n {
		e, _ := p.Spawn()
		made = append(made, e)
	}
	return made
}
