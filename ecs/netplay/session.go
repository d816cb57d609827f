package netplay

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// Config says how to play. The zero Config is one player, alone.
type Config struct {
	_ struct{}
	// Conn leads to a room of a relay, and the session closes it. If it is nil, all the players are on this machine.
	Conn Conn
	// Players is how many seats there are, up to 8. Online, 0 takes the room's, or 2 for a new room.
	Players int
	// Quorum is how many players must have come for a match to begin; 0 is all. The first to come decides.
	Quorum int
	// Spectate takes no seat, and shows only confirmed ticks.
	Spectate bool
	// Delay is how many ticks, up to 15, this player's input waits online. Each makes rollbacks one tick shallower.
	Delay int
	// Name is the game and its version, on which peers must agree.
	Name string
	// About is up to 256 bytes that the first player leaves with the room, such as a level and a seed. See [Ask].
	About string
	// Key is a player's secret. Joining again with it gets the same seat, even while the old connection lingers.
	Key string
	// Record gets the start and then, once a second, the confirmed input, for [ReadRecording].
	// [Session.Advance] waits for each Write. If one fails the match goes on: see [Status].RecordErr.
	Record io.Writer
	// SyncTest, with no Conn, rolls back this many ticks after each one, up to 64. If they
	// come out differently, that is a [DesyncError].
	SyncTest int
}

const maxDelay, maxSyncTest = 15, 64

func (c *Config) check(step time.Duration) error {
	within := func(name string, n, most int) error {
		if n < 0 || n > most {
			return fmt.Errorf("%s is %d, but must be from 0 to %d", name, n, most)
		}
		return nil
	}
	switch online := c.Conn != nil; {
	case online && (step < shortestStep || step > longestStep):
		return fmt.Errorf("the schedule's step is %v, but online it must be from %v to %v", step, shortestStep, longestStep)
	case online && c.SyncTest != 0:
		return errors.New("a SyncTest needs no Conn")
	case !online && c.Spectate:
		return errors.New("a spectator needs a Conn")
	}
	return errors.Join(within("Players", c.Players, MaxPlayers), within("Quorum", c.Quorum, MaxPlayers), within("Delay", c.Delay, maxDelay),
		within("SyncTest", c.SyncTest, maxSyncTest), within("the length of About", len(c.About), wire.MaxText), within("the length of Name", len(c.Name), wire.MaxText))
}

// Session runs a game's ticks, alone or in step with other peers. Only one goroutine may use it.
type Session struct {
	timeline *timeline
	driver   driver
	err      error
	// advancing makes a Close from an effect wait for the end of the frame.
	advancing bool
}

// driver brings a timeline its records, and says when to play them.
type driver interface {
	advance(elapsed time.Duration) (alpha float64, err error)
	status() Status // the part that the timeline does not know
	close() error
}

// Start takes over the ticking of a world that has been set up. Before each tick it puts the
// players' input in the resource R, such as components.Inputs, and says in [Seats] who is there.
// It calls take once for each new tick and each player of this machine, of whom online there is one, 0.
//
// An input is up to 32 bytes of bools and integers of fixed sizes. A player whose input has not
// come is taken to repeat the last. If I has a method Next() I, that gives the repeat, as
// for a press that is now only held.
//
// Online, peers must have been set up alike. If one has loaded a save since, the match starts from that.
func Start[R ~[MaxPlayers]I, I any](w *ecs.World, s *ecs.Schedule, take func(player int) I, c Config) (*Session, error) {
	in, err := inputsOf[R](w, take)
	if err == nil {
		err = c.check(s.Step())
	}
	if err == nil && take == nil && !c.Spectate {
		err = errors.New("a player needs a function that takes their input")
	}
	session := new(Session)
	if err == nil {
		session.timeline = newTimeline(w, s, in)
		if session.timeline.recorder = newRecorder(&c); c.Conn == nil {
			session.driver, err = newLocal(session.timeline, c)
		} else {
			session.driver, err = newClient(session.timeline, c)
		}
	}
	if err != nil {
		if c.Conn != nil {
			err = errors.Join(err, c.Conn.Close())
		}
		return nil, fmt.Errorf("netplay: %w", err)
	}
	return session, nil
}

// Advance is [ecs.Schedule.Advance] for a session, and render.Game has a field to assign it
// to. Call it in every frame: it also sends, receives and rolls back. After an error the
// session is closed, and gives that error again.
func (s *Session) Advance(elapsed time.Duration) (alpha float64, err error) {
	if s.err == nil {
		s.advancing = true
		defer func() { s.advancing = false }()
		if alpha, err = s.driver.advance(max(elapsed, 0)); err != nil {
			s.err = fmt.Errorf("netplay: %w", errors.Join(err, s.end()))
		} else if s.err != nil {
			s.err = errors.Join(s.err, s.end())
		}
	}
	return alpha, s.err
}

func (s *Session) end() error {
	err := s.driver.close()
	for _, e := range s.timeline.effects {
		e.close()
	}
	s.timeline.recorder.flush()
	return errors.Join(err, s.timeline.recorder.failure())
}

// Close leaves the match, and writes the end of its recording. It does not close [Config].Record.
func (s *Session) Close() error {
	if s.err != nil {
		return nil
	}
	if s.err = errors.New("netplay: the session is closed"); s.advancing {
		return nil
	}
	if err := s.end(); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return nil
}

// Status is how a session stands.
type Status struct {
	_ struct{}
	// Playing is false until the match has begun, and this peer has its state.
	Playing bool
	// Seat is this player's index, or -1 for a spectator or before the relay has said.
	Seat int
	// Players is how many seats there are, and Waiting how many more must come for the match to begin.
	Players, Waiting int
	// Tick is how many ticks of the match have been played, and Confirmed how many with everybody's true input.
	Tick, Confirmed int
	RoundTrip       time.Duration
	// Rollback is how many ticks the latest rollback played again, and Rollbacks how many there have been.
	Rollback, Rollbacks int
	// Stalls counts the frames that had to wait for the relay.
	Stalls int
	// Sent and Received are the bytes of packets.
	Sent, Received int64
	// Ended is true while a replay is at the end of its recording.
	Ended bool
	// RecordErr is why the recording has stopped, or nil. [Session.Close] returns it too.
	RecordErr error
}

// Status returns how the session stands.
func (s *Session) Status() Status {
	t, status := s.timeline, s.driver.status()
	status.Players, status.Tick, status.Confirmed, status.Rollback, status.Rollbacks = len(t.seats), t.now, t.confirmed, t.depth, t.rollbacks
	status.RecordErr = t.recorder.failure()
	return status
}

// Checksum returns what [ecs.World.Checksum] was after some ticks of the match. It knows
// that for the confirmed ones among the last 1,000.
func (s *Session) Checksum(ticks int) (sum uint64, known bool) {
	t := s.timeline
	if len(t.seats) == 0 || ticks < t.first || ticks > t.confirmed || ticks <= t.sums.latest-history {
		return 0, false
	}
	return t.sums.after[ticks%history].checksum, true
}
