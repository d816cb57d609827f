package netplay

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// MaxPacket is the most bytes in a packet. It fits in one QUIC datagram on any path.
const MaxPacket = wire.MaxPacket

// Conn carries packets between a session and a relay. It may lose, repeat and reorder
// them, but not change them. Send and Receive must not wait, and one goroutine calls them at a time.
type Conn interface {
	// Send must not keep packet. It drops one that it has no room for.
	Send(packet []byte) error
	// Receive copies the next packet that has arrived into buffer, which holds MaxPacket
	// bytes, and returns its length, or 0 if there is none. It returns an error once the
	// connection has ended and all that arrived has been taken.
	Receive(buffer []byte) (int, error)
	Close() error
}

// The kinds of error that end an online session, for [errors.Is]. See also [DesyncError].
var (
	// ErrRefused is for a peer that the relay will not have, or no longer. The text says why.
	ErrRefused = errors.New("the relay refused")
	// ErrDisconnected is for a connection that has ended, or been silent for ten seconds.
	ErrDisconnected = errors.New("the connection to the relay is lost")
)

// line is one end of a Conn, with the memory for its packets.
type line struct {
	conn           Conn
	in, out        wire.Coder
	buffer         [MaxPacket]byte
	sent, received int64 // bytes
}

func (l *line) send(m wire.Message) {
	l.out.Write(m)
	l.flush()
}

func (l *line) flush() {
	l.sent += int64(len(l.out.Packet()))
	_ = l.conn.Send(l.out.Packet()) // if the connection has ended, Receive says so, after any refusal
}

// next returns a packet, or nil if none has come.
func (l *line) next() ([]byte, error) {
	n, err := l.conn.Receive(l.buffer[:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDisconnected, err)
	}
	if l.received += int64(n); n == 0 {
		return nil, nil
	}
	return l.buffer[:n], nil
}

// refusal returns the error for a packet of that kind.
func (l *line) refusal(packet []byte) error {
	var r wire.Refusal
	if err := l.in.Read(packet, &r); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s", ErrRefused, printable(r.Why))
}

// printable makes text from the network safe for a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
