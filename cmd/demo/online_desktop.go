//go:build !js

package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/local"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/quic"
	"github.com/respawn-ecs/respawn/ecs/netplay/websocket"
)

// What only a desktop can do stays here, so that a browser does not download it.
func init() {
	dialers["quic"] = func(ctx context.Context, url string) (netplay.Conn, error) { return quic.Dial(ctx, url, nil) }
}

// runRelay serves one match, and returns when its last player has gone.
func runRelay(interrupted context.Context, o options) error {
	peers := cmp.Or(o.peers, usualPeers)
	s, err := newSession(o.scene, o)
	if err != nil {
		return err
	}
	if err := s.checkSeats(peers); err != nil {
		return err
	}
	listener, err := local.Listen(o.serve)
	if err != nil {
		return fmt.Errorf("-serve: %w", err)
	}
	url, room := invitation(listener.Addr().(*net.TCPAddr))
	relay := netplay.NewRelay(netplay.RelayConfig{AnyCode: room == ""})
	if err := relay.Open(room, peers, o.about()); err != nil {
		return err
	}
	relay.Drain()
	serve("-serve", listener, websocket.Handler(relay))
	tell(fmt.Sprintf("waiting for %d players of %s, with -join %s", peers, o.scene, url), nil)
	if relay.Run(interrupted); interrupted.Err() == nil {
		tell("the match is over", nil)
	}
	time.Sleep(100 * time.Millisecond) // for the last packets to leave
	return nil
}

// invitation returns the URL to join, and its room, which has a code if other machines can reach it.
func invitation(address *net.TCPAddr) (url, room string) {
	if url = "ws://" + address.String(); address.IP.IsLoopback() {
		return url, ""
	}
	if name, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		url = fmt.Sprintf("ws://%s:%d", name, address.Port)
	}
	room = netplay.NewCode()
	return url + "/" + room, room
}
