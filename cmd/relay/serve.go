package main

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/quic"
	"github.com/respawn-ecs/respawn/ecs/netplay/websocket"
)

const (
	// maxSockets is twice what the WebSocket handler holds, which leaves room for
	// handshakes and health checks.
	maxSockets  = 8192
	requestTime = 10 * time.Second
	// lastPackets is how long the transports may take to deliver what was sent before a close.
	lastPackets = 2 * time.Second
)

// serve returns when ctx ends, the relay has drained, or a socket fails.
func (s sockets) serve(ctx context.Context, relay *netplay.Relay) error {
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// The transports outlive the relay, to deliver its last packets.
	transporting, stopTransports := context.WithCancel(context.Background())
	defer stopTransports()
	var transports sync.WaitGroup
	if s.udp != nil {
		transports.Go(func() { fail(quic.Serve(transporting, relay, s.udp, s.tls)) })
	}

	// Each request holds a read lock, since a Server forgets those that become WebSockets.
	var requests sync.RWMutex
	rooms := websocket.Handler(relay)
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.RLock()
			defer requests.RUnlock()
			if r.URL.Path == "/healthz" {
				reportHealth(w, relay.Stats())
			} else {
				rooms.ServeHTTP(w, r)
			}
		}),
		ReadTimeout: requestTime, WriteTimeout: requestTime, MaxHeaderBytes: 16 << 10,
	}
	server.SetKeepAlivesEnabled(false)
	listener := netutil.LimitListener(s.tcp, maxSockets)
	if s.tls != nil {
		listener = tls.NewListener(listener, s.tls)
	}
	go func() { fail(server.Serve(listener)) }()

	relay.Run(running)
	err := context.Cause(running)
	if errors.Is(err, context.Canceled) {
		err = nil
	}

	_ = server.Close()
	stopTransports()
	delivered, done := context.WithTimeout(context.Background(), lastPackets)
	go func() {
		defer done()
		transports.Wait()
		requests.Lock()
		defer requests.Unlock()
	}()
	<-delivered.Done()
	return err
}

func reportHealth(w http.ResponseWriter, stats netplay.RelayStats) {
	w.Header().Set("Content-Type", "application/json")
	if stats.Draining {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(stats) // a checker that has gone needs no answer
}
