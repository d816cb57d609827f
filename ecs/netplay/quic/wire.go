package quic

import (
	"context"
	"crypto/tls"
	"io"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

const (
	noStreams = -1
	// unreachable ends a connection whose other end does not even acknowledge. Nothing else
	// tells that its process has died.
	unreachable = 10 * time.Second
)

func settings(incomingStreams int64) *quicgo.Config {
	const window = 4 << 10 // the stream carries only a room's name and one packet
	return &quicgo.Config{
		EnableDatagrams:            true,
		HandshakeIdleTimeout:       pump.Handshake / 2, // the library allows twice this in all
		MaxIdleTimeout:             unreachable,
		KeepAlivePeriod:            unreachable / 4,
		MaxIncomingStreams:         incomingStreams,
		MaxIncomingUniStreams:      noStreams,
		InitialStreamReceiveWindow: window,
		MaxStreamReceiveWindow:     window,
		DisablePathMTUDiscovery:    true, // a packet fits in the smallest datagram
	}
}

func withProtocol(config *tls.Config) *tls.Config {
	if config = config.Clone(); config == nil {
		config = &tls.Config{}
	}
	config.NextProtos = []string{"respawn/1"}
	return config
}

func hangUp(conn *quicgo.Conn) { _ = conn.CloseWithError(0, "") }

type wire struct {
	conn   *quicgo.Conn
	stream *quicgo.Stream
	last   chan []byte // the other end's last packet, if it closed in good order
	ended  error
}

func start(conn *quicgo.Conn, stream *quicgo.Stream) *pump.Conn {
	w := &wire{conn: conn, stream: stream, last: make(chan []byte, 1)}
	go w.awaitLast()
	return pump.Start(w)
}

func (w *wire) awaitLast() {
	// One byte more, so that the pump refuses a packet that is too long.
	if last, err := io.ReadAll(io.LimitReader(w.stream, netplay.MaxPacket+1)); err == nil {
		w.last <- last
	}
	close(w.last)
	hangUp(w.conn)
}

func (w *wire) Read() ([]byte, error) {
	if w.ended != nil {
		return nil, w.ended
	}
	packet, err := w.conn.ReceiveDatagram(context.Background())
	if err == nil {
		return packet, nil
	}
	last, finished := <-w.last
	if !finished {
		return nil, err
	}
	w.ended = io.EOF
	return last, nil
}

func (w *wire) Write(packet []byte) error { return w.conn.SendDatagram(packet) }

// Finish uses the stream, because a datagram may be lost, and closing a connection discards
// those that have not left.
func (w *wire) Finish(last []byte) {
	_, _ = w.stream.Write(last) // if it fails, so does Read
	_ = w.stream.Close()
}

func (w *wire) Abort() { hangUp(w.conn) }
