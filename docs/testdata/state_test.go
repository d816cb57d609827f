package page

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type Tally struct{ Ticks, Sum int }

// game adds its input, which is outside the world, to a sum in every tick.
type game struct {
	Rollback
	tally *Tally
	input int
}

func play(t *testing.T, ticks int) *game {
	w := ecs.NewWorld()
	g := &game{Rollback: Rollback{World: w, Schedule: ecs.NewSchedule(w, time.Second/60)}, tally: ecs.Resource[Tally](w)}
	g.Schedule.Add("tally", ecs.SystemFunc(func(ecs.Tick) { *g.tally = Tally{g.tally.Ticks + 1, g.tally.Sum + g.input} }))
	for range ticks {
		ok(t, g.Tick())
	}
	return g
}

func TestReplayRunsTheLastTicksAgainOrChangesNothing(t *testing.T) {
	for played := range 20 {
		for _, earlier := range []int{0, 1, 3, 8, 9, -1} {
			for _, n := range []int{math.MinInt, -1, 0, 1, 2, 3, 4, 7, 8, 9, 16, math.MaxInt} {
				g, what := play(t, played), fmt.Sprintf("%d ticks, Replay(%d), Replay(%d)", played, earlier, n)
				_ = g.Replay(earlier)
				g.input = 1
				want, valid := Tally{Ticks: played}, 0 <= n && n <= min(played, 8)
				if valid {
					want.Sum = n
				}
				equal(t, what+" succeeds", g.Replay(n) == nil, valid)
				equal(t, what, *g.tally, want)

				ok(t, g.Tick())
				g.input = 0
				ok(t, g.Replay(min(played+1, 8)))
				equal(t, what+", a tick and a full replay", g.tally.Ticks, played+1)
			}
		}
	}
}

func TestAReplayThatCannotRestoreChangesNothing(t *testing.T) {
	g := play(t, 10)
	g.World.Spawn(ecs.Value(Health{}))
	for range ecs.NewQuery1[Health](g.World).All() {
		equal(t, "it fails in a loop", g.Replay(3) != nil, true)
	}
	g.input = 1
	ok(t, g.Replay(8))
	equal(t, "the next replay", *g.tally, Tally{10, 8})
}

func TestTheDiceAndTheRegisteredTypesSurviveASave(t *testing.T) {
	old, w := ecs.NewWorld(), ecs.NewWorld()
	registerTypes(old)
	registerTypes(w)
	oldDice, dice := newDice(old, 1), newDice(w, 2)
	e := old.Spawn(ecs.Value(Health{7}), ecs.Value(Sound{func() {}}))
	var save bytes.Buffer
	ok(t, old.Save(&save))
	ok(t, w.Load(&save))
	equal(t, "the next roll", dice.Uint64(), oldDice.Uint64())
	equal(t, "health", *ecs.NewAccessor[Health](w).Get(e), Health{7})
}

func TestARollbackLeavesTheCameraAlone(t *testing.T) {
	g := play(t, 3)
	camera, before := newCamera(g.World), g.World.Checksum()
	camera.X = 5
	ok(t, g.Replay(3))
	equal(t, "camera", camera.X, 5)
	equal(t, "checksum", g.World.Checksum(), before)
}

type Blast struct{ Force int }

func TestTheDiceAreDeterministic(t *testing.T) {
	checkGame(t, func(w *ecs.World, s *ecs.Schedule) {
		dice, tally := newDice(w, 1), ecs.Resource[Tally](w)
		s.Add("roll", ecs.SystemFunc(func(ecs.Tick) { tally.Sum += dice.IntN(6) }))
	})
	equal(t, "differing parts", strings.Join(differing(map[string]uint64{"a": 1, "b": 2}, checksums(ecs.NewWorld())), " "), "a b tick")
}

func TestWhatShowsOnlyWhenItHasAnEffect(t *testing.T) {
	var sums [2]uint64
	for i := range sums {
		w := ecs.NewWorld()
		p, err := ecs.NewPool(w, "ship", ecs.Prefab{ecs.Value(Health{})}, pools.Config{})
		ok(t, err)
		var e [4]ecs.Entity
		for j := range e {
			e[j], _ = p.Spawn()
		}
		w.Despawn(e[i]) // so the rows and the free IDs are in another order
		w.Despawn(e[1-i])
		ecs.EventsOf[Blast](w).NewReader("test")
		ecs.EventsOf[Blast](w).Send(Blast{i})
		sums[i] = w.Checksum()
	}
	equal(t, "checksum", sums[0], sums[1])
}

func TestARollbackUndoesAShrinkBetweenTicks(t *testing.T) {
	next := func(shrink bool, replay int) ecs.Entity {
		g := play(t, 0)
		a, b := g.World.Spawn(), g.World.Spawn()
		g.World.Despawn(a)
		g.World.Despawn(b)
		if ok(t, g.Tick()); shrink {
			g.World.Shrink()
		}
		ok(t, g.Tick())
		ok(t, g.Replay(replay))
		return g.World.Spawn()
	}
	equal(t, "Shrink changes the next handle", next(true, 0) != next(false, 0), true)
	equal(t, "the next handle after a rollback", next(true, 2), next(false, 0))
}

func TestASavedGameResumes(t *testing.T) {
	old := ecs.NewWorld()
	registerTypes(old)
	e := old.Spawn(ecs.Value(Health{7}))
	ok(t, saveGame(old))
	w, err := resumeGame(registerTypes)
	ok(t, err)
	equal(t, "health", *ecs.NewAccessor[Health](w).Get(e), Health{7})
}
