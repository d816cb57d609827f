package netplay

import (
	"fmt"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

const (
	// patience is how long a session waits to hear from its relay.
	patience = 10 * time.Second
	// mostReceived is how many packets a frame takes.
	mostReceived = 1024
	spectator    = MaxPlayers // as a seat
)

// client drives a match through a relay.
type client struct {
	*timeline
	line
	pace
	hello wire.Hello
	delay int
	step  time.Duration

	down, incoming wire.Down // the latest, and the one that is being read
	welcomed       bool
	playing        bool
	up             wire.Up
	takeRecord     func(seat, tick int, record []byte)

	owed          time.Duration // of the next tick. It is negative before the first
	quiet, sentAt time.Duration
	stalls        int
	files         clientFiles
}

func newClient(t *timeline, config Config) (*client, error) {
	c := &client{timeline: t, line: line{conn: config.Conn}, hello: helloOf(t, &config), delay: config.Delay, step: t.schedule.Step(), sentAt: -helloEvery}
	c.takeRecord = func(seat, tick int, record []byte) {
		if seat < len(c.seats) {
			c.learn(seat, tick, record)
		}
	}
	if config.Spectate {
		return c, nil
	}
	return c, t.reserve(ticksIn(window, c.step))
}

func (c *client) advance(elapsed time.Duration) (alpha float64, err error) {
	c.clock, c.quiet = c.clock+elapsed, c.quiet+min(elapsed, maxCatchUp)
	if err := c.receive(); err != nil {
		return 0, err
	}
	before := c.now
	if c.playing {
		if err := c.playDue(elapsed); err != nil {
			return 0, err
		}
	}
	if err := c.exchangeFiles(); err != nil {
		return 0, err
	}
	switch since := c.clock - c.sentAt; {
	case !c.welcomed && since >= helloEvery:
		c.send(&c.hello)
		c.sentAt = c.clock
	case c.welcomed && (c.now > before || since >= 2*c.step):
		c.report()
		c.sentAt = c.clock
	}
	return min(max(float64(c.owed)/float64(c.step), 0), 1), nil
}

func (c *client) receive() error {
	fresh := false
	for range mostReceived {
		packet, err := c.next()
		if packet == nil {
			if err != nil {
				return err
			}
			break
		}
		switch c.quiet = 0; wire.Kind(packet[0]) {
		case wire.KindDown:
			err = c.readDown(packet)
			fresh = fresh || c.down == c.incoming
		case wire.KindWant, wire.KindPart:
			err = c.readFile(packet)
		case wire.KindRefusal:
			return c.refusal(packet)
		case wire.KindAnswer: // a repeat of one that Ask has had on this Conn
		default:
			err = wire.ErrBad
		}
		if err != nil {
			return fmt.Errorf("from the relay, %w", err)
		}
	}
	if c.quiet > patience {
		return ErrDisconnected
	}
	if fresh && c.down.Echo != 0 {
		c.echoed(c.down.Echo)
	}
	if fresh && c.down.Playing {
		c.heard(c.down.Clock)
	}
	if !c.playing && c.synced && c.timed {
		c.playing, c.owed = true, min(c.target()-time.Duration(c.now)*c.step, 0)
	}
	return nil
}

func (c *client) readDown(packet []byte) error {
	d := &c.incoming
	if err := c.in.Read(packet, d); err != nil {
		return err
	}
	if c.hello.Spectate != (d.Seat == spectator) || d.Seat >= d.Seats && d.Seat != spectator || d.Seats == 0 ||
		c.welcomed && (d.Seat != c.down.Seat || d.Seats != c.down.Seats) {
		return wire.ErrBad
	}
	if !c.welcomed {
		c.begin(d.Seats, 0, nil)
	}
	if !c.welcomed || d.Clock > c.down.Clock || d.Clock == c.down.Clock && !c.down.Playing {
		c.down, c.welcomed = *d, true
	}
	return c.in.ReadRuns(c.inputs.size, c.takeRecord)
}

// target returns how much of the match should have been played by now.
func (c *client) target() time.Duration {
	if c.hello.Spectate {
		return c.due() - grace - 6*c.step // by when a tick is confirmed, even if a few packets are lost
	}
	return c.due() + c.roundTrip - time.Duration(c.delay)*c.step
}

func (c *client) playDue(elapsed time.Duration) error {
	if err := c.correct(); err != nil {
		return err
	}
	c.confirm()
	target := c.target()
	c.owed += stride(elapsed, target-(time.Duration(c.now)*c.step+c.owed+elapsed), c.step)
	for ; c.owed >= c.step; c.owed -= c.step {
		if len(c.free) == 0 && !c.knowsAll(c.now) || c.now-c.confirmed >= history/2 || c.now >= wire.MaxTick-history {
			c.owed, c.stalls = c.step, c.stalls+1
			break
		}
		behind := target - time.Duration(c.now)*c.step
		if c.silent = behind > window; !c.hello.Spectate && behind < grace {
			c.takeOwn(&c.seats[c.down.Seat], c.now+c.delay)
		}
		if err := c.play(); err != nil {
			return err
		}
		c.confirm()
	}
	return nil
}

func (c *client) takeOwn(s *track, tick int) {
	if tick != s.ownEnd {
		s.ownFirst = tick
	}
	record := s.own.At(tick)
	record[0], s.ownEnd = wire.Given, tick+1
	c.inputs.take(0, record[1:])
}

// report repeats the input that the relay has not yet passed on, less what would now be too late.
func (c *client) report() {
	u := &c.up
	u.Clock, u.Loaded, u.Seats, u.Gaps, u.Block, u.Sum = c.stamp(), c.files.loaded, len(c.seats), 0, c.sums.block, c.sums.blockSum
	for i := range c.seats {
		s := &c.seats[i]
		if u.Have[i] = s.have; s.seen > s.have {
			u.Gaps |= 1 << i
		}
	}
	if c.out.Write(u); !c.hello.Spectate {
		const mostRepeated = 24 // which always fit
		s := &c.seats[c.down.Seat]
		c.out.WriteRun(c.down.Seat, max(s.ownFirst, s.seen, s.ownEnd-min(ticksIn(grace, c.step)+1, mostRepeated)), s.ownEnd, s.own)
	}
	c.flush()
}

func (c *client) status() Status {
	s := Status{Playing: c.playing, Seat: -1, Waiting: c.down.Waiting, RoundTrip: c.roundTrip, Stalls: c.stalls, Sent: c.sent, Received: c.received}
	if c.welcomed && !c.hello.Spectate {
		s.Seat = c.down.Seat
	}
	return s
}

func (c *client) close() error {
	c.send(&wire.Bye{})
	return c.conn.Close()
}
