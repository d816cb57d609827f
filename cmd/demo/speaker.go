package main

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/sound"
)

const voices = 24

// speaker plays the scenes' effects. With no audio device it is silent.
type speaker struct {
	*sound.Mixer
	clips []*sound.Clip
}

func newSpeaker() (*speaker, error) {
	clips, err := noise.Clips()
	if err != nil {
		return nil, err
	}
	mixer, err := sound.NewMixer(pools.Config{Warm: voices, Max: voices, Overflow: pools.EvictOldest})
	return &speaker{mixer, clips}, err
}

func (s *speaker) play(effect noise.Effect, volume, pan float32) {
	s.Play(s.clips[effect], volume, pan)
}
