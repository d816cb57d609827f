package page

import (
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestAGameThatDoesNotAllocatePassesTheCheck(t *testing.T) {
	w := ecs.NewWorld()
	bullets, schedule := newPool(t, w), ecs.NewSchedule(w, time.Second/60)
	schedule.Add("fire", ecs.SystemFunc(func(ecs.Tick) {
		bullets.Spawn()
		bullets.Clear()
	}))
	checkGame(t, schedule)
}

func TestTheLeakReportNamesWhoSpawned(t *testing.T) {
	bullets := newPool(t, ecs.NewWorld())
	report := watchLeaks(bullets)
	bullets.Spawn()
	var out strings.Builder
	ok(t, report(&out))
	equal(t, "this test is in "+out.String(), strings.Contains(out.String(), "TestTheLeakReportNamesWhoSpawned"), true)
}
