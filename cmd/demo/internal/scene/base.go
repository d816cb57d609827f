package scene

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/input"
)

// Base is what every game starts from.
type Base struct {
	defaults
	online
	Name     string
	Guide    Guide
	World    *ecs.World
	Schedule *ecs.Schedule
	// Random keeps its state in the world.
	Random *rand.Rand
	// BestScore is where the game keeps one, if it does. The runner carries it from game to game.
	BestScore *int

	// Inputs is the resource that holds this tick's input for each player.
	Inputs *components.Inputs
	// Manual switches the autopilot off.
	Manual bool
	// Declare sets these. The runner feeds Devices, and Take is where a tick gets a player's input.
	Controls Controls
	Devices  *input.Controls
	Take     func(player int) components.Input
}

// Start makes a world, and a schedule whose first system takes the input.
func Start(name string, seed uint64, options ...ecs.WorldOption) (*Base, *ecs.World) {
	w := ecs.NewWorld(options...)
	b := &Base{Name: name, World: w, Schedule: ecs.NewSchedule(w, Step)}
	b.Inputs = ecs.Resource[components.Inputs](w)
	b.Declare(Controls{})
	b.System("input", b.takeInput)
	source := State[rand.PCG](b, "random")
	source.Seed(seed, 0)
	b.Random = rand.New(source)
	return b, w
}

// Common is how [Of] reaches the Base that a game embeds.
func (b *Base) Common() *Base { return b }

// State returns a resource, pinned to a name that saves keep.
func State[T any](b *Base, name string) *T {
	ecs.Register[T](b.World, ecs.SaveAs(name))
	return ecs.Resource[T](b.World)
}

// System adds a function to the schedule.
func (b *Base) System(name string, update ecs.SystemFunc) { b.Schedule.Add(name, update) }

// Pool returns a pool that is warmed to its Max, so that it never allocates.
func (b *Base) Pool(name string, size int, overflow pools.Overflow, prefab ...ecs.ComponentValue) *ecs.Pool {
	return Must(ecs.NewPool(b.World, name, prefab, pools.Config{Warm: size, Max: size, Overflow: overflow}))
}

// Load replaces the game with one that was saved in the same scene.
func (b *Base) Load(path string) error {
	err := b.World.LoadFile(path)
	if errors.Is(err, ecs.ErrUnknownPool) {
		return fmt.Errorf("%s is not a save of %s; choose its scene with -scene, and give the -prefabs that it had, if any", path, b.Name)
	}
	return err
}

// Between returns a random number.
func (b *Base) Between(low, high float32) float32 {
	return low + float32((high-low)*b.Random.Float32())
}

// Heading returns the velocity of an angle and a speed.
func Heading(angle, speed float32) components.Velocity {
	sin, cos := components.Sincos(angle)
	return components.Velocity(components.Vec{X: cos, Y: sin}.Scale(speed))
}

// Phase returns an angle that grows for ever as one that a float32 holds well.
func Phase(angle float64) float32 { return float32(math.Mod(angle, 2*math.Pi)) }

// Must is [Check] for a call that also returns a value.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check panics at an error that only a mistake in a game's own code can cause.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
