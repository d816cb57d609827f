// Package transporttest holds the tests that every transport must pass.
package transporttest

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// Arrival is a connection that a server has accepted.
type Arrival struct {
	Room string
	Conn netplay.Conn
}

// Arrivals stands in for a relay.
type Arrivals chan Arrival

// Add is as the relay's.
func (a Arrivals) Add(room string, conn netplay.Conn) { a <- Arrival{room, conn} }

// Eventually fails the test if done is still false after ten seconds.
func Eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Next waits for a packet, or for the connection's end.
func Next(t *testing.T, conn netplay.Conn) (packet []byte, err error) {
	t.Helper()
	buffer, n := make([]byte, netplay.MaxPacket), 0
	Eventually(t, "a packet", func() bool {
		n, err = conn.Receive(buffer)
		return n > 0 || err != nil
	})
	return buffer[:n], err
}

// Run checks what every transport promises. dial connects to a server that
// holds two connections at most, and passes them to arrivals.
func Run(t *testing.T, arrivals Arrivals, dial func(room string) (netplay.Conn, error)) {
	connect := func(t *testing.T, room string) (client, server netplay.Conn) {
		t.Helper()
		Eventually(t, "a free slot", func() bool {
			var err error
			client, err = dial(room)
			return err == nil
		})
		arrival := <-arrivals
		t.Cleanup(func() { _, _ = client.Close(), arrival.Conn.Close() })
		if arrival.Room != room {
			t.Fatalf("came to room %q, not %q", arrival.Room, room)
		}
		return client, arrival.Conn
	}
	pass := func(t *testing.T, from, to netplay.Conn, packet []byte) {
		t.Helper()
		if err := from.Send(packet); err != nil {
			t.Fatal(err)
		}
		if got, err := Next(t, to); err != nil || !bytes.Equal(got, packet) {
			t.Fatalf("sent %d bytes, and got %d with error %v", len(packet), len(got), err)
		}
	}

	t.Run("PacketsOfEverySizePassBothWays", func(t *testing.T) {
		client, server := connect(t, "")
		for _, size := range []int{netplay.MaxPacket, 1, 126, 513} {
			pass(t, client, server, bytes.Repeat([]byte{1}, size))
			pass(t, server, client, bytes.Repeat([]byte{2}, size))
		}
		if client.Send(make([]byte, netplay.MaxPacket+1)) == nil {
			t.Error("an oversized packet was sent")
		}
	})
	t.Run("TheLastPacketArrivesBeforeTheEnd", func(t *testing.T) {
		for i := range 20 {
			from, to := connect(t, "ROOM")
			if i%2 == 0 {
				from, to = to, from
			}
			for range i * 20 {
				_, _ = from.Send(make([]byte, netplay.MaxPacket)), to.Send([]byte("still talking"))
			}
			_, _ = from.Send([]byte("refused")), from.Close()
			var last []byte
			packet, err := Next(t, to)
			for ; err == nil; packet, err = Next(t, to) {
				last = packet
			}
			if string(last) != "refused" || !errors.Is(err, io.EOF) {
				t.Fatalf("round %d ended with %.20q and %v", i, last, err)
			}
		}
	})
	t.Run("AFullServerRefusesUntilOneLeaves", func(t *testing.T) {
		first, _ := connect(t, "A")
		client, server := connect(t, "B")
		if _, err := dial("C"); err == nil {
			t.Fatal("a third connected")
		}
		pass(t, client, server, []byte("unharmed"))
		_ = first.Close()
		connect(t, "C")
	})
}
