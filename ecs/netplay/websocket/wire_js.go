package websocket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall/js"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// normalClosure is the status of a connection that was closed in good order.
const normalClosure = 1000

var uint8Array = js.Global().Get("Uint8Array")

// wire is the browser's own WebSocket. The library's wrapper of it imports net/http, which would
// add megabytes to every page.
type wire struct {
	socket js.Value
	events chan struct{} // holds a token if the fields below may have changed

	mu       sync.Mutex
	messages []js.Value // a listener may not wait, so there is no limit but the reader's pace
	opened   bool
	ended    error
}

func dial(ctx context.Context, url string) (netplay.Conn, error) {
	socket, err := newSocket(url)
	if err != nil {
		return nil, err
	}
	w := &wire{socket: socket, events: make(chan struct{}, 1)}
	w.listen()
	for {
		w.mu.Lock()
		opened, ended := w.opened, w.ended
		w.mu.Unlock()
		if opened {
			return pump.Start(w), nil
		} else if ended != nil { // a browser does not tell a page why
			return nil, fmt.Errorf("the relay at %s cannot be reached, or refused the connection", url)
		}
		select {
		case <-w.events:
		case <-ctx.Done():
			w.Abort()
			return nil, fmt.Errorf("dialling %s: %w", url, ctx.Err())
		}
	}
}

// newSocket returns what the browser throws for a URL that is malformed, or insecure on an HTTPS page.
func newSocket(url string) (socket js.Value, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	if rest, web := strings.CutPrefix(url, "http"); web { // as on a desktop
		url = "ws" + rest
	}
	return js.Global().Get("WebSocket").New(url), nil
}

func (w *wire) listen() {
	var listener js.Func
	listener = js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch event := args[0]; event.Get("type").String() {
		case "open":
			w.change(func() { w.opened = true })
		case "message":
			w.change(func() { w.messages = append(w.messages, event.Get("data")) })
		case "close": // the last event, which also follows every error
			listener.Release()
			if status := event.Get("code").Int(); status == normalClosure {
				w.end(io.EOF)
			} else {
				w.end(fmt.Errorf("the connection broke, with WebSocket status %d", status))
			}
		}
		return nil
	})
	w.socket.Set("binaryType", "arraybuffer")
	for _, event := range []string{"open", "message", "close"} {
		w.socket.Call("addEventListener", event, listener)
	}
}

// change calls f under the lock, and wakes whoever waits.
func (w *wire) change(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
	select {
	case w.events <- struct{}{}:
	default:
	}
}

func (w *wire) end(why error) { w.change(func() { w.ended = why }) }

// Read gives every message that arrived before the end, since the last may be a refusal.
func (w *wire) Read() ([]byte, error) {
	for {
		w.mu.Lock()
		messages, ended := w.messages, w.ended
		if len(messages) > 0 {
			w.messages = messages[1:]
		}
		w.mu.Unlock()
		if len(messages) > 0 {
			return packetIn(messages[0])
		} else if ended != nil {
			return nil, ended
		}
		<-w.events
	}
}

func packetIn(message js.Value) ([]byte, error) {
	if message.Type() == js.TypeString {
		return nil, errors.New("a message is text, so the other end is no relay")
	}
	data := uint8Array.New(message)
	packet := make([]byte, min(data.Length(), netplay.MaxPacket+1)) // enough for the pump to refuse it
	js.CopyBytesToGo(packet, data)
	return packet, nil
}

// Write cannot fail: a browser drops what is sent after the end, which Read reports.
func (w *wire) Write(packet []byte) error {
	data := uint8Array.New(len(packet))
	js.CopyBytesToJS(data, packet)
	w.socket.Call("send", data)
	return nil
}

// Finish need not repeat the last packet, since TCP delivers it before the close.
func (w *wire) Finish([]byte) { w.socket.Call("close", normalClosure) }

func (w *wire) Abort() {
	w.Finish(nil) // a page has no quicker way
	w.end(io.ErrClosedPipe)
}
