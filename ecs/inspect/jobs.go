package inspect

import (
	"cmp"
	"fmt"
	"log"
	"net/http"
	"runtime/debug"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

const (
	queueLength = 64
	patience    = 3 * time.Second
)

var errOtherWorld = refuse(http.StatusConflict, "the game has moved on to another world")

// job is work that a request needs done on the game's goroutine.
type job struct {
	work func() error
	// taken is set by whichever comes first: the game, to do the job, or the request,
	// to give it up. So a job that is reported as not done never is.
	taken atomic.Bool
	done  chan error // has room, so that the game does not wait
}

func (j *job) do(w *ecs.World) {
	if j.taken.Swap(true) {
		return
	}
	returned := false
	defer func() {
		if !returned {
			err := fmt.Errorf("the action panicked, and may be half done: %s", clip(fmt.Sprint(recover())))
			// The request may have gone, so it is logged too; and the log may block.
			go log.Printf("inspect: %v\n%s", err, debug.Stack())
			j.done <- err
		}
	}()
	var err error
	w.Guard(func() { err = j.work() })
	returned = true
	j.done <- err
}

// ask has the game call work between ticks. What that returns must share no memory
// that the game may change. If the request names a world, it must be the one attached.
// A deadline is for a request that lay unread in a suspended process while its sender gave up.
func ask[T any](in *Inspector, r *http.Request, work func() (T, error)) (T, error) {
	var result, none T
	world := r.URL.Query().Get("world")
	deadline, err := strconv.ParseInt(cmp.Or(r.URL.Query().Get("deadline"), "0"), 10, 64)
	if err != nil {
		return none, bad("deadline must be a whole number, like the status's clock")
	}
	j := &job{done: make(chan error, 1), work: func() (err error) {
		if world != "" && world != strconv.FormatInt(in.attached, 10) {
			return errOtherWorld
		}
		if deadline != 0 && time.Now().UnixMilli() > deadline {
			return refuse(http.StatusServiceUnavailable, "the game came to this request too late, so nothing was done")
		}
		result, err = work()
		return err
	}}
	queue, gone, late := in.jobs, r.Context().Done(), time.NewTimer(in.patience)
	defer late.Stop()
	for begun := false; ; {
		select {
		case queue <- j:
			queue = nil
			continue
		case err := <-j.done:
			return result, err
		case <-gone:
		case <-late.C:
		}
		if begun {
			return none, refuse(http.StatusGatewayTimeout, "the game has begun on this request but has not finished")
		}
		if begun = j.taken.Swap(true); !begun {
			return none, refuse(http.StatusServiceUnavailable, "the game has not called Poll or Elapsed for %v, so nothing was done", in.patience)
		}
		late.Reset(in.patience)
	}
}
