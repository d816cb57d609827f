package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

const (
	// A member may send, or ask for, a packet in each perPacket, and burst at once. The rest wait in its Conn.
	perPacket, burst = time.Millisecond, 256 * time.Millisecond
	// farewell is how long a refusal is repeated, since it may be lost.
	farewell = 2 * time.Second
)

// member is a relay's end of one connection.
type member struct {
	line
	relay *Relay
	code  string
	// These are by the relay's clock. since is when it connected, began to load, or was refused.
	since, heard, sendAt time.Duration
	tokens               time.Duration
	refusal              string
	closed               bool

	room *room // nil before it joins and after it leaves
	seat int
	// ready is set once it has the state that the match goes on from.
	ready bool
	start uint64 // the digest of its world when it came

	up, incoming wire.Up // the most that it has said, and the one that is being read
	upAt         time.Duration
	takeRecord   func(seat, tick int, record []byte)
	down         wire.Down
	// heads has where each seat's records ended in the last few packets.
	heads [repeats][MaxPlayers]int
	sends int

	checks memberChecks
}

func (m *member) receive(elapsed time.Duration) {
	now := m.relay.clock
	for m.tokens = min(m.tokens+elapsed, burst); m.tokens > 0 && !m.closed; m.tokens -= perPacket {
		packet, err := m.next()
		if err != nil {
			m.drop()
		}
		if packet == nil {
			break
		}
		if m.heard = now; wire.Kind(packet[0]) == wire.KindBye {
			m.drop()
		} else if m.refusal == "" {
			if err := m.read(packet); err != nil {
				m.refuse(err.Error())
			}
		}
	}
	switch {
	case m.closed:
	case m.refusal != "" && now-m.since > farewell:
		m.drop()
	case m.refusal != "" && now >= m.sendAt:
		m.send(&wire.Refusal{Why: m.refusal})
		m.sendAt = now + helloEvery
	case now-m.heard > silentTime || m.room == nil && now-m.since > helloTime:
		m.refuse("it heard nothing from this peer for too long")
	}
}

func (m *member) read(packet []byte) error {
	switch kind := wire.Kind(packet[0]); {
	case kind == wire.KindAsk || kind == wire.KindHello:
		if m.room != nil {
			return nil
		}
		return m.greet(packet)
	case m.room == nil:
	case kind == wire.KindUp:
		return m.readUp(packet)
	case kind == wire.KindWant:
		var want wire.Want
		err := m.in.Read(packet, &want)
		m.tokens -= time.Duration(want.Count) * perPacket
		want.Serve(m.room.fileFor(m, want.File), m.send)
		return err
	case kind == wire.KindPart:
		var part wire.Part
		if err := m.in.Read(packet, &part); err != nil {
			return err
		}
		return m.room.takePart(m, &part)
	}
	return wire.ErrBad
}

func (m *member) greet(packet []byte) error {
	var ask wire.Ask // with which a Hello begins
	if err := m.in.Read(packet, &ask); err != nil {
		return err
	}
	if ask.Version != wire.Version {
		return fmt.Errorf("it speaks version %d of the protocol, and this game version %d", wire.Version, ask.Version)
	}
	code, err := m.relay.normal(m.code)
	if err != nil {
		return err
	}
	room, hello := m.relay.byCode[code], new(wire.Hello)
	if wire.Kind(packet[0]) == wire.KindAsk {
		if room == nil {
			return errors.New("there is no such room")
		}
		m.send(&wire.Answer{Players: len(room.seats), About: room.about})
		return nil
	}
	if err := m.in.Read(packet, hello); err != nil || hello.InputSize == 0 || hello.Step < shortestStep || hello.Step > longestStep {
		return wire.ErrBad
	}
	if room == nil && hello.Spectate {
		return errors.New("there is no such room")
	} else if room == nil {
		if room, err = m.relay.open(code, cmp.Or(hello.Players, 2), hello.About); err != nil {
			return err
		}
	}
	return room.join(m, hello)
}

// readUp keeps the most that any packet has said, since they come in any order.
func (m *member) readUp(packet []byte) error {
	u, r := &m.incoming, m.room
	if err := m.in.Read(packet, u); err != nil || u.Seats != len(r.seats) {
		return wire.ErrBad
	}
	if now := m.relay.clock; int16(u.Clock-m.up.Clock) >= 0 || m.upAt == 0 || now-m.upAt > time.Second {
		m.up.Clock, m.up.Gaps, m.upAt = u.Clock, u.Gaps, now
	}
	if !m.ready && u.Loaded != 0 && u.Loaded == m.down.Save {
		m.ready = true
	}
	if !m.ready || u.Loaded != m.down.Save {
		return nil
	}
	for i := range r.seats {
		m.up.Have[i] = max(m.up.Have[i], min(u.Have[i], r.seats[i].head))
	}
	r.checks.vote(m, u.Block, u.Sum)
	return m.in.ReadRuns(r.game.InputSize, m.takeRecord)
}

// refuse takes the member out of its room, and tells it why.
func (m *member) refuse(why string) {
	if m.refusal != "" || m.closed {
		return
	}
	if m.room == nil {
		m.relay.config.Log.Debug("refused", "why", why)
	}
	m.leave(why)
	m.refusal, m.since, m.sendAt = why, m.relay.clock, m.relay.clock+helloEvery
	m.send(&wire.Refusal{Why: why})
}

func (m *member) drop() {
	if !m.closed {
		m.leave("the connection ended")
		m.closed = true
		_ = m.conn.Close() // nothing more is wanted of it
	}
}

func (m *member) leave(why string) {
	if r := m.room; r != nil {
		if m.room = nil; m.seat != spectator {
			r.seats[m.seat].member = nil
		}
		r.log.Info("left", "seat", m.seatName(), "why", why)
	}
}

func (m *member) seatName() string {
	if m.seat == spectator {
		return "spectator"
	}
	return fmt.Sprint(m.seat)
}

func (m *member) gone() bool { return m.closed }
