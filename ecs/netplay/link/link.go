// Package link tries a game on a bad network, with delay, jitter, loss and repeats.
// [New] makes a link in memory, in simulated time, for tests. [Worsen] adds the same
// faults to a real connection.
package link

import (
	"io"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// Link controls the two ends that [New] made. It and they may be used by different goroutines.
type Link struct {
	mu   sync.Mutex
	now  time.Duration
	ways [2]way
}

// New returns the two ends of a link whose time passes only in [Link.Advance]. The same seed
// and calls give the same faults. Each direction holds 1,024 packets and drops any more.
// What an end sent before its Close is still delivered.
func New(q Quality, seed uint64) (a, b netplay.Conn, l *Link) {
	l = &Link{ways: [2]way{newWay(q, seed, 0), newWay(q, seed, 1)}}
	return &end{l, &l.ways[0], &l.ways[1]}, &end{l, &l.ways[1], &l.ways[0]}, l
}

// Advance lets time pass.
func (l *Link) Advance(elapsed time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now += elapsed
}

// Set changes the quality for the packets that are sent after it.
func (l *Link) Set(q Quality) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ways[0].quality, l.ways[1].quality = q, q
}

type end struct {
	link    *Link
	out, in *way
}

func (e *end) Send(packet []byte) error {
	e.link.mu.Lock()
	defer e.link.mu.Unlock()
	return e.out.put(e.link.now, packet)
}

func (e *end) Receive(buffer []byte) (int, error) {
	e.link.mu.Lock()
	defer e.link.mu.Unlock()
	if e.in == nil {
		return 0, io.ErrClosedPipe
	}
	return e.in.take(e.link.now, buffer)
}

// Close leaves the other end's Send working, so that it learns of the end from
// Receive, after the last packets.
func (e *end) Close() error {
	e.link.mu.Lock()
	defer e.link.mu.Unlock()
	e.out.ended, e.in = io.EOF, nil
	return nil
}
