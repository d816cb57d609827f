//go:build !js

package websocket

import (
	"bytes"
	"context"
	"io"

	ws "github.com/coder/websocket"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// wire passes no deadlines to the library: the pump has them, and calls Abort.
type wire struct {
	socket  *ws.Conn
	under   io.Closer // a server's TCP connection
	message bytes.Buffer
}

func dial(ctx context.Context, url string) (netplay.Conn, error) {
	socket, _, err := ws.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	return start(socket, nil), nil
}

func start(socket *ws.Conn, under io.Closer) *pump.Conn {
	socket.SetReadLimit(netplay.MaxPacket)
	w := &wire{socket: socket, under: under}
	// A frame is read in one call: the library takes a connection that breaks between two
	// for the end of the message.
	w.message.Grow(netplay.MaxPacket + bytes.MinRead)
	return pump.Start(w)
}

func (w *wire) Read() ([]byte, error) {
	_, message, err := w.socket.Reader(context.Background())
	if ws.CloseStatus(err) == ws.StatusNormalClosure {
		return nil, io.EOF
	} else if err != nil {
		return nil, err
	}
	w.message.Reset()
	_, err = w.message.ReadFrom(message)
	return w.message.Bytes(), err
}

func (w *wire) Write(packet []byte) error {
	return w.socket.Write(context.Background(), ws.MessageBinary, packet)
}

// Finish need not repeat the last packet, since TCP delivers it before the close.
func (w *wire) Finish([]byte) { _ = w.socket.Close(ws.StatusNormalClosure, "") }

func (w *wire) Abort() {
	if w.under != nil {
		// CloseNow does not interrupt a Close, which a client can hold up with half a frame.
		_ = w.under.Close()
	}
	_ = w.socket.CloseNow()
}
