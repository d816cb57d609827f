package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestSolidsThatFallWithNoCollisionsInTheScheduleSaySo(t *testing.T) {
	a := newArena()
	a.schedule.Remove("collisions")
	a.add(solidBox, position{}, velocity{}, solidFalls)
	a.schedule.Tick()
	defer func() {
		equal(t, "it names the cure", strings.Contains(fmt.Sprint(recover()), "add the Collisions to the schedule"), true)
	}()
	a.schedule.Tick()
}

func TestSolidsNeedsNoCollisionsUntilASolidFallsAndMayRunFirst(t *testing.T) {
	a := newArena()
	a.schedule.Remove("collisions")
	a.add(solidBox, position{Y: 20}, velocity{}, solidFixed)
	spark := a.Spawn(ecs.Value(position{}), ecs.Value(velocity{}), solidFalls)
	for range 3 {
		a.schedule.Tick()
	}
	equal(t, "the spark falls", a.at.Get(spark).Y > 0, true)

	a.schedule.Add("collisions", a.collisions)
	box := a.add(solidBox, position{}, velocity{}, solidFalls)
	for range 30 {
		a.schedule.Tick()
	}
	near(t, "where the box lands", *a.at.Get(box), position{Y: 4})
}
