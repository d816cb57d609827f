package inspect_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

const heavier = `{"type": "Rules", "path": ["Gravity"], "value": 20}`

func TestPauseStepAndResumeWorkInEveryKindOfLoop(t *testing.T) {
	for name, frame := range map[string]func(*game){
		"Tick": func(g *game) {
			if g.Poll() {
				g.schedule.Tick()
			}
		},
		"Advance by long frames":  func(g *game) { g.schedule.Advance(g.Elapsed(5*step + step/3)) },
		"Advance by short frames": func(g *game) { g.schedule.Advance(g.Elapsed(step / 3)) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(t *testing.T, g *game) {
				g.frame = func() { frame(g) }
				run := func() uint64 {
					for range 10 {
						g.frame()
					}
					return g.world.Tick()
				}
				run()
				paused := call[status](g, "POST /api/pause")
				equal(t, "paused", paused.Paused, true)
				equal(t, "the tick while paused", run(), paused.Tick)
				equal(t, "the answer to a step", call[status](g, "POST /api/step"), status{paused.World, 3, paused.Tick + 1, true})
				first, second := start(g, local("POST /api/step", "")), start(g, local("POST /api/step", ""))
				g.finish(first)
				g.finish(second)
				equal(t, "the tick after two more at once", run(), paused.Tick+3)
				equal(t, "paused", call[status](g, "POST /api/resume").Paused, false)
				equal(t, "running again", run() > paused.Tick+5, true)
				stepped := call[status](g, "POST /api/step")
				equal(t, "the tick after stepping a running game", run(), stepped.Tick)
			})
		})
	}
}

func TestAPausedLoopWithNoClockDoesNotSpin(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		began := time.Now()
		equal(t, "Poll", g.Poll(), true)
		equal(t, "the fake time that it slept", time.Since(began), 0)
		call[status](g, "POST /api/pause")
		began = time.Now()
		equal(t, "Poll", g.Poll(), false)
		equal(t, "the fake time that it slept", time.Since(began), time.Millisecond)
	})
}

func TestAnIdleInspectorAllocatesNothingBeforeOrAfterABrowser(t *testing.T) {
	g := newGame(t)
	idle := func() {
		for range 1000 {
			g.Poll()
			g.schedule.Advance(g.Elapsed(step))
		}
	}
	equal(t, "allocations before", ecstest.Allocs(idle), 0)
	for _, name := range []string{"status", "pools", "systems", "entities", "archetypes", "entity?id=1v1"} {
		g.answer("GET /api/" + name)
	}
	equal(t, "allocations after", ecstest.Allocs(idle), 0)
}

// A channel that was made in a bubble is fatal to receive from or select on outside it,
// and that is the only lock that an inspector has.
func TestAnIdlePollDoesNotTouchTheQueuesLock(t *testing.T) {
	var g *game
	play(t, func(_ *testing.T, made *game) {
		g = made
		call[status](g, "GET /api/status")
	})
	equal(t, "Poll", g.Poll(), true)
}

func TestAStoppedGameGivesAClearAnswerAndNeverDoesTheRequestLater(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		began := time.Now()
		var waiting []<-chan *httptest.ResponseRecorder
		for range 100 { // more than the queue holds
			waiting = append(waiting, start(g, local("POST /api/edit", heavier)))
		}
		for _, answered := range waiting {
			refused(t, <-answered, http.StatusServiceUnavailable, "nothing was done")
		}
		equal(t, "the fake time that they waited", time.Since(began), 3*time.Second)
		call[status](g, "GET /api/status")
		equal(t, "gravity", ecs.Resource[Rules](g.world).Gravity, 9.8)
	})
}

func TestTheRequestOfABrowserThatHasGoneIsDropped(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		ctx, leave := context.WithCancel(t.Context())
		answered := start(g, local("POST /api/edit", heavier).WithContext(ctx))
		leave()
		<-answered
		g.Poll()
		equal(t, "gravity", ecs.Resource[Rules](g.world).Gravity, 9.8)
	})
}

type stuckWriter struct {
	*httptest.ResponseRecorder
	release chan struct{}
}

func (w stuckWriter) Write(b []byte) (int, error) {
	<-w.release
	return len(b), nil
}

// If the game waited for the handler, the bubble would report a deadlock.
func TestABrowserThatDoesNotReadHoldsNobodyUp(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		w := stuckWriter{httptest.NewRecorder(), make(chan struct{})}
		defer close(w.release)
		go g.ServeHTTP(w, local("POST /api/edit", heavier))
		synctest.Wait()
		equal(t, "gravity", call[node](g, "GET /api/resource?type=Rules").at("Gravity").Text, "20")
	})
}

