//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
	"github.com/respawn-ecs/respawn/ecs/netplay/quic"
	"github.com/respawn-ecs/respawn/ecs/netplay/websocket"
)

const (
	step        = time.Second / 60
	reportEvery = 30 // ticks
)

type (
	inputs [netplay.MaxPlayers]uint32
	mix    struct{ Value uint64 }
)

func dial(url, certificate string) (netplay.Conn, error) {
	if strings.HasPrefix(url, "quic:") {
		return quic.Dial(context.Background(), url, trusting(certificate))
	}
	return websocket.Dial(context.Background(), url)
}

// startGame starts a game whose state depends on every input. Inputs are random in each tick,
// so every prediction is wrong.
func startGame(conn netplay.Conn, players int) (*netplay.Session, error) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(w, step)
	in, state := ecs.Resource[inputs](w), ecs.Resource[mix](w)
	s.Add("mix", ecs.SystemFunc(func(ecs.Tick) {
		for _, input := range in {
			state.Value = state.Value*1_000_003 + uint64(input)
		}
	}))
	return netplay.Start[inputs](w, s, func(int) uint32 { return rand.Uint32() }, netplay.Config{Conn: conn, Players: players, Name: "mix 1"})
}

// peer is a player's process. It prints confirmed checksums until its standard input ends.
func peer(url, certificate, seats string) error {
	conn, err := dial(url, certificate)
	if err != nil {
		return err
	}
	players, _ := strconv.Atoi(seats)
	session, err := startGame(link.Worsen(conn, link.Quality{Delay: 10 * time.Millisecond, Loss: 0.05}), players)
	if err != nil {
		return err
	}
	playing, quit := context.WithCancel(context.Background())
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); quit() }()
	for next, last := reportEvery, time.Now(); playing.Err() == nil; time.Sleep(step) {
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		if _, err := session.Advance(elapsed); err != nil {
			return err
		}
		if sum, ok := session.Checksum(next); ok {
			fmt.Printf("tick %d: %x rolled back: %v\n", next, sum, session.Status().Rollbacks > 0)
			next += reportEvery
		}
	}
	return session.Close()
}
