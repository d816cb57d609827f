//go:build !js

package websocket

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	ws "github.com/coder/websocket"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// Handler adds each connection to the room of relay that its path names. It holds up to 4,096,
// and answers any more with status 503. A call lasts as long as its connection.
//
// A page of any origin may connect, since the room's code is what lets it in. But if the relay's
// rooms need no code, only this machine's own pages and programs may.
//
// Give the [http.Server] a ReadHeaderTimeout, which limits the time before the handler is called.
func Handler(relay *netplay.Relay) http.Handler {
	return &handler{add: relay.Add, localOnly: !relay.NeedsCode(), slots: make(pump.Slots, pump.MaxConnections)}
}

type handler struct {
	add       func(room string, conn netplay.Conn)
	localOnly bool
	slots     pump.Slots
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.localOnly && !isLocal(r) {
		http.Error(w, "this relay's rooms need no code, so it serves only pages and programs on its own machine", http.StatusForbidden)
		return
	}
	if !h.slots.Take() {
		http.Error(w, "this relay has as many connections as it can hold", http.StatusServiceUnavailable)
		return
	}
	defer h.slots.Release()
	var pace pump.Pace // the library handles pings and pongs without returning to the pump
	taken := &hijacker{ResponseWriter: w}
	socket, err := ws.Accept(taken, r, &ws.AcceptOptions{
		InsecureSkipVerify: true, // of the origin
		OnPingReceived:     func(context.Context, []byte) bool { pace.Wait(); return true },
		OnPongReceived:     func(context.Context, []byte) { pace.Wait() },
	})
	if err != nil {
		return // Accept has answered
	}
	conn := start(socket, taken.conn)
	h.add(strings.TrimPrefix(r.URL.Path, "/"), conn)
	<-conn.Done()
}

// isLocal checks Host as well as Origin, since a site can point its own name at loopback. A
// request that a proxy has marked came from elsewhere, whatever its Host has become.
func isLocal(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		if page, err := url.Parse(origin); err != nil || !isLoopback(page.Host) {
			return false
		}
	}
	return isLoopback(r.Host) && isLoopback(r.RemoteAddr) && r.Header.Get("Forwarded") == "" && r.Header.Get("X-Forwarded-For") == ""
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// hijacker keeps the connection that the library takes over.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (conn net.Conn, buffers *bufio.ReadWriter, err error) {
	h.conn, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.conn, buffers, err
}
