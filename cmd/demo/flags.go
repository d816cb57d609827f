package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// How many ticks run when -ticks is not given. A window has no end.
const headlessTicks, screenshotTicks = 3600, 600

const maxEntities = 5_000_000

type options struct {
	games.Options
	scene                              string
	ticks                              int64 // -1 if not given
	headless, json, overlay, autopilot bool
	waits                              bool // the game of -load is for a player to go on with
	pprof, inspect                     string

	screenshot, cpuProfile, memProfile, trace string
	sizes, writeSizes, load, save             string
	onlineOptions
}

func (o options) ticksOr(usual int64) int64 {
	if o.ticks < 0 {
		return usual
	}
	return o.ticks
}

// runTicks returns how many the run is to have.
func (o options) runTicks() int64 {
	switch {
	case o.headless:
		return o.ticksOr(headlessTicks)
	case o.screenshot != "":
		return o.ticksOr(screenshotTicks)
	}
	return o.ticksOr(math.MaxInt64)
}

// flags sets o to the defaults, and returns the flags that change it. A web page
// accepts those that are a switch, or take anything but a `file` or an `address`.
func (o *options) flags() *flag.FlagSet {
	*o = options{Options: games.Options{Seed: 1}, ticks: -1}
	f := flag.NewFlagSet("demo", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	number := func(name, usage string, low, high uint64, set func(uint64)) {
		f.Func(name, usage, func(text string) error {
			n, err := strconv.ParseUint(text, 10, 64)
			if err != nil || n < low || n > high {
				return fmt.Errorf("it must be a whole number from %d to %d", low, high)
			}
			set(n)
			return nil
		})
	}
	f.StringVar(&o.scene, "scene", games.Names[0], "the `name` of the game: "+strings.Join(games.Names, ", "))
	f.BoolVar(&o.headless, "headless", false, "run as fast as possible, with no window")
	number("ticks", "stop after `N` ticks, counted after -load (default 3600 headless, 600 for a screenshot)", 0, math.MaxInt64, func(n uint64) { o.ticks = int64(n) })
	number("seed", "seed the game's random numbers with `N` (default 1)", 0, math.MaxUint64, func(n uint64) { o.Seed = n })
	number("entities", "give the swarm `N` entities (default 100000), and the horde as many, up to 50000 (default 5000); at most 5000000", 1, maxEntities, func(n uint64) { o.Entities = int(n) })
	number("workers", "spread the swarm and the horde over `N` goroutines, up to 1024 (default one for each processor)", 1, games.MaxWorkers, func(n uint64) { o.Workers = int(n) })
	f.StringVar(&o.Level, "level", "", "play horde on the Tiled map in `file`")
	f.StringVar(&o.Prefabs, "prefabs", "", "play horde with the monsters in a TOML `file`, and read it again when it changes")
	f.BoolVar(&o.json, "json", false, "print the report as one JSON object")
	f.BoolVar(&o.overlay, "overlay", false, "start with the overlay open")
	f.BoolVar(&o.autopilot, "autopilot", true, "let the autopilot play until a control is used")
	f.StringVar(&o.screenshot, "screenshot", "", "run the ticks in a window, write a PNG `file` of the scene without the buttons, and exit")
	f.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to `file`")
	f.StringVar(&o.memProfile, "memprofile", "", "write a heap profile to `file` at the end")
	f.StringVar(&o.trace, "trace", "", "write an execution trace to `file`")
	f.StringVar(&o.pprof, "pprof", "", "serve net/http/pprof at `address`, such as :6060; with no host, on loopback")
	f.StringVar(&o.inspect, "inspect", "", "serve the inspector at `address`, such as :6060; with no host, on loopback, and beyond it with a password that is printed.\nA headless run with no -ticks then goes at 60 ticks a second, until Ctrl-C")
	f.StringVar(&o.sizes, "sizes", "", "read pool sizes from a TOML `file` at the start")
	f.StringVar(&o.writeSizes, "write-sizes", "", "write the advised pool sizes to a TOML `file` at the end")
	f.StringVar(&o.load, "load", "", "load the game from `file` at the start; in a window it waits for a control, unless -ticks or -autopilot is given")
	f.StringVar(&o.save, "save", "", "save the game of -scene to `file` at the end, or on going to another scene")
	f.StringVar(&o.serve, "serve", "", "run a relay for one match at `address`, such as :7000, until everybody has left; with no host, on loopback")
	number("peers", "begin the match when `N` players have come, from 2 to 4 (default 2); a seat that is left is free for a later player", 2, netplay.MaxPlayers, func(n uint64) { o.peers = int(n) })
	f.StringVar(&o.join, "join", "", "play in the match at `URL`, such as ws://127.0.0.1:7000, with its scene and seed; -headless then goes at 60 ticks a second")
	f.BoolVar(&o.spectate, "spectate", false, "only watch the match")
	number("delay", "delay input by `N` ticks, up to 15, so that rollbacks are shorter", 0, maxDelay, func(n uint64) { o.delay = int(n) })
	f.Func("lag", "hold each packet back for a `time`, such as 60ms and at most 1s, in each direction", o.setLag)
	f.Func("loss", "lose a `share` of the packets, such as 0.1 and at most 0.9, in each direction", o.setLoss)
	f.StringVar(&o.record, "record", "", "record the match to `file`; an older one is kept until the match has begun")
	f.StringVar(&o.replay, "replay", "", "play the recording in `file`, to its end or for -ticks")
	return f
}

func parseOptions(args []string) (options, error) {
	var o options
	f := o.flags()
	switch err := f.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		out := &checkedWriter{to: os.Stdout}
		f.SetOutput(out)
		f.Usage()
		return o, cmp.Or(out.err, err)
	case err != nil:
		return o, fmt.Errorf("%w; see -help", err)
	case f.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; a scene is chosen with -scene", f.Arg(0))
	case o.headless && o.screenshot != "":
		return o, errors.New("-screenshot needs a window, so it cannot go with -headless")
	}
	o.scene = strings.ToLower(o.scene)
	var given []string
	f.Visit(func(set *flag.Flag) { given = append(given, set.Name) })
	if err := o.checkOnline(given); err != nil {
		return o, err
	}
	o.waits = o.load != "" && o.ticks < 0 && o.screenshot == "" && (!o.autopilot || !slices.Contains(given, "autopilot"))
	if o.Level != "" || o.Prefabs != "" {
		if slices.Contains(given, "scene") && o.scene != "horde" {
			return o, fmt.Errorf("-level and -prefabs are for horde, so they cannot go with -scene %s", o.scene)
		}
		o.scene = "horde"
	}
	return o, games.Check(o.scene)
}
