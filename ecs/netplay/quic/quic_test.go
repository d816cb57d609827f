package quic

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	quicgo "github.com/quic-go/quic-go"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/transporttest"
)

// lossy loses the next few UDP packets that the server sends.
type lossy struct {
	net.PacketConn
	lose atomic.Int32
}

func (l *lossy) WriteTo(p []byte, to net.Addr) (int, error) {
	if l.lose.Add(-1) >= 0 {
		return len(p), nil
	}
	return l.PacketConn.WriteTo(p, to)
}

type server struct {
	socket   *lossy
	url      string
	trust    *tls.Config
	arrivals transporttest.Arrivals
	stop     func()
}

func newServer(t *testing.T) *server {
	t.Helper()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	certified.Close()
	s := &server{
		socket: &lossy{PacketConn: socket}, url: "quic://" + socket.LocalAddr().String() + "/",
		trust: &tls.Config{RootCAs: x509.NewCertPool()}, arrivals: make(transporttest.Arrivals, 4),
	}
	s.trust.RootCAs.AddCert(certified.Certificate())
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := serve(ctx, s.arrivals.Add, s.socket, certified.TLS, make(pump.Slots, 2)); err != nil {
			t.Error(err)
		}
		_ = socket.Close()
	})
	s.stop = func() { cancel(); serving.Wait() }
	t.Cleanup(s.stop)
	return s
}

func TestTheTransport(t *testing.T) {
	s := newServer(t)
	transporttest.Run(t, s.arrivals, func(room string) (netplay.Conn, error) {
		return Dial(t.Context(), s.url+room, s.trust)
	})
}

func TestARefusalSurvivesLossAndTheServersEnd(t *testing.T) {
	s := newServer(t)
	client, err := Dial(t.Context(), s.url, s.trust)
	if err != nil {
		t.Fatal(err)
	}
	accepted := (<-s.arrivals).Conn
	s.socket.lose.Store(3)
	_ = accepted.Send([]byte("refused"))
	s.stop()
	packet, err := transporttest.Next(t, client)
	if string(packet) != "refused" {
		t.Fatalf("got %q and %v", packet, err)
	}
	for err == nil {
		_, err = transporttest.Next(t, client)
	}
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestTheCertificateIsChecked(t *testing.T) {
	s := newServer(t)
	for _, config := range []*tls.Config{nil, {}, {RootCAs: s.trust.RootCAs, ServerName: "another.invalid"}} {
		_, err := Dial(t.Context(), s.url, config)
		if _, refused := errors.AsType[*tls.CertificateVerificationError](err); !refused {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnOversizedDatagramEndsItsConnection(t *testing.T) {
	s := newServer(t)
	conn, err := quicgo.DialAddr(t.Context(), s.socket.LocalAddr().String(), withProtocol(s.trust), settings(noStreams))
	if err != nil {
		t.Fatal(err)
	}
	defer hangUp(conn)
	stream, err := conn.OpenStream()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = stream.Write([]byte{0})
	accepted := (<-s.arrivals).Conn
	if err := conn.SendDatagram(make([]byte, netplay.MaxPacket+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := transporttest.Next(t, accepted); err == nil || !strings.Contains(err.Error(), "1101 bytes") {
		t.Errorf("got %v", err)
	}
}

func TestABadURLIsExplained(t *testing.T) {
	for url, want := range map[string]string{
		"ws://127.0.0.1:1/A": "quic://HOST:PORT/ROOM", "quic://127.0.0.1/A": "quic://HOST:PORT/ROOM", "127.0.0.1:1": "quic://HOST:PORT/ROOM",
		"quic://127.0.0.1:1/" + strings.Repeat("A", 256): "the most is 255",
	} {
		if _, err := Dial(t.Context(), url, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v", url, err)
		}
	}
}
