package pump

import "time"

// The limits of every transport. docs/relay.md states them.
const (
	// MaxConnections is the most that one server holds at a time.
	MaxConnections = 4096
	// Handshake is the time that a connection has to open and name its room.
	Handshake = 10 * time.Second
	// Idle ends a connection on which no packet has arrived for so long. A relay gives up on
	// a silent peer sooner, and tells it why.
	Idle = 90 * time.Second
	// linger is the time that a closed connection has to deliver its last packets.
	linger = 2 * time.Second

	maxQueued = 128 << 10 // bytes, in each direction
	perSecond = 4000      // packets read
)

// Pace slows a reader down to the most packets that are read in a second, so that a flood
// backs up on its sender. The zero value is ready for one goroutine.
type Pace struct {
	since time.Time
	count int
}

// Wait counts a packet. At the limit, it sleeps for the rest of the period.
func (p *Pace) Wait() {
	const periods = 10 // in a second
	if p.count++; p.count == perSecond/periods {
		time.Sleep(time.Second/periods - time.Since(p.since))
		p.since, p.count = time.Now(), 0
	}
}

// Slots counts a server's connections. Its capacity is their limit.
type Slots chan struct{}

// Take reports whether there was a slot free.
func (s Slots) Take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

// Release gives back what Take took.
func (s Slots) Release() { <-s }
