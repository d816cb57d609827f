package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
	"github.com/respawn-ecs/respawn/ecs/netplay/websocket"
)

// gameName is what peers must agree on, beside all that netplay compares.
const gameName = "Respawn's demo"

// dialers has one for each scheme of URL.
var dialers = map[string]func(ctx context.Context, url string) (netplay.Conn, error){"ws": websocket.Dial, "wss": websocket.Dial}

// about returns what a room or a recording keeps, so that others can set the same game up.
func (o options) about() string {
	return url.Values{"scene": {o.scene}, "seed": {strconv.FormatUint(o.Seed, 10)}}.Encode()
}

// adopt takes the scene and the seed from what about returned.
func (o *options) adopt(about string) error {
	values, badText := url.ParseQuery(about)
	seed, badSeed := strconv.ParseUint(values.Get("seed"), 10, 64)
	if badText != nil || badSeed != nil || values.Get("scene") != games.Online {
		return fmt.Errorf("the match is of another game: %q", about)
	}
	o.scene, o.Seed = games.Online, seed
	return nil
}

func (s *session) checkSeats(players int) error {
	if players > s.MostPlayers {
		return fmt.Errorf("%s has at most %d players, not %d", s.Name, s.MostPlayers, players)
	}
	return nil
}

// join reaches the room, and sets up the game that is played there.
func join(interrupted context.Context, o options) (*session, error) {
	scheme, _, _ := strings.Cut(strings.ToLower(o.join), "://")
	dial := dialers[scheme]
	if dial == nil {
		return nil, fmt.Errorf("%q must begin with %s://, as in ws://127.0.0.1:7000", o.join, strings.Join(slices.Sorted(maps.Keys(dialers)), ":// or "))
	}
	conn, err := dial(interrupted, o.join)
	if err != nil {
		return nil, fmt.Errorf("no relay can be reached: %w", err)
	}
	players, about, err := netplay.Ask(interrupted, conn)
	if err == nil {
		err = o.adopt(about)
	} else if errors.Is(err, netplay.ErrRefused) && o.peers != 0 { // there is no room yet, so this player makes it
		players = o.peers
		if err = conn.Close(); err == nil {
			conn, err = dial(interrupted, o.join)
		}
		if err != nil {
			return nil, err
		}
	}
	var s *session
	if err == nil {
		s, err = newSession(o.scene, o)
	}
	if err == nil {
		err = s.checkSeats(players)
	}
	if err != nil {
		_ = conn.Close() // the reason matters more
		return nil, err
	}
	if o.lag > 0 || o.loss > 0 {
		conn = link.Worsen(conn, link.Quality{Delay: o.lag, Loss: o.loss})
	}
	return s, s.startMatch(o, netplay.Config{Conn: conn, Players: cmp.Or(o.peers, players), Spectate: o.spectate, Delay: o.delay})
}
