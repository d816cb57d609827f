package netplay

import (
	"bytes"
	"io"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// history is how many ticks of records and sums a session holds.
const history = 1024

// ticksIn returns how many steps cover a time.
func ticksIn(d, step time.Duration) int { return int((d + step - 1) / step) }

// timeline plays a world's ticks from records, guesses those that have not come, and
// plays again from the first wrong guess. It knows nothing of where records come from.
type timeline struct {
	world    *ecs.World
	schedule *ecs.Schedule
	inputs   *inputs
	seats    []track
	sums     *sums
	effects  []effects
	view     *view
	recorder *recorder // or nil

	// It began with first ticks played, has now played, and confirmed of those with the true records.
	first, now, confirmed int
	known                 [history]uint8 // a bit for each seat whose true record has come
	learnt                bool           // something since the guesses were last checked
	// held ticks stay unconfirmed, and are compared if they are played again.
	held int
	// silent is set while it hurries through ticks whose effects would be stale. Unless it has
	// witnessed an earlier one, those ticks are from before it came, and have no confirmed effects either.
	silent, witnessed bool

	// states has the state before each unconfirmed tick that was guessed. The last to be
	// freed is the next to be used, which keeps few of them in use, and in the cache.
	states [history]*ecs.Snapshot
	free   []*ecs.Snapshot
	guess  []byte

	rollbacks, depth int
}

// track is one seat's part of a timeline.
type track struct {
	// used is what each tick was played with, as Absent or Given.
	true, used wire.Log
	// It has all the true records before have, and none from seen on.
	have, seen int
	// own has this machine's input for the ticks from ownFirst to ownEnd. That too
	// is a guess, since it may reach the relay too late.
	own              wire.Log
	ownFirst, ownEnd int
}

func newTimeline(w *ecs.World, s *ecs.Schedule, in *inputs) *timeline {
	return &timeline{world: w, schedule: s, inputs: in, sums: newSums(), view: newView(w), guess: make([]byte, 1+in.size)}
}

// reserve makes the states for guessing some ticks ahead.
func (t *timeline) reserve(ticks int) error {
	for range ticks {
		state := new(ecs.Snapshot)
		if err := t.world.Snapshot(state); err != nil {
			return err
		}
		bridge.ReserveSnapshot(t.world, state)
		t.free = append(t.free, state)
	}
	return nil
}

// begin takes the world to be as it is after some ticks. before has each seat's
// record of the last of those, joined, or is nil if nobody was there.
func (t *timeline) begin(seats, ticks int, before []byte) {
	for tick := range t.states {
		t.release(tick)
	}
	t.seats, t.first, t.now, t.confirmed, t.known = make([]track, seats), ticks, ticks, ticks, [history]uint8{}
	for i := range t.seats {
		size := t.inputs.size
		t.seats[i] = track{true: wire.NewLog(history, size), used: wire.NewLog(history, size), own: wire.NewLog(history, size), have: ticks}
		before = before[copy(t.seats[i].before(ticks), before):]
	}
	t.sums.begin(t.world, ticks)
	for _, e := range t.effects {
		e.begin()
	}
}

func (s *track) before(tick int) []byte { return s.used.At(tick + history - 1) }

// learn takes a seat's true record for a tick.
func (t *timeline) learn(seat, tick int, record []byte) {
	s := &t.seats[seat]
	if tick < s.have || tick >= t.confirmed+history/2 || t.knows(seat, tick) {
		return
	}
	copy(s.true.At(tick), record)
	t.known[tick%history] |= 1 << seat
	for s.seen, t.learnt = max(s.seen, tick+1), true; t.knows(seat, s.have); {
		s.have++
	}
}

func (t *timeline) knows(seat, tick int) bool { return t.known[tick%history]>>seat&1 != 0 }
func (t *timeline) knowsAll(tick int) bool    { return int(t.known[tick%history]) == 1<<len(t.seats)-1 }

// best returns the record to play a seat's tick with, given that of the tick before.
func (t *timeline) best(seat, tick int) []byte {
	s, known := &t.seats[seat], t.knows(seat, tick)
	before := s.before(tick)
	switch record := s.true.At(tick); {
	case known && record[0] != wire.Missed:
		return record
	case !known && tick >= s.ownFirst && tick < s.ownEnd:
		return s.own.At(tick)
	case !known && before[0] == wire.Absent:
		return before
	}
	t.guess[0] = wire.Given
	t.inputs.next(before[1:], t.guess[1:])
	return t.guess
}

// play runs the next tick. Unless its records are all known, fewer ticks than were reserved must be unconfirmed.
func (t *timeline) play() error {
	t.recorder.begin(t) // not sooner, since a peer may yet be sent another start
	tick := t.now
	t.view.look(tick)
	if state := &t.states[tick%history]; *state == nil && (t.held > 0 || !t.knowsAll(tick)) {
		*state, t.free = t.free[len(t.free)-1], t.free[:len(t.free)-1]
		if err := t.world.Snapshot(*state); err != nil {
			return err
		}
	}
	for i := range t.seats {
		record := t.seats[i].used.At(tick)
		copy(record, t.best(i, tick))
		t.inputs.give(i, record)
	}
	t.inputs.supplier.resource = t.inputs.resource
	t.schedule.Tick()
	t.inputs.supplier.resource = nil
	t.now++
	t.view.played()
	t.view.redo(t.now)
	t.witnessed = t.witnessed || !t.silent
	for _, e := range t.effects {
		e.played(tick, t.silent, t.witnessed)
	}
	return t.sums.note(t.world, t.now, t.held > 0)
}

// correct plays again from the first tick that was guessed wrongly, if any.
func (t *timeline) correct() error {
	for tick := t.confirmed; t.learnt && tick < t.now; tick++ {
		for i := range t.seats {
			if !bytes.Equal(t.best(i, tick), t.seats[i].used.At(tick)) {
				t.learnt = false
				return t.replay(tick)
			}
		}
	}
	t.learnt = false
	return nil
}

func (t *timeline) replay(from int) error {
	t.view.look(t.now)
	if err := t.world.Restore(t.states[from%history]); err != nil {
		return err
	}
	t.view.redo(from)
	end := t.now
	t.now, t.rollbacks, t.depth = from, t.rollbacks+1, end-from
	for tick := from + 1; tick < end; tick++ {
		t.release(tick)
	}
	for _, e := range t.effects {
		e.undo(from)
	}
	for t.now < end {
		if err := t.play(); err != nil {
			return err
		}
	}
	return nil
}

func (t *timeline) release(tick int) {
	if state := &t.states[tick%history]; *state != nil {
		t.free, *state = append(t.free, *state), nil
	}
}

// confirm moves past the ticks that have been played with their true records. It follows correct.
func (t *timeline) confirm() {
	for t.confirmed < t.now-t.held && t.knowsAll(t.confirmed) {
		tick := t.confirmed
		t.release(tick)
		t.known[tick%history] = 0
		t.confirmed++
		t.sums.confirm(t.confirmed, t.first)
		t.view.confirmed(tick)
		t.recorder.confirmed(t, tick)
		for _, e := range t.effects {
			e.confirmed(tick)
		}
	}
}

// save writes the world for another peer, or a recording.
func (t *timeline) save(out io.Writer) error {
	return t.view.share(func() error { return t.world.Save(out) })
}

func (t *timeline) load(save []byte) error {
	return t.view.replace(true, func() error { return t.world.Load(bytes.NewReader(save)) })
}

// atConfirmed calls fn while the world is as the confirmed ticks left it.
func (t *timeline) atConfirmed(fn func() error) error {
	if t.confirmed == t.now {
		return fn()
	}
	var present ecs.Snapshot
	if err := t.world.Snapshot(&present); err != nil {
		return err
	}
	if err := t.world.Restore(t.states[t.confirmed%history]); err != nil {
		return err
	}
	err := fn()
	if back := t.world.Restore(&present); back != nil {
		return back
	}
	return err
}
