package ecs

import (
	"fmt"
	"runtime"

	"github.com/respawn-ecs/respawn/ecs/internal/workers"
)

// shareRows is the rows in one share of the work. It is fixed, so that the
// chunks do not depend on the number of workers.
const shareRows = 2048

// WithWorkers spreads ParallelChunks and parallel systems over n goroutines, counting the caller's;
// runtime.GOMAXPROCS(0) is a good n. Without it, they run on the
// caller's alone. [World.Close] ends them.
//
// A panic or runtime.Goexit in a worker reaches the caller.
func WithWorkers(n int) WorldOption {
	if n < 1 || n > 1024 {
		panic(fmt.Sprintf("ecs: WithWorkers needs 1 to 1024 workers, not %d", n))
	}
	return WorldOption{func(w *World) {
		w.Close()
		if n > 1 {
			w.workers = workers.Start(n - 1)
			runtime.AddCleanup(w, (*workers.Group).Stop, w.workers)
		}
	}}
}

// Close ends the goroutines of [WithWorkers] and waits for them, as collecting
// the world would in time. The world stays usable, on one goroutine.
func (w *World) Close() {
	w.mustBeWritable()
	if w.workers != nil {
		w.workers.Stop()
		w.workers.Wait()
		w.workers = nil
	}
}

// chunkJob is a query's ParallelChunks as a workers.Job, with a part for each table.
type chunkJob struct {
	query *query
	typed interface{ runChunk(run) }
}

func (j *chunkJob) Parts() int { return len(j.query.match.Views) }

func (j *chunkJob) Shares(part int) int {
	return (j.query.match.Views[part].Table.Seen() + shareRows - 1) / shareRows
}

func (j *chunkJob) Run(part, share int) {
	v := &j.query.match.Views[part]
	limit := min((share+1)*shareRows, v.Table.Seen())
	var r run
	r.open(j.query, v)
	for r.to = share * shareRows; r.advance(limit, shareRows); {
		j.typed.runChunk(r)
	}
}

func (j *chunkJob) spread() {
	w, rows := j.query.world, 0
	for _, v := range j.query.match.Views {
		rows += v.Table.Seen()
	}
	if w.sharing == severalSystems { // the workers are taken
		workers.RunAlone(j)
		return
	}
	w.readOnlyDuring(func() {
		if w.workers != nil && rows > shareRows {
			w.workers.Run(w.labels, j)
		} else {
			workers.RunAlone(j)
		}
	})
}
