// Package websocket carries netplay over WebSocket, which works in browsers and through HTTP
// proxies. Each packet is one binary message, and the URL's path names the room.
//
// A lost TCP segment holds up the packets behind it, so on a network that loses many,
// package quic rolls back less.
package websocket

import (
	"context"
	"fmt"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/pump"
)

// Dial connects to a room of a relay, such as wss://example.com/CODE or ws://127.0.0.1:7000.
// It gives up after 10 seconds, or when ctx ends. The connection outlives ctx.
func Dial(ctx context.Context, url string) (netplay.Conn, error) {
	if !strings.Contains(url, "://") {
		return nil, fmt.Errorf("websocket: the URL %q must begin with ws:// or wss://", url)
	}
	ctx, cancel := context.WithTimeout(ctx, pump.Handshake)
	defer cancel()
	conn, err := dial(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	return conn, nil
}
