package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestTheTallyFollowsSpawnsWritesAndDeaths(t *testing.T) {
	w, total := ecs.NewWorld(), 0
	system, a, b := tally(w, &total), w.Spawn(ecs.Value(Health{1})), w.Spawn(ecs.Value(Health{20}))
	system(ecs.Tick{})
	equal(t, "at first", total, 21)
	w.Despawn(a)
	ecs.NewAccessor[Health](w).Get(b).Points = 300
	system(ecs.Tick{})
	equal(t, "afterwards", total, 300)
}
