package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	quicgo "github.com/quic-go/quic-go"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// Serve adds each connection that arrives at socket to the room of relay that it names. It holds
// up to 4,096, and refuses any more. When ctx ends it closes them, waits up to two seconds for
// their last packets to be delivered, and returns nil. The caller closes socket.
func Serve(ctx context.Context, relay *netplay.Relay, socket net.PacketConn, config *tls.Config) error {
	return serve(ctx, relay.Add, socket, config, make(pump.Slots, pump.MaxConnections))
}

func serve(ctx context.Context, add func(string, netplay.Conn), socket net.PacketConn, config *tls.Config, slots pump.Slots) error {
	if config == nil {
		return errors.New("quic: serving needs a TLS certificate")
	}
	transport := &quicgo.Transport{
		Conn: socket,
		// This costs a round trip, and keeps forged addresses from taking the slots.
		VerifySourceAddress: func(net.Addr) bool { return true },
		ConnContext: func(life context.Context, _ *quicgo.ClientInfo) (context.Context, error) {
			if !slots.Take() {
				return nil, errors.New("too many connections")
			}
			context.AfterFunc(life, slots.Release)
			return life, nil
		},
	}
	defer func() { _ = transport.Close() }()
	listener, err := transport.Listen(withProtocol(config), settings(1))
	if err != nil {
		return fmt.Errorf("quic: %w", err)
	}
	var conns sync.WaitGroup
	defer conns.Wait()
	defer func() { _ = listener.Close() }()
	for {
		conn, err := listener.Accept(ctx)
		if err == nil {
			conns.Go(func() { admit(ctx, add, conn) })
		} else if ctx.Err() != nil {
			return nil
		} else {
			return fmt.Errorf("quic: %w", err)
		}
	}
}

// admit returns when the connection has ended.
func admit(ctx context.Context, add func(string, netplay.Conn), conn *quicgo.Conn) {
	defer hangUp(conn)
	stream, room, err := readRoom(ctx, conn)
	if err != nil {
		return
	}
	pumped := start(conn, stream)
	defer context.AfterFunc(ctx, func() { _ = pumped.Close() })()
	add(room, pumped)
	<-pumped.Done()
}

func readRoom(ctx context.Context, conn *quicgo.Conn) (*quicgo.Stream, string, error) {
	ctx, cancel := context.WithTimeout(ctx, pump.Handshake)
	defer cancel()
	defer context.AfterFunc(ctx, func() { hangUp(conn) })()
	stream, err := conn.AcceptStream(ctx)
	if err != nil {
		return nil, "", err
	}
	var length [1]byte
	if _, err := io.ReadFull(stream, length[:]); err != nil {
		return nil, "", err
	}
	room := make([]byte, length[0])
	_, err = io.ReadFull(stream, room)
	return stream, string(room), err
}
