package page

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func TestTheBasketCatchesACoinOnce(t *testing.T) {
	w := ecs.NewWorld()
	coins, err := newCoins(w)
	ok(t, err)
	basket := *ecs.NewAccessor[components.Position](w).Get(populate(w, coins))
	schedule := ecs.NewSchedule(w, time.Second/60)
	schedule.Add("collisions", systems.NewCollisions(w, 513))
	schedule.Add("catch", catch(w))
	ecs.NewSpawner1[components.Position](coins).Spawn(basket)
	w.Spawn(ecs.Value(basket), ecs.Value(components.Walls{Columns: 1, CellWidth: 8, CellHeight: 8, Filled: []bool{true}})) // no coin
	schedule.Tick()
	schedule.Tick()
	equal(t, "score", ecs.Resource[Score](w).Coins, 1)
	equal(t, "coins left", coins.Stats().Live, 0)
}
