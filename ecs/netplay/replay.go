package netplay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

// A replay keeps up to maxMarks snapshots to seek from. They begin firstSpacing ticks apart,
// and when there are too many, every other one goes.
const maxMarks, firstSpacing = 32, 256

// Replay is [Start] for a recording, with a world that has been set up as the recorded one was.
// name is the game's [Config].Name. A recording of another name, input type or step is refused.
//
// [Session.Advance] plays it, until [Status].Ended. Another build of the game may try, and gets
// a [DesyncError] for the first tick that comes out differently.
func Replay[R ~[MaxPlayers]I, I any](w *ecs.World, s *ecs.Schedule, r *Recording, name string) (*Session, error) {
	in, err := inputsOf[R, I](w, nil)
	if err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	p := &replayer{timeline: newTimeline(w, s, in), recording: *r, spacing: firstSpacing}
	if err := p.open(name); err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	return &Session{timeline: p.timeline, driver: p}, nil
}

// Seek moves a replay, forwards or back, to where some ticks of the match have been played, or
// to the nearer end of the recording. It plays no effects on the way. Its errors are as those of [Session.Advance].
func (s *Session) Seek(ticks int) error {
	p, replays := s.driver.(*replayer)
	if !replays {
		return errors.New("netplay: only a replay can seek")
	}
	if s.err == nil {
		if err := p.seek(min(max(ticks, p.recording.First), p.recording.End)); err != nil {
			s.err = fmt.Errorf("netplay: %w", errors.Join(err, s.end()))
		}
	}
	return s.err
}

// replayer drives a match from a recording.
type replayer struct {
	*timeline
	recording Recording
	at        cursor
	owed      time.Duration

	marks   []*mark // the first is at the start
	spacing int
	// unmarked is why the world has no snapshots. It can still be played forwards.
	unmarked error
}

type mark struct {
	ticks int
	at    cursor
	state ecs.Snapshot
}

func (p *replayer) open(name string) error {
	r := &p.recording
	switch {
	case r.Name != name:
		return fmt.Errorf("the recording is of the game %.100q, not %q", r.Name, name)
	case r.shape != p.inputs.shape || int(r.facts.InputSize) != p.inputs.size:
		return fmt.Errorf("the recording has the input type %.500q, not %q", r.shape, p.inputs.shape)
	case r.Step != p.schedule.Step():
		return fmt.Errorf("the recording has a step of %v, not %v", r.Step, p.schedule.Step())
	}
	switch sums := p.sums.of(p.world); {
	case sums.whole == r.facts.Whole:
	case len(r.save) > 0:
		if err := p.load(r.save); err != nil {
			return fmt.Errorf("the start of the recording: %w", err)
		}
	case r.Checked && sums.checksum != r.facts.Checksum:
		return errors.New("the recording holds no save, and its game was set up with other entities or resources, as from another seed")
	}
	p.begin(r.Players, r.First, nil)
	return nil
}

func (p *replayer) advance(elapsed time.Duration) (alpha float64, err error) {
	step := p.schedule.Step()
	for p.owed += min(elapsed, max(maxCatchUp, step)); p.owed >= step && !p.ended() && err == nil; p.owed -= step {
		err = p.playNext()
	}
	if p.ended() {
		p.owed = step
	}
	return float64(p.owed) / float64(step), err
}

func (p *replayer) ended() bool { return p.now >= p.recording.End }

func (p *replayer) playNext() error {
	p.mark()
	sum, _ := p.recording.next(&p.at) // which was whole when it was read
	for seat := range p.seats {
		p.learn(seat, p.now, p.at.records[seat][:])
	}
	if err := p.play(); err != nil {
		return err
	}
	if p.recording.Checked && sum != uint32(p.sums.after[p.now%history].checksum) {
		return &DesyncError{p.now - 1, []string{"the replay"}}
	}
	p.confirm()
	return nil
}

// mark takes a snapshot if the next is due.
func (p *replayer) mark() {
	if p.unmarked != nil || p.now != p.recording.First+len(p.marks)*p.spacing {
		return
	}
	if len(p.marks) == maxMarks {
		p.spacing *= 2
		p.marks = slices.DeleteFunc(p.marks, func(m *mark) bool { return (m.ticks-p.recording.First)%p.spacing != 0 })
	}
	m := &mark{ticks: p.now, at: p.at}
	if p.unmarked = p.world.Snapshot(&m.state); p.unmarked == nil {
		p.marks = append(p.marks, m)
	}
}

func (p *replayer) seek(ticks int) (err error) {
	if len(p.marks) > 0 {
		if m := p.marks[min((ticks-p.recording.First)/p.spacing, len(p.marks)-1)]; ticks < p.now || m.ticks > p.now {
			if err := p.view.replace(false, func() error { return p.world.Restore(&m.state) }); err != nil {
				return err
			}
			p.at = m.at
			p.begin(len(p.seats), m.ticks, nil)
		}
	}
	if ticks < p.now {
		return fmt.Errorf("the replay cannot go back: %w", p.unmarked)
	}
	for p.silent, p.witnessed = true, false; p.now < ticks && err == nil; {
		err = p.playNext()
	}
	p.silent, p.owed = false, 0
	return err
}

func (p *replayer) status() Status { return Status{Playing: true, Seat: -1, Ended: p.ended()} }

func (p *replayer) close() error { return nil }
