package ecs

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
)

// parallelBlock is the rows in one share of the work. It is fixed, so that the
// chunks do not depend on the number of workers.
const parallelBlock = 2048

// WithWorkers spreads ParallelChunks over n goroutines, counting the caller's;
// runtime.GOMAXPROCS(0) is a good n. Without it, ParallelChunks runs on the
// caller's alone. [World.Close] ends them.
func WithWorkers(n int) WorldOption {
	if n < 1 || n > 1024 {
		panic(fmt.Sprintf("ecs: WithWorkers needs 1 to 1024 workers, not %d", n))
	}
	return WorldOption{func(w *World) {
		w.Close()
		if n > 1 {
			w.crew = newCrew(n - 1)
			runtime.AddCleanup(w, (*crew).dismiss, w.crew)
		}
	}}
}

// Close ends the goroutines of [WithWorkers] and waits for them, as collecting
// the world would in time. The world stays usable, on one goroutine.
func (w *World) Close() {
	w.mustBeThawed()
	if w.crew != nil {
		w.crew.dismiss()
		w.crew.gone.Wait()
		w.crew = nil
	}
}

// chunkJob is a typed query with the function that it was given.
type chunkJob interface {
	runChunk(t *table, from, to int)
}

// crew is the long-lived workers. Between jobs it holds nothing of the world.
type crew struct {
	workers []worker
	once    sync.Once
	gone    sync.WaitGroup

	job     chunkJob
	tables  []*table
	labels  context.Context
	next    atomic.Int64
	failure atomic.Pointer[any]
}

// A worker reads the job only after it has turned called into working. The
// caller takes back a call that is still unanswered, and so never waits for a
// worker to wake.
type worker struct {
	state atomic.Int32
	bell  chan struct{}
}

const (
	resting = iota
	called
	working
)

func newCrew(n int) *crew {
	c := &crew{workers: make([]worker, n)}
	for i := range c.workers {
		k := &c.workers[i]
		k.bell = make(chan struct{}, 1)
		c.gone.Go(func() {
			for range k.bell {
				if k.state.CompareAndSwap(called, working) {
					c.assist(k)
				}
			}
		})
	}
	stockWaitRecords()
	return c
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

func (c *crew) dismiss() {
	c.once.Do(func() {
		for i := range c.workers {
			close(c.workers[i].bell)
		}
	})
}

func (c *crew) assist(k *worker) {
	defer k.state.Store(resting)
	pprof.SetGoroutineLabels(c.labels)
	c.work()
}

func (c *crew) work() {
	defer func() {
		if r := recover(); r != nil {
			failure := r
			c.failure.CompareAndSwap(nil, &failure)
		}
	}()
	tables, first := c.tables, 0 // first is the number of the first block of tables[0]
	for c.failure.Load() == nil {
		block := int(c.next.Add(1) - 1)
		for len(tables) > 0 && block >= first+blocksOf(tables[0]) {
			tables, first = tables[1:], first+blocksOf(tables[0])
		}
		if len(tables) == 0 {
			return
		}
		runBlock(c.job, tables[0], block-first)
	}
}

func blocksOf(t *table) int { return (t.rows.Len() + parallelBlock - 1) / parallelBlock }

func runBlock(job chunkJob, t *table, block int) {
	limit := min((block+1)*parallelBlock, t.rows.Len())
	for from, to := t.nextRun(block*parallelBlock, limit); from < to; from, to = t.nextRun(to, limit) {
		job.runChunk(t, from, to)
	}
}

func (q *query) parallel(job chunkJob) {
	w := q.world
	w.frozenDuring(func() {
		if w.crew != nil && q.count() > parallelBlock {
			w.crew.run(w.labels, job, q.match.tables)
			return
		}
		for _, t := range q.match.tables {
			for block := range blocksOf(t) {
				runBlock(job, t, block)
			}
		}
	})
}

func (c *crew) run(labels context.Context, job chunkJob, tables []*table) {
	c.job, c.tables, c.labels = job, tables, labels
	c.next.Store(0)
	for i := range c.workers {
		c.workers[i].state.Store(called)
		select {
		case c.workers[i].bell <- struct{}{}:
		default:
		}
	}
	defer c.finish()
	c.work()
}

func (c *crew) finish() {
	for i := range c.workers {
		k := &c.workers[i]
		for !k.state.CompareAndSwap(called, resting) && k.state.Load() == working {
			runtime.Gosched() // at most one block is left
		}
	}
	c.job, c.tables = nil, nil
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}