func TestSlowJobsAreSpreadOverPollsAndOneThatOverrunsSaysSo(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.pool.OnDespawn(func(ecs.Entity) { time.Sleep(10 * time.Second) })
		first := start(g, local("POST /api/despawn", `{"entity": "1v1"}`))
		second := start(g, local("POST /api/despawn", `{"entity": "2v1"}`))
		g.Poll()
		refused(t, <-first, http.StatusGatewayTimeout, "has begun")
		refused(t, <-second, http.StatusServiceUnavailable, "nothing was done")

		g.newPool("rock", pools.Config{}).OnSpawn(func(ecs.Entity) { time.Sleep(5 * time.Millisecond) })
		rock := spawn(g.world.PoolNamed("rock"), 1)[0].String()
		start(g, local("POST /api/clone", `{"entity": "`+rock+`"}`))
		last := start(g, local("POST /api/clone", `{"entity": "`+rock+`"}`))
		g.finish(last)
		equal(t, "the polls that two clones took", g.frames, 2)
	})
}

type logged chan string

func (l logged) Write(b []byte) (int, error) {
	l <- string(b)
	return len(b), nil
}

func TestAPanicInAHookIsAnsweredAndLoggedAndLeavesTheWorldUsable(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		lines := make(logged)
		log.SetOutput(lines)
		defer log.SetOutput(os.Stderr)
		g.pool.OnDespawn(func(ecs.Entity) {
			for range g.world.Entities() {
				panic("no loot table")
			}
		})
		refused(t, g.send(local("POST /api/despawn", `{"entity": "1v1"}`)), http.StatusInternalServerError, "may be half done: no loot table")
		if line := <-lines; !strings.Contains(line, "no loot table") || !strings.Contains(line, "inspector_test.go") {
			t.Errorf("the log lacks the panic or its place: %s", line)
		}
		ok(t, g.world.Snapshot(new(ecs.Snapshot))) // which fails if a loop is open
		equal(t, "entities", call[status](g, "GET /api/status").Entities, g.pool.Stats().Live)
	})
}

func TestAttachTurnsToAnotherWorldAndRefusesWhatWasMeantForTheLast(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.Watch("voice", voices{})
		first := call[status](g, "POST /api/pause").World
		late := start(g, local(fmt.Sprint("POST /api/despawn?world=", first), `{"entity": "1v1"}`))
		next := newGame(t)
		g.Attach(next.world, next.schedule)
		refused(t, g.finish(late), http.StatusConflict, "another world")
		call[any](g, fmt.Sprint("POST /api/despawn?world=", first+1), `{"entity": "2v1"}`)
		equal(t, "status", call[status](g, "GET /api/status"), status{World: first + 1, Entities: 2, Paused: true})
		equal(t, "the old world's entities", g.world.Len(), 3)
		equal(t, "pools", len(call[[]pool](g, "GET /api/pools")), 1)
	})
}

// This one is for the race detector.
func TestManyBrowsersShareABusyGame(t *testing.T) {
	g := newGame(t)
	ecs.Resource[Zoo](g.world).fill(g)
	var browsers sync.WaitGroup
	for _, r := range [][2]string{
		{"GET /api/pools"}, {"GET /api/sizes"}, {"GET /api/systems"}, {"GET /api/archetypes"}, {"GET /api/entities?component=Burn"},
		{"GET /api/entity?id=1v1"}, {"GET /api/resource?type=Zoo"}, {"POST /api/step"}, {"POST /api/resume"},
		{"POST /api/edit", heavier}, {"POST /api/budget", `{"pool": "ship", "max": 9}`}, {"POST /api/disable", `{"entity": "2v1"}`},
	} {
		browsers.Go(func() {
			for range 10 {
				w := httptest.NewRecorder()
				g.ServeHTTP(w, local(r[0], r[1]))
				equal(t, r[0], w.Code, http.StatusOK)
			}
		})
	}
	done := make(chan struct{}, 1)
	go func() { browsers.Wait(); done <- struct{}{} }()
	for ; len(done) == 0; runtime.Gosched() {
		if g.NameImages("bat"); g.Poll() {
			g.schedule.Tick()
			g.world.Despawn(spawn(g.pool, 1)[0])
		}
	}
}

func TestReadersAreListedWithWhatTheyHaveMissed(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		events := ecs.EventsOf[int](g.world)
		events.NewReader("asleep")
		for range 700 {
			events.Send(1)
			g.schedule.Tick()
		}
		answer := call[struct{ Readers []map[string]any }](g, "GET /api/systems")
		prints(t, "readers", answer.Readers, "[map[event:int missed:699 name:asleep unread:1]]")
	})
}

func TestWhatWasMeantForAnEarlierRunOfTheGameIsRefused(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		earlier := call[status](newGame(t), "GET /api/status").World
		g.refuses(http.StatusConflict, "another world", fmt.Sprint("POST /api/edit?world=", earlier), heavier)
	})
}

func TestARequestThatIsReadAfterItsDeadlineIsNotDone(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		edit := fmt.Sprint("POST /api/edit?deadline=", call[struct{ Clock int64 }](g, "GET /api/status").Clock+3000)
		time.Sleep(3 * time.Second)
		call[any](g, edit, `{"type": "Rules", "path": ["Cheats"], "value": true}`)
		time.Sleep(time.Millisecond)
		g.refuses(http.StatusServiceUnavailable, "too late", edit, heavier)
		g.refuses(http.StatusBadRequest, "whole number", "POST /api/edit?deadline=soon", heavier)
	})
}
