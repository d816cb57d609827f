// Package workers spreads a job over long-lived goroutines without allocating.
// It may not know what the job is: it imports nothing of this module.
package workers

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
)

// Job is work in parts, each of which has shares that can run at the same time.
type Job interface {
	Parts() int
	Shares(part int) int
	Run(part, share int)
}

// RunAlone runs every share on the caller's goroutine.
func RunAlone(job Job) {
	for part := range job.Parts() {
		for share := range job.Shares(part) {
			job.Run(part, share)
		}
	}
}

// Group is some workers. Between jobs it refers to nothing of them.
type Group struct {
	workers []worker
	once    sync.Once
	gone    sync.WaitGroup

	job     Job
	labels  context.Context
	next    atomic.Int64
	failure atomic.Pointer[failure]
}

// failure is a share's panic, or its call of runtime.Goexit if there is no value.
type failure struct{ value any }

// A worker reads the job only after it has turned called into working. The
// caller takes back a call that is still unanswered, and so never waits for a
// worker to wake.
type worker struct {
	state atomic.Int32
	wake  chan struct{}
}

const (
	resting = iota
	called
	working
)

// Start returns a group of n workers.
func Start(n int) *Group {
	g := &Group{workers: make([]worker, n)}
	for i := range g.workers {
		g.workers[i].wake = make(chan struct{}, 1)
		g.launch(&g.workers[i])
	}
	stockWaitRecords()
	return g
}

func (g *Group) launch(k *worker) {
	g.gone.Go(func() {
		defer func() {
			if k.state.Load() == working { // a share has ended this goroutine
				k.state.Store(resting)
				g.launch(k)
			}
		}()
		for range k.wake {
			if k.state.CompareAndSwap(called, working) {
				pprof.SetGoroutineLabels(g.labels)
				g.work()
				k.state.Store(resting)
			}
		}
	})
}

// stockWaitRecords blocks many goroutines once. The runtime allocates a record
// for each goroutine that blocks unless its processor has one cached, and a
// worker that wakes on another processor carries its record over there.
func stockWaitRecords() {
	var waiting, done sync.WaitGroup
	gate := make(chan struct{})
	for range 256 * runtime.GOMAXPROCS(0) {
		waiting.Add(1)
		done.Go(func() {
			waiting.Done()
			<-gate
		})
	}
	waiting.Wait()
	close(gate)
	done.Wait()
}

// Stop tells the workers to end.
func (g *Group) Stop() {
	g.once.Do(func() {
		for i := range g.workers {
			close(g.workers[i].wake)
		}
	})
}

// Wait returns once they have.
func (g *Group) Wait() { g.gone.Wait() }

// Run runs every share, on the workers and the caller's goroutine, with the
// given pprof labels. If one panics or calls runtime.Goexit, no more are begun,
// and the caller does the same once the running ones are over.
func (g *Group) Run(labels context.Context, job Job) {
	g.job, g.labels = job, labels
	g.next.Store(0)
	for i := range g.workers {
		g.workers[i].state.Store(called)
		select {
		case g.workers[i].wake <- struct{}{}:
		default:
		}
	}
	defer g.finish()
	g.work()
}

func (g *Group) work() {
	returned := false
	defer func() {
		if !returned {
			g.failure.CompareAndSwap(nil, &failure{recover()})
		}
	}()
	part, first := 0, 0 // first is the number, in the whole job, of that part's first share
	for g.failure.Load() == nil {
		share := int(g.next.Add(1) - 1)
		for part < g.job.Parts() && share >= first+g.job.Shares(part) {
			part, first = part+1, first+g.job.Shares(part)
		}
		if part == g.job.Parts() {
			break
		}
		g.job.Run(part, share-first)
	}
	returned = true
}

func (g *Group) finish() {
	for i := range g.workers {
		k := &g.workers[i]
		for !k.state.CompareAndSwap(called, resting) && k.state.Load() == working {
			runtime.Gosched() // at most one share is left
		}
	}
	g.job = nil
	if f := g.failure.Swap(nil); f != nil && f.value != nil {
		panic(f.value)
	} else if f != nil {
		runtime.Goexit()
	}
}
