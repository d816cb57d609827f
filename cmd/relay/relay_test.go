//go:build unix

package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	ws "github.com/coder/websocket"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// playOn waits for the peers to confirm a second's ticks more, and compares their checksums.
func playOn(t *testing.T, peers []*process) {
	t.Helper()
	tick := (strings.Count(peers[0].output(), "tick ") + 2) * reportEvery
	pattern := fmt.Sprintf(`tick %d: (\w+) rolled back: true`, tick)
	want := peers[0].await(pattern)
	for _, p := range peers[1:] {
		if got := p.await(pattern); got != want {
			t.Fatalf("tick %d has checksums %s and %s", tick, want, got)
		}
	}
	if earlier := peers[0].await(`tick \d+: (\w+)`); earlier == want {
		t.Fatal("the game stands still")
	}
}

func quit(peers []*process) {
	for _, p := range peers {
		_ = p.stdin.Close()
	}
	for _, p := range peers {
		p.exits(0)
	}
}

func TestAMatchPlaysToItsEndAfterSIGTERM(t *testing.T) {
	for _, schemes := range [][]string{{"ws", "ws"}, {"quic", "quic", "quic"}, {"wss", "quic", "wss", "quic"}} {
		t.Run(strings.Join(schemes, "+"), func(t *testing.T) {
			t.Parallel()
			r, code := startRelay(t, schemes[0] != "ws", "-proxied"), netplay.NewCode()
			peers := r.match(code, schemes...)
			playOn(t, peers)
			before := r.health()
			must(0, r.Process.Signal(syscall.SIGTERM))
			r.await("letting matches end")
			if after := r.health(); before != http.StatusOK || after != http.StatusServiceUnavailable {
				t.Errorf("the health check gave %d, and then %d", before, after)
			}
			r.match(netplay.NewCode(), schemes[0], schemes[0])[0].await("failed: .*opens no new room")
			playOn(t, peers)
			quit(peers)
			r.exits(0)
			if strings.Contains(r.output(), code) {
				t.Errorf("the log has the room's code:\n%s", r.output())
			}
		})
	}
}

func TestDrainingEndsAtItsLimitOrASecondSignal(t *testing.T) {
	for status, limit := range []string{"200ms", "1h"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			r := startRelay(t, false, "-drain", limit)
			peers := r.match("", "ws", "ws")
			peers[0].await("tick")
			must(0, r.Process.Signal(syscall.SIGTERM))
			r.await("letting matches end")
			if status == 1 {
				must(0, r.Process.Signal(syscall.SIGINT))
			}
			r.exits(status)
			peers[0].exits(1)
		})
	}
}

func TestBehindAProxyARoomNeedsACode(t *testing.T) {
	t.Parallel()
	r := startRelay(t, true, "-proxied")
	for _, p := range r.match("lobby", "wss", "quic") {
		p.await("failed: .*code")
	}
	printer := start(t, "relay", "-code")
	printer.exits(0)
	r.match(strings.TrimSpace(printer.output()), "wss", "quic")[0].await("tick")
}

// bound is a listener that only says where it is, so that no test listens beyond loopback.
type bound struct {
	net.Listener
	ip string
}

func (b bound) Addr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(b.ip)} }

func TestOnlyLoopbackAddressesWaiveCodes(t *testing.T) {
	for ip, want := range map[string]bool{"127.0.0.1": true, "::1": true, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		if got := (sockets{tcp: bound{ip: ip}}).onLoopback(); got != want {
			t.Errorf("%s is loopback: %v", ip, got)
		}
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		":7000":                  "give an address with -listen",
		"-listen 7000":           "needs :PORT or HOST:PORT",
		"-cert a.pem":            "go together",
		"-cert a.pem -key b.pem": "a.pem: no such file",
		"-rooms 0":               "at least 1",
		"-drain -1s":             "not be negative",
		"-listen " + startRelay(t, false).address: "address already in use",
	} {
		p := start(t, "relay", strings.Fields(flags)...)
		p.await(want)
		if <-p.exited; p.ProcessState.Success() {
			t.Errorf("%s succeeded", flags)
		}
	}
}

func TestOneClientsGarbageFloodsAndOversizedPacketsHarmNobody(t *testing.T) {
	t.Parallel()
	r, code := startRelay(t, true), netplay.NewCode()
	peers := r.match(code, "wss", "quic")
	playOn(t, peers)

	garbage := make([]byte, 1<<20)
	must(rand.Read(garbage))
	done := make(chan struct{})
	var faults sync.WaitGroup
	repeat := func(fault func()) {
		faults.Go(func() {
			for {
				fault()
				select {
				case <-done:
					return
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	for _, network := range []string{"tcp", "udp"} {
		silent := must(net.Dial(network, r.address))
		defer func() { _ = silent.Close() }()
		repeat(func() {
			conn := must(net.Dial(network, r.address))
			defer func() { _ = conn.Close() }()
			for i := range 100 {
				_, _ = conn.Write(garbage[i:][:1200])
			}
		})
	}
	client := &ws.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{TLSClientConfig: trusting(r.certificate)}}}
	for _, size := range []int{1, 40, netplay.MaxPacket, netplay.MaxPacket + 1, len(garbage) / 2} {
		repeat(func() {
			socket, _, err := ws.Dial(t.Context(), r.url("wss", code), client)
			if err != nil {
				t.Error(err)
				return
			}
			for i := 0; i < 1000 && err == nil; i++ {
				err = socket.Write(t.Context(), ws.MessageBinary, garbage[i:][:size])
			}
			_ = socket.CloseNow()
		})
	}
	repeat(func() {
		conn, err := dial(r.url("quic", code), r.certificate)
		if err != nil {
			t.Error(err)
			return
		}
		for i := range 5000 {
			_ = conn.Send(garbage[i:][:1+i%netplay.MaxPacket])
		}
		_ = conn.Close()
	})
	stop := sync.OnceFunc(func() { close(done); faults.Wait() })
	defer stop()
	playOn(t, peers)
	stop()

	playOn(t, peers)
	if status := r.health(); status != http.StatusOK {
		t.Errorf("the health check gave %d", status)
	}
	quit(peers)
}
