// Package games lists the runner's games, each of which is a package in this folder.
// They use the public API only, and keep all of their state in the world, so that
// it can be rolled back and saved. Each type in a save is pinned by ecs.SaveAs.
//
// A game plays the same on every platform. So, except in painting, a product that
// is added to is converted, as in float32(a*b) + c, which forbids a fused
// multiply-add, and sines come from package components.
package games

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/arena"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/horde"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/match3"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/platformer"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/runner"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/shooter"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/games/swarm"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
)

// Names lists the games.
var Names = []string{"shooter", "match3", "runner", "swarm", "horde", "platformer", "arena"}

// Online is the game that can be played online and recorded.
const Online = "arena"

// Options are the choices at a game's start.
type Options struct {
	Seed     uint64
	Entities int // for swarm and horde; 0 is the game's usual number
	Workers  int // for the same two; 0 is one for each processor. No result depends on it
	horde.Files
}

// MaxWorkers is the most that a world takes.
const MaxWorkers = 1024

// Check returns an error unless name is a game's.
func Check(name string) error {
	if !slices.Contains(Names, name) {
		return fmt.Errorf("unknown scene %q; the scenes are %s", name, strings.Join(Names, ", "))
	}
	return nil
}

// Open starts the game of a name.
func Open(name string, o Options) (*scene.Scene, error) {
	workers := ecs.WithWorkers(cmp.Or(o.Workers, min(runtime.GOMAXPROCS(0), MaxWorkers)))
	switch name {
	case "shooter":
		return scene.Of(shooter.New(o.Seed)), nil
	case "match3":
		return scene.Of(match3.New(o.Seed)), nil
	case "runner":
		return scene.Of(runner.New(o.Seed)), nil
	case "swarm":
		return scene.Of(swarm.New(o.Seed, o.Entities, workers)), nil
	case "platformer":
		return scene.Of(platformer.New(o.Seed)), nil
	case "arena":
		return scene.Of(arena.New(o.Seed)), nil
	case "horde":
		g, err := horde.New(o.Seed, o.Entities, o.Files, workers)
		if err != nil {
			return nil, err
		}
		return scene.Of(g), nil
	}
	return nil, Check(name)
}
