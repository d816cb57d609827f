// Package pump turns a connection whose reads and writes wait into a [netplay.Conn], whose
// methods never do. It holds the queues and limits that the transports share, and may not
// know their libraries.
package pump

import (
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// Wire is a transport's connection. One goroutine reads, and another writes and finishes.
type Wire interface {
	// Read waits for a packet, which is valid until the next call.
	Read() ([]byte, error)
	Write(packet []byte) error
	// Finish tells the other end that last, which has been written and may be empty, is the
	// final packet. It makes sure that it arrives. Read fails once the other end has it.
	Finish(last []byte)
	// Abort makes the other methods return, and frees the connection. It is called once,
	// from any goroutine.
	Abort()
}

var errIdle = fmt.Errorf("nothing arrived for %v: %w", Idle, os.ErrDeadlineExceeded)

// Conn is a [netplay.Conn]. Any goroutine may call its methods.
type Conn struct {
	wire Wire
	wake chan struct{} // tells the writer to look at out, closed and ended
	done chan struct{}

	mu       sync.Mutex
	in, out  queue
	deadline *time.Timer // Idle after the last packet, or linger after Close
	closed   bool
	ended    error
}

// Start runs wire until either end closes it, it fails, or it has been idle.
func Start(wire Wire) *Conn {
	c := &Conn{wire: wire, wake: make(chan struct{}, 1), done: make(chan struct{})}
	c.deadline = time.AfterFunc(Idle, func() { c.end(errIdle) })
	go c.write()
	go c.read()
	return c
}

// Done is closed when the connection has ended, and nothing more will be delivered.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Send reports the connection's end only once Receive would, so that a caller which stops at
// the first error has seen a refusal.
func (c *Conn) Send(packet []byte) error {
	if err := checkSize(packet); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.failure(); err != nil {
		return err
	}
	c.out.push(packet)
	c.wakeWriter()
	return nil
}

// Receive takes the oldest packet that has arrived.
func (c *Conn) Receive(buffer []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.failure(); err != nil {
		return 0, err
	}
	return c.in.pop(buffer), nil
}

// Close returns at once. What was sent before it is delivered in the background.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed && c.ended == nil {
		c.deadline.Reset(linger)
		c.wakeWriter()
	}
	c.closed = true
	return nil
}

func checkSize(packet []byte) error {
	if len(packet) > netplay.MaxPacket {
		return fmt.Errorf("a packet has %d bytes, and the most is %d", len(packet), netplay.MaxPacket)
	}
	return nil
}

func (c *Conn) failure() error {
	switch {
	case c.closed:
		return net.ErrClosed
	case c.in.data.Len() > 0:
		return nil
	}
	return c.ended
}

func (c *Conn) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Conn) end(why error) {
	c.mu.Lock()
	first := c.ended == nil
	if first {
		c.ended = why
		c.deadline.Stop()
		c.wakeWriter()
	}
	c.mu.Unlock()
	if first {
		c.wire.Abort()
		close(c.done)
	}
}

func (c *Conn) read() {
	var pace Pace
	for {
		packet, err := c.wire.Read()
		if err == nil {
			err = checkSize(packet)
		}
		if err != nil {
			c.end(err)
			return
		}
		c.mu.Lock()
		if !c.closed && c.ended == nil && len(packet) > 0 {
			c.in.push(packet)
			c.deadline.Reset(Idle)
		}
		c.mu.Unlock()
		pace.Wait()
	}
}

// write leaves a failure for read to find, since the reason for it may still be arriving.
func (c *Conn) write() {
	buffer := make([]byte, netplay.MaxPacket)
	var last []byte
	for {
		c.mu.Lock()
		n, closed, ended := c.out.pop(buffer), c.closed, c.ended != nil
		c.mu.Unlock()
		switch {
		case ended:
			return
		case n > 0:
			last = buffer[:n]
			_ = c.wire.Write(last)
		case closed:
			c.wire.Finish(last)
			return
		default:
			<-c.wake
		}
	}
}
