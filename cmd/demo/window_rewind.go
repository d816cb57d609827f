package main

import "github.com/respawn-ecs/respawn/ecs"

const rewindTicks = 5 * 60

// rewinder keeps snapshots of the last five seconds, in a ring that it reuses.
type rewinder struct {
	world       *ecs.World
	ring        []moment
	first, kept int
	every       int64 // ticks between snapshots
}

type moment struct {
	tick  int64
	state ecs.Snapshot
}

func newRewinder(w *ecs.World) *rewinder {
	size := max(1, min(rewindTicks, rewindEntities/max(1, w.Len())))
	every := (rewindTicks + size - 1) / size
	return &rewinder{world: w, ring: make([]moment, (rewindTicks+every-1)/every+1), every: int64(every)}
}

func (r *rewinder) at(i int) *moment { return &r.ring[(r.first+i)%len(r.ring)] }

// now is the world's tick count, which a restore puts back.
func (r *rewinder) now() int64 { return int64(r.world.Tick()) }

// record takes a snapshot if one is due.
func (r *rewinder) record() error {
	if r.kept > 0 && r.now()-r.at(r.kept-1).tick < r.every {
		return nil
	}
	for r.kept == len(r.ring) || r.kept > 1 && r.now()-r.at(1).tick >= rewindTicks {
		r.first, r.kept = (r.first+1)%len(r.ring), r.kept-1
	}
	m := r.at(r.kept)
	m.tick = r.now()
	r.kept++
	return r.world.Snapshot(&m.state)
}

// back restores the last snapshot that is at least the given ticks old, or the
// oldest. record must have run once.
func (r *rewinder) back(ticks int64) error {
	for r.kept > 1 && r.at(r.kept-1).tick > r.now()-ticks {
		r.kept--
	}
	return r.world.Restore(&r.at(r.kept - 1).state)
}
