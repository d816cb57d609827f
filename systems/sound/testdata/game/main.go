// Command game plays a clip in a window, and prints how that ended. With the
// argument "context" it first makes an audio.Context of its own.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/sound"
)

var _ render.Budgeted = (*sound.Mixer)(nil)

type game struct {
	mixer    *sound.Mixer
	clip     *sound.Clip
	deadline time.Time
}

// Update plays the clip four times on the one voice, which must come free each time.
func (g *game) Update() error {
	g.mixer.Play(g.clip, 1, 0)
	switch {
	case g.mixer.Stats().Hits > 3:
		return ebiten.Termination
	case time.Now().After(g.deadline):
		return errors.New("a voice never ended")
	}
	return nil
}

func (*game) Draw(*ebiten.Image)         {}
func (*game) Layout(int, int) (int, int) { return 64, 64 }

func main() {
	if slices.Contains(os.Args, "context") {
		audio.NewContext(44100)
	}
	clip, err := sound.NewClip(8000, 1, slices.Repeat([]float32{0.25}, 2400))
	if err != nil {
		log.Fatal(err)
	}
	mixer, err := sound.NewMixer(pools.Config{Warm: 1, Max: 1})
	if err != nil {
		log.Fatal(err)
	}
	mixer.Start()
	mixer.Close()
	mixer.Start()
	defer mixer.Close()
	err = ebiten.RunGame(&game{mixer: mixer, clip: clip, deadline: time.Now().Add(30 * time.Second)})
	fmt.Printf("game: %v\nmixer: %v\n", err, mixer.Err())
}
