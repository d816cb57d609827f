// Package quic carries netplay in QUIC datagrams, so a lost packet holds up no other. It needs
// UDP and a TLS certificate, and does not work in browsers, for which there is package websocket.
//
// The protocol's name in TLS is "respawn/1". The client opens one stream, and writes the room's
// name there after a byte of its length. Each packet is one datagram. An end that closes repeats
// its last packet as the rest of the stream, and the other end then closes the connection.
package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// Dial connects to a room of a relay, such as quic://example.com:7000/CODE. With a nil config,
// it checks the relay's certificate against the system's roots. It gives up after 10 seconds, or
// when ctx ends. The connection outlives ctx.
//
// Its Close waits up to 100 ms for the goodbye to leave. A game may exit straight afterwards, and
// the system would not close the connection for it, as it does with TCP.
func Dial(ctx context.Context, address string, config *tls.Config) (netplay.Conn, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "quic" || u.Hostname() == "" || u.Port() == "" {
		return nil, errors.New("quic: the URL must have the form quic://HOST:PORT/ROOM")
	}
	room := strings.TrimPrefix(u.Path, "/")
	if len(room) > math.MaxUint8 {
		return nil, fmt.Errorf("quic: the room's name has %d bytes, and the most is %d", len(room), math.MaxUint8)
	}
	ctx, cancel := context.WithTimeout(ctx, pump.Handshake)
	defer cancel()
	conn, err := quicgo.DialAddr(ctx, u.Host, withProtocol(config), settings(noStreams))
	if err != nil {
		return nil, fmt.Errorf("quic: connecting to %s: %w", u.Host, err)
	}
	stream, err := conn.OpenStreamSync(ctx)
	if err == nil {
		_, err = stream.Write(append([]byte{byte(len(room))}, room...))
	}
	if err != nil {
		hangUp(conn)
		return nil, fmt.Errorf("quic: naming the room to %s: %w", u.Host, err)
	}
	return dialed{start(conn, stream)}, nil
}

type dialed struct{ *pump.Conn }

func (d dialed) Close() error {
	err := d.Conn.Close()
	select {
	case <-d.Done():
	case <-time.After(100 * time.Millisecond):
	}
	return err
}
