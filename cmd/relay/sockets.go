package main

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
)

// sockets are what the relay listens on. They stay open until the process ends.
type sockets struct {
	tcp net.Listener
	udp net.PacketConn // nil without TLS, which QUIC needs
	tls *tls.Config
}

func listen(o options) (s sockets, err error) {
	host, port, err := net.SplitHostPort(o.listen)
	if err != nil {
		return s, fmt.Errorf("-listen needs :PORT or HOST:PORT: %w", err)
	}
	if o.cert != "" {
		certificate, err := tls.LoadX509KeyPair(o.cert, o.key)
		if err != nil {
			return s, fmt.Errorf("reading -cert %s and -key %s: %w", o.cert, o.key, err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	if s.tcp, err = net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)); err != nil {
		return s, err
	}
	if s.tls != nil {
		s.udp, err = net.ListenPacket("udp", s.tcp.Addr().String())
	}
	return s, err
}

func (s sockets) onLoopback() bool { return s.tcp.Addr().(*net.TCPAddr).IP.IsLoopback() }

func (s sockets) urls() string {
	if s.tls == nil {
		return fmt.Sprintf("ws://%s", s.tcp.Addr())
	}
	return fmt.Sprintf("wss://%s quic://%s", s.tcp.Addr(), s.udp.LocalAddr())
}
