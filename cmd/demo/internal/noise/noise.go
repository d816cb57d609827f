// Package noise makes the scenes' sounds by code.
package noise

import (
	"math"
	"math/rand/v2"

	"github.com/respawn-ecs/respawn/systems/sound"
)

// Effect is a sound's index in [Clips].
type Effect int

// The effects.
const (
	Bolt Effect = iota
	Kill
	Blast
	Laser
	Frost
	Dash
	Hurt
	Pickup
	Rank
	Warden
	Jump
	Flag
)

const rate = 48_000

// A recipe is a tone that slides between two pitches as it fades, mixed with hiss.
type recipe struct {
	seconds, volume float64
	from, to        float64 // Hz
	steps           float64 // if not 0, the pitch moves in this many notes
	hiss            float64 // its share of the mix
}

var recipes = [...]recipe{
	Bolt:   {0.07, 0.07, 1100, 380, 0, 0.1},
	Kill:   {0.09, 0.12, 260, 90, 0, 0.5},
	Blast:  {0.45, 0.4, 120, 35, 0, 0.75},
	Laser:  {1.15, 0.14, 180, 520, 0, 0.1},
	Frost:  {0.5, 0.16, 2400, 900, 7, 0.3},
	Dash:   {0.2, 0.25, 300, 1400, 0, 0.9},
	Hurt:   {0.22, 0.4, 220, 70, 0, 0.25},
	Pickup: {0.09, 0.1, 1320, 1980, 2, 0},
	Rank:   {0.6, 0.28, 440, 1760, 5, 0},
	Warden: {1.6, 0.5, 110, 55, 3, 0.2},
	Jump:   {0.16, 0.2, 260, 780, 0, 0},
	Flag:   {0.4, 0.25, 523, 1046, 3, 0},
}

// Clips returns every effect.
func Clips() (clips []*sound.Clip, err error) {
	clips = make([]*sound.Clip, len(recipes))
	for i, r := range recipes {
		if clips[i], err = sound.NewClip(rate, 1, r.samples()); err != nil {
			return nil, err
		}
	}
	return clips, nil
}

func (r recipe) samples() []float32 {
	samples, random := make([]float32, int(r.seconds*rate)), rand.New(rand.NewPCG(1, 1))
	var angle, hiss float64
	for i := range samples {
		t := float64(i) / float64(len(samples))
		slide := t
		if r.steps > 0 {
			slide = math.Floor(t*r.steps) / (r.steps - 1)
		}
		turn := 2 * math.Pi * r.from * math.Pow(r.to/r.from, slide) / rate
		angle += turn
		hiss += (random.Float64()*2 - 1 - hiss) * min(1, 4*turn) // filtered, so that it follows the pitch
		tone := 0.8*math.Sin(angle) + 0.2*math.Sin(3*angle)
		attack := min(1, float64(i)/100) // against a click
		samples[i] = float32(r.volume * attack * (1 - t) * (1 - t) * (tone*(1-r.hiss) + 3*hiss*r.hiss))
	}
	return samples
}
