//go:build !js

package websocket

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/transporttest"
)

func serve(t *testing.T) (address string, arrivals transporttest.Arrivals, slots pump.Slots) {
	arrivals, slots = make(transporttest.Arrivals, 4), make(pump.Slots, 2)
	server := httptest.NewServer(&handler{add: arrivals.Add, slots: slots})
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), arrivals, slots
}

func TestTheTransport(t *testing.T) {
	address, arrivals, _ := serve(t)
	transporttest.Run(t, arrivals, func(room string) (netplay.Conn, error) {
		return Dial(t.Context(), "ws://"+address+"/"+room)
	})
}

// upgraded returns a client that writes its own frames.
func upgraded(t *testing.T, address string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n",
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	if answer, err := http.ReadResponse(bufio.NewReader(conn), nil); err != nil || answer.StatusCode != http.StatusSwitchingProtocols {
		t.Fatal(answer, err)
	}
	return conn
}

// frame begins a binary message, with a mask of zeros.
func frame(claimed, given int) []byte {
	return append([]byte{0x82, 0x80 | 126, byte(claimed >> 8), byte(claimed), 0, 0, 0, 0}, make([]byte, given)...)
}

func TestAnOversizedOrBrokenMessageIsNotDelivered(t *testing.T) {
	address, arrivals, _ := serve(t)
	for _, sent := range [][]byte{frame(netplay.MaxPacket+1, netplay.MaxPacket+1), frame(60_000, 2000), frame(1000, 512), []byte("not a frame")} {
		client := upgraded(t, address)
		_, _ = client.Write(sent)
		_ = client.Close()
		if packet, err := transporttest.Next(t, (<-arrivals).Conn); err == nil {
			t.Errorf("%.8x delivered %d bytes", sent, len(packet))
		}
	}
}

func TestAClientCannotKeepItsSlotByStallingTheClose(t *testing.T) {
	address, arrivals, slots := serve(t)
	client := upgraded(t, address)
	_ = (<-arrivals).Conn.Close()
	if _, err := client.Read(make([]byte, 64)); err != nil {
		t.Fatal(err)
	}
	_, _ = client.Write(append(frame(200, 200), frame(200, 1)...))
	transporttest.Eventually(t, "the slot", func() bool { return len(slots) == 0 })
}

func TestARelayWithoutCodesServesOnlyItsOwnMachine(t *testing.T) {
	const here = "127.0.0.1:7000"
	for _, c := range []struct {
		host, from, header, value string
		local                     bool
	}{
		{here, here, "Origin", "", true},
		{"LocalHost:7000", here, "Origin", "http://localhost:8080", true},
		{"[::1]:7000", "[::1]:5", "Origin", "http://[::1]", true},
		{here, here, "Origin", "https://example.com", false},
		{here, here, "Origin", "http://localhost.example.com", false},
		{here, here, "Origin", "http://127.0.0.1.example.com", false},
		{here, here, "Origin", "null", false},
		{"example.com:7000", here, "Origin", "", false},
		{here, "192.0.2.1:5", "Origin", "", false},
		{here, here, "X-Forwarded-For", "192.0.2.1", false},
		{here, here, "Forwarded", "for=192.0.2.1", false},
	} {
		for _, anyCode := range []bool{true, false} {
			request, answer := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
			request.Host, request.RemoteAddr = c.host, c.from
			request.Header.Set(c.header, c.value)
			Handler(netplay.NewRelay(netplay.RelayConfig{AnyCode: anyCode})).ServeHTTP(answer, request)
			want := http.StatusUpgradeRequired // it got as far as the handshake
			if anyCode && !c.local {
				want = http.StatusForbidden
			}
			if answer.Code != want {
				t.Errorf("%+v with AnyCode %v: status %d, want %d", c, anyCode, answer.Code, want)
			}
		}
	}
}
