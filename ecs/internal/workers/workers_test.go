package workers_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/workers"
)

type job struct {
	shares []int // by part
	run    func(part, share int)
}

func (j *job) Parts() int          { return len(j.shares) }
func (j *job) Shares(part int) int { return j.shares[part] }
func (j *job) Run(part, share int) { j.run(part, share) }

func start(t *testing.T, n int) func(workers.Job) {
	g := workers.Start(n)
	t.Cleanup(func() {
		g.Stop()
		g.Stop()
		g.Wait()
	})
	return func(j workers.Job) { g.Run(context.Background(), j) }
}

// The counts are plain, so the race detector checks that a run waits for its shares.
func expectEachShareOnce(t *testing.T, run func(workers.Job)) {
	t.Helper()
	for _, shares := range [][]int{nil, {0}, {1}, {0, 7, 0, 0, 40, 1, 0}} {
		var counts [7][40]int
		run(&job{shares, func(part, share int) { counts[part][share]++ }})
		var want [7][40]int
		for part, n := range shares {
			copy(want[part][:], slices.Repeat([]int{1}, n))
		}
		if counts != want {
			t.Fatalf("the shares %v ran %v times", shares, counts)
		}
	}
}

func TestEveryShareRunsOnce(t *testing.T) {
	for _, run := range []func(workers.Job){workers.RunAlone, start(t, 0), start(t, 1), start(t, 3)} {
		for range 20 {
			expectEachShareOnce(t, run)
		}
	}
}

// meeting is a job whose n shares wait for each other, and so needs n goroutines.
func meeting(n int, then func()) *job {
	var all sync.WaitGroup
	all.Add(n)
	return &job{[]int{n}, func(int, int) {
		all.Done()
		all.Wait()
		then()
	}}
}

// ending returns "return", "Goexit", or what f panics with.
func ending(f func()) any {
	result := make(chan any)
	go func() {
		var how any = "Goexit"
		defer func() {
			if v := recover(); v != nil {
				how = v
			}
			result <- how
		}()
		f()
		how = "return"
	}()
	return <-result
}

// onCaller reports whether ending is what started this goroutine.
func onCaller() bool {
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	for {
		frame, more := frames.Next()
		if found := strings.Contains(frame.Function, "workers_test.ending"); found || !more {
			return found
		}
	}
}

func TestTheCallerEndsAsAFailedShareDidAndTheGroupStillWorks(t *testing.T) {
	const n = 3
	for how, fail := range map[string]func(){"panic": func() { panic("panic") }, "Goexit": runtime.Goexit} {
		for where, fails := range map[string]func() bool{
			"in the workers": func() bool { return !onCaller() },
			"in the caller":  onCaller,
			"in all":         func() bool { return true },
		} {
			t.Run(how+" "+where, func(t *testing.T) {
				run := start(t, n)
				for range 10 {
					// Each meeting also shows that no worker was lost to the last.
					var over atomic.Int32
					j := meeting(n+1, func() {
						defer over.Add(1)
						if fails() {
							fail()
						}
						runtime.Gosched()
					})
					if got := ending(func() { run(j) }); got != how || over.Load() != n+1 {
						t.Fatalf("the caller ended by %v, with %d of %d shares over", got, over.Load(), n+1)
					}
					if got := ending(func() { run(meeting(n+1, func() {})) }); got != "return" {
						t.Fatalf("the next job ended by %v", got)
					}
				}
				expectEachShareOnce(t, run)
			})
		}
	}
}
