// Relay serves the rooms of any game that uses package netplay, over WebSocket and QUIC.
// It orders the players' input and runs no game. See docs/relay.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

type options struct {
	listen, cert, key string
	proxied           bool
	rooms             int
	drain             time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.listen, "listen", ":7000", "the `address` for TCP and, with -cert, UDP; with no host, loopback; beyond loopback, rooms need a code")
	flag.StringVar(&o.cert, "cert", "", "a PEM `file` of the certificate chain: serves wss:// and quic:// in place of ws://")
	flag.StringVar(&o.key, "key", "", "a PEM `file` of the certificate's key")
	flag.BoolVar(&o.proxied, "proxied", false, "a proxy or load balancer passes connections on, so rooms need a code even on loopback")
	flag.IntVar(&o.rooms, "rooms", 1000, "the most rooms at a time")
	flag.DurationVar(&o.drain, "drain", 30*time.Minute, "how long running matches may go on after SIGTERM")
	code := flag.Bool("code", false, "print a new code for a room, and exit")
	flag.Parse()
	if err := o.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "relay:", err)
		os.Exit(2)
	}
	if *code {
		fmt.Println(netplay.NewCode())
		return
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	slog.SetDefault(log) // for what the libraries log
	if err := run(o, log); err != nil {
		log.Error("failed", "error", err)
		os.Exit(1)
	}
}

func (o options) check(arguments []string) error {
	switch {
	case len(arguments) > 0:
		return fmt.Errorf("%q is not a flag; give an address with -listen", arguments[0])
	case (o.cert == "") != (o.key == ""):
		return errors.New("-cert and -key go together")
	case o.rooms < 1:
		return errors.New("-rooms must be at least 1")
	case o.drain < 0:
		return errors.New("-drain must not be negative")
	}
	return nil
}

func run(o options, log *slog.Logger) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTERM, os.Interrupt)
	s, err := listen(o)
	if err != nil {
		return err
	}
	relay := netplay.NewRelay(netplay.RelayConfig{AnyCode: s.onLoopback() && !o.proxied, MaxRooms: o.rooms, Log: log})
	log.Info("listening", "urls", s.urls(), "codes", relay.NeedsCode())

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() {
		<-signals
		relay.Drain()
		log.Info("letting matches end", "rooms", relay.Stats().Rooms, "limit", o.drain)
		time.AfterFunc(o.drain, func() {
			log.Warn("the time to drain is up", "rooms", relay.Stats().Rooms)
			stop()
		})
		<-signals
		log.Warn("stopped by a second signal", "rooms", relay.Stats().Rooms)
		os.Exit(1)
	}()
	if err := s.serve(ctx, relay); err != nil {
		return err
	}
	log.Info("stopped")
	return nil
}
