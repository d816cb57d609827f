package netplay

import (
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// maxCatchUp is the most time that a frame makes up for, as in a schedule.
const maxCatchUp = 250 * time.Millisecond

// local drives a match whose players are all on this machine.
type local struct {
	*timeline
	owed   time.Duration
	record []byte
}

func newLocal(t *timeline, c Config) (*local, error) {
	t.begin(max(c.Players, 1), 0, nil)
	if t.held = c.SyncTest; t.held > 0 {
		if err := t.reserve(t.held + 1); err != nil {
			return nil, err
		}
	}
	t.recorder.begin(t)
	return &local{timeline: t, record: append([]byte{wire.Given}, make([]byte, t.inputs.size)...)}, t.recorder.failure()
}

func (l *local) advance(elapsed time.Duration) (alpha float64, err error) {
	step := l.schedule.Step()
	for l.owed += min(elapsed, max(maxCatchUp, step)); l.owed >= step && err == nil; l.owed -= step {
		for seat := range l.seats {
			l.inputs.take(seat, l.record[1:])
			l.learn(seat, l.now, l.record)
		}
		if l.now > l.confirmed {
			err = l.replay(l.confirmed)
		}
		if err == nil {
			err = l.play()
		}
		l.confirm()
	}
	return float64(l.owed) / float64(step), err
}

func (l *local) status() Status { return Status{Playing: true} }

func (l *local) close() error {
	l.held = 0
	l.confirm()
	return nil
}
