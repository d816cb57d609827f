// Package scene holds the runner's games. Each is written against the public
// API only, and keeps all of its state in its world, so that it can be rolled
// back and saved.
//
// A game plays the same on every platform. So, except in painting, a product that
// is added to is converted, as in float32(a*b) + c, which forbids a fused
// multiply-add, and sines come from package components.
package scene

import (
	"errors"
	"fmt"
	"image/color"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
	"github.com/respawn-ecs/respawn/systems/render"
)

// The screen in pixels, and the tick.
const (
	Width  = 960
	Height = 600
	Step   = time.Second / 60
)

// Names lists the scenes.
var Names = []string{"shooter", "match3", "runner", "swarm", "horde"}

var builders = []func(Options) (*Scene, error){
	func(o Options) (*Scene, error) { return newShooter(o).Scene, nil },
	func(o Options) (*Scene, error) { return newMatch3(o).Scene, nil },
	func(o Options) (*Scene, error) { return newRunner(o).Scene, nil },
	func(o Options) (*Scene, error) { return newSwarm(o).Scene, nil },
	func(o Options) (*Scene, error) {
		g, err := newHorde(o)
		if err != nil {
			return nil, err
		}
		return guideHorde(g), nil
	},
}

// Options are the choices at a scene's start.
type Options struct {
	Seed     uint64
	Entities int    // for swarm and horde; 0 is the scene's usual number
	Level    string // a Tiled map for horde, in place of its own
	Prefabs  string // a file of monsters for horde, read over its own
}

// Scene is one game, ready to tick.
type Scene struct {
	Name string
	// Help names its keys.
	Help     string
	Guide    Guide
	World    *ecs.World
	Schedule *ecs.Schedule
	// Objects are its pools of things that are not entities.
	Objects     map[string]sizes.Pool
	Input       Input
	Under, Over func(*render.Canvas)
	// Art is its pictures, by name, beside those of package art.
	Art map[string]render.Art
	// Show, if there is one, sets up the game that is to draw it. It may set Over.
	Show func(*render.Game)
	// A Noisy scene calls Play for each sound, unless that is nil. Sounds
	// are no part of the world, so leave it nil for ticks that are replayed.
	Noisy bool
	Play  func(effect noise.Effect, volume, pan float32)
	// Reload, if there is one, takes in the changes to a watched file. Call it between ticks.
	Reload func() (reloaded bool, err error)
	// Points returns the player's score.
	Points func() int

	watcher *prefabs.Watcher // nil unless it has a Reload
	input   Input            // this tick's
	random  *rand.Rand
	// steered, if the scene has one, returns the place on the screen of what
	// the pointer steers, or false while it steers nothing.
	steered  func() (vec, bool)
	floating *popups // nil if it has none
}

// Check returns an error unless name is a scene's.
func Check(name string) error {
	if !slices.Contains(Names, name) {
		return fmt.Errorf("unknown scene %q; the scenes are %s", name, strings.Join(Names, ", "))
	}
	return nil
}

// New is [Open] for options that name no file.
func New(name string, o Options) *Scene { return must(Open(name, o)) }

// Open builds the scene of a name that [Check] accepts. Only the files can fail.
func Open(name string, o Options) (*Scene, error) {
	return builders[slices.Index(Names, name)](o)
}

// Pools returns the entity pools and the object pools, by name.
func (s *Scene) Pools() map[string]sizes.Pool {
	all := maps.Clone(s.Objects)
	for p := range s.World.Pools() {
		all[p.Name()] = p
	}
	return all
}

// Load replaces the game with one that was saved in the same scene.
func (s *Scene) Load(path string) error {
	err := s.World.LoadFile(path)
	if errors.Is(err, ecs.ErrUnknownPool) {
		return fmt.Errorf("%s is not a save of %s; choose its scene with -scene, and give the -prefabs that it had, if any", path, s.Name)
	}
	return err
}

// Close stops the scene's goroutines.
func (s *Scene) Close() {
	if s.World.Close(); s.watcher != nil {
		_ = s.watcher.Close() // it has only been reading
	}
}

// Jumped must follow a rewind or a load. It drops what the scene shows from
// outside its world, which belongs to the time that was left.
func (s *Scene) Jumped() {
	if s.floating != nil {
		s.floating.clear()
	}
}

func start(name string, o Options, options ...ecs.WorldOption) (*Scene, *ecs.World) {
	w := ecs.NewWorld(options...)
	s := &Scene{Name: name, World: w, Schedule: ecs.NewSchedule(w, Step), Objects: map[string]sizes.Pool{}, Art: map[string]render.Art{}}
	s.system("input", s.readInput)
	source := state[rand.PCG](s, "random")
	source.Seed(o.Seed, 0)
	s.random = rand.New(source)
	return s, w
}

// state returns a resource, pinned to a name that saves keep.
func state[T any](s *Scene, name string) *T {
	ecs.Register[T](s.World, ecs.SaveAs(name))
	return ecs.Resource[T](s.World)
}

func (s *Scene) system(name string, update ecs.SystemFunc) { s.Schedule.Add(name, update) }

// pool returns a pool that is warmed to its Max, so that it never allocates.
func (s *Scene) pool(name string, size int, overflow pools.Overflow, prefab ...ecs.ComponentValue) *ecs.Pool {
	return must(ecs.NewPool(s.World, name, prefab, pools.Config{Warm: size, Max: size, Overflow: overflow}))
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// check is for errors that only a mistake in a scene's own code can cause.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (s *Scene) between(low, high float32) float32 {
	return low + float32((high-low)*s.random.Float32())
}

// phase returns an angle that grows for ever as one that a float32 holds well.
func phase(angle float64) float32 { return float32(math.Mod(angle, 2*math.Pi)) }

type (
	vec      = components.Vec
	position = components.Position
	velocity = components.Velocity
	rotation = components.Rotation
	sprite   = components.Sprite
	collider = components.Collider
	bounded  = components.Bounded
	lifetime = components.Lifetime
	emitter  = components.Emitter
)

var (
	screen = components.Rect{MaxX: Width, MaxY: Height}
	image  = components.ImageNamed
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}
