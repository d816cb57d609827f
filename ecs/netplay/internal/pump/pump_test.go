package pump

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// channels is a Wire whose other end is the test.
type channels struct {
	in, out chan []byte
	aborted chan struct{}
}

func (w channels) Read() ([]byte, error) {
	select {
	case packet, open := <-w.in:
		if open {
			return packet, nil
		}
	case <-w.aborted:
	}
	return nil, io.EOF
}

func (w channels) Write(packet []byte) error {
	select {
	case w.out <- packet:
	case <-w.aborted:
	}
	return nil
}

func (w channels) Finish([]byte) { <-w.aborted }
func (w channels) Abort()        { close(w.aborted) }

func inSimulatedTime(t *testing.T, test func(t *testing.T, c *Conn, w channels, buffer []byte)) {
	synctest.Test(t, func(t *testing.T) {
		w := channels{make(chan []byte), make(chan []byte), make(chan struct{})}
		c := Start(w)
		test(t, c, w, make([]byte, netplay.MaxPacket))
		<-c.Done() // synctest fails if a goroutine outlives this
	})
}

func TestAnEndThatNeverReadsCostsABoundedQueueAndIsDroppedAfterClose(t *testing.T) {
	inSimulatedTime(t, func(t *testing.T, c *Conn, _ channels, buffer []byte) {
		start := time.Now()
		for range 10_000 {
			if err := c.Send(buffer); err != nil {
				t.Fatal(err)
			}
		}
		_ = c.Close()
		if err := c.Send(buffer); !errors.Is(err, net.ErrClosed) || time.Since(start) != 0 {
			t.Errorf("sending took %v, and after Close gave %v", time.Since(start), err)
		}
		<-c.Done()
		c.mu.Lock()
		defer c.mu.Unlock()
		if held := c.out.data.Len(); held > maxQueued || time.Since(start) != linger {
			t.Errorf("held %d bytes for %v", held, time.Since(start))
		}
	})
}

func TestOnlyPacketsPutOffTheIdleTimeout(t *testing.T) {
	inSimulatedTime(t, func(t *testing.T, c *Conn, w channels, buffer []byte) {
		time.Sleep(Idle - time.Second)
		w.in <- []byte{1}
		start := time.Now()
		time.Sleep(time.Second)
		w.in <- nil
		<-c.Done()
		n, _ := c.Receive(buffer)
		if _, err := c.Receive(buffer); n != 1 || !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(start) != Idle {
			t.Errorf("got %d bytes, and %v after %v", n, err, time.Since(start))
		}
	})
}

func TestAFloodIsSlowedAndTheNewestPacketsAreKept(t *testing.T) {
	inSimulatedTime(t, func(t *testing.T, c *Conn, w channels, buffer []byte) {
		start := time.Now()
		for range 3 * perSecond {
			w.in <- make([]byte, 100)
		}
		w.in <- []byte("refused")
		close(w.in)
		<-c.Done()
		if took := time.Since(start); took < 2900*time.Millisecond || took > 3*time.Second {
			t.Errorf("three seconds' worth took %v", took)
		}
		total, last := 0, ""
		for c.Send(buffer) == nil { // which fails only when all has been received
			n, _ := c.Receive(buffer)
			total, last = total+n, string(buffer[:n])
		}
		if total > maxQueued || last != "refused" {
			t.Errorf("kept %d bytes, ending in %q", total, last)
		}
	})
}

func TestAnOversizedPacketEndsTheConnection(t *testing.T) {
	inSimulatedTime(t, func(t *testing.T, c *Conn, w channels, buffer []byte) {
		w.in <- make([]byte, netplay.MaxPacket+1)
		synctest.Wait()
		if n, err := c.Receive(buffer); n != 0 || err == nil {
			t.Errorf("got %d bytes and %v", n, err)
		}
	})
}

func TestAWarmQueueAllocatesNothing(t *testing.T) {
	var q queue
	packet := make([]byte, 100)
	use := func() {
		for range 10_000 {
			q.push(packet)
			q.push(packet)
			q.pop(packet)
		}
	}
	use()
	if n := ecstest.Allocs(use); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
