package tiled

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

const (
	maxFrames = 1<<16 - 1
	// evenFrames is how long a strip may grow by repeating frames.
	evenFrames = 64
)

// played returns the frames of a sprite, and what steps through them. It rests on one that takes no time.
func played(frames []frame) ([]*tile, components.Animation) {
	rest := slices.IndexFunc(frames, func(f frame) bool { return f.milliseconds == 0 })
	if rest < 0 {
		tiles, rate := evenly(frames)
		return tiles, components.Animation{Count: uint16(len(tiles)), Rate: rate}
	}
	tiles, rate := evenly(frames[:rest])
	return append(tiles, frames[rest].tile), components.Animation{Count: uint16(len(tiles) + 1), Rate: rate, Once: true}
}

// evenly turns an animation into frames of one length, as a sprite needs, by
// repeating the longer ones. It returns how many pass in a second.
func evenly(frames []frame) (tiles []*tile, rate float32) {
	var total, step int64
	for _, f := range frames {
		total += int64(f.milliseconds)
		for rest := int64(f.milliseconds); rest != 0; {
			step, rest = rest, step%rest
		}
	}
	if total == 0 {
		return nil, 0
	}
	count := min(total/step, int64(max(evenFrames, len(frames))))
	var passed int64
	for i := range count {
		for (passed+int64(frames[0].milliseconds))*count <= i*total {
			passed, frames = passed+int64(frames[0].milliseconds), frames[1:]
		}
		tiles = append(tiles, frames[0].tile)
	}
	return tiles, float32(1000*count) / float32(total)
}
