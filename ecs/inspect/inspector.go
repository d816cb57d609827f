package inspect

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	// pollBudget is how long one Poll goes on starting jobs.
	pollBudget = 2 * time.Millisecond
	// pausedNap keeps a loop that has no clock from spinning while it is paused.
	pausedNap = time.Millisecond
)

// Inspector serves the page and the API for one world at a time. ServeHTTP may be
// called from any goroutine, and the other methods only from the game's.
type Inspector struct {
	jobs     chan *job
	patience time.Duration // how long a request waits for the game
	token    string
	mux      *http.ServeMux

	// The rest belongs to the game's goroutine.
	world    *ecs.World
	schedule *ecs.Schedule
	attached int64 // tells worlds apart, even those of two runs of the game
	watched  map[string]Pool
	budgets  map[string]budgetRun

	suspects []suspect // oldest first
	guards   int       // how many calls of Guard are open
	undone   undone

	images, clips hashedNames

	paused   bool
	steps    int    // the ticks to let through while paused
	stepFrom uint64 // the world's tick before the first of those
}

// Option changes how [New] sets an inspector up.
type Option struct{ token string }

// WithToken lets in requests from any machine and under any host name, and requires
// the token of every request: as a bearer token, or as the password that a browser
// asks for. An empty token is none, so an unset variable opens nothing.
func WithToken(token string) Option { return Option{token} }

// New returns an inspector of a world and the schedule that ticks it. It starts no
// goroutine and listens on no port.
func New(w *ecs.World, s *ecs.Schedule, options ...Option) *Inspector {
	in := &Inspector{jobs: make(chan *job, queueLength), patience: patience, attached: rand.Int64N(1 << 48)} // which JavaScript holds exactly
	for _, o := range options {
		in.token = o.token
	}
	in.mux = in.newMux()
	in.Attach(w, s)
	return in
}

// Attach turns the inspector to another world, as at a change of scene, and open
// pages follow. It forgets the pools given to Watch. A paused game stays paused.
func (in *Inspector) Attach(w *ecs.World, s *ecs.Schedule) {
	if w == nil || s == nil {
		panic("inspect: an inspector needs a world and a schedule, and one is nil")
	}
	if in.schedule != nil {
		bridge.GuardTicks(in.schedule, nil)
	}
	in.world, in.schedule, in.watched, in.steps = w, s, map[string]Pool{}, 0
	in.budgets, in.suspects = map[string]budgetRun{}, nil
	in.attached++
}

// Pool is what every kind of pool has. One that is also a
// [github.com/respawn-ecs/respawn/pools/sizes.Pool] can have its budget changed,
// and goes into the sizes file.
type Pool interface {
	Config() pools.Config
	Stats() pools.Stats
}

// Watch shows an object pool beside the world's entity pools, in place of any that
// was watched under that name. An entity pool of the same name hides it.
func (in *Inspector) Watch(name string, pool Pool) {
	if pool == nil {
		panic(fmt.Sprintf("inspect: the pool %q is nil", name))
	}
	in.watched[name] = pool
}

// NameImages adds to the names that a components.Image is shown and chosen by. An
// image holds only a hash of its name, so any other is shown as that number.
func (in *Inspector) NameImages(names ...string) { in.images.add(names) }

// NameClips is NameImages for a components.ClipName.
func (in *Inspector) NameClips(names ...string) { in.clips.add(names) }

// Poll answers the requests that are waiting, and reports whether the game should
// tick now. Call it between ticks, and go on calling it while it returns false: the
// game is then paused, and each such call sleeps for a millisecond. For a step it
// returns true once. A pause lasts until someone resumes, even if the browser has closed.
func (in *Inspector) Poll() bool {
	if in.steps > 0 && in.world.Tick() != in.stepFrom {
		in.steps, in.stepFrom = in.steps-1, in.world.Tick()
	}
	in.acquit()
	if waiting := len(in.jobs); waiting > 0 {
		// A job that arrives meanwhile waits, so a request's next one follows a tick.
		for start := time.Now(); waiting > 0 && time.Since(start) < pollBudget; waiting-- {
			(<-in.jobs).do(in.world)
		}
	}
	if in.paused && in.steps == 0 {
		time.Sleep(pausedNap)
		return false
	}
	return true
}

// Elapsed is Poll for a game that calls [ecs.Schedule.Advance]. Given the time since
// the last frame, it returns the time to advance by: the same, or nothing while
// paused, or one tick for a step. It fits the Elapsed field of a render.Game.
func (in *Inspector) Elapsed(measured time.Duration) time.Duration {
	switch {
	case !in.Poll():
		return 0
	case in.paused:
		return in.schedule.Step()
	}
	return measured
}
