package render

import (
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// tileSet is what has been worked out from a layer's Tiles. It lasts while they stay the same.
type tileSet struct {
	atlas    *Atlas
	tiles    []components.Tile
	frames   []*frame // nil for a tile that cannot be drawn
	trims    []*trim  // nil for a tile that is whole
	shown    []int    // the tile that stands for each one now
	animated []int
	// How far any picture reaches from the bottom left corner of its cell.
	minX, minY, maxX, maxY float64
	// How much further one can reach when it is turned.
	swing float64
	// ragged is set if any has an offset that is not whole.
	ragged bool
}

func (s *tileSet) read(atlas *Atlas, tiles []components.Tile) {
	if s.atlas == atlas && slices.Equal(s.tiles, tiles) {
		return
	}
	*s = tileSet{atlas: atlas, tiles: append(s.tiles[:0], tiles...), frames: s.frames[:0], trims: s.trims[:0], shown: s.shown[:0], animated: s.animated[:0]}
	for i, tile := range tiles {
		var f *frame
		var cut *trim
		if finite(tile.OffsetX, tile.OffsetY) {
			strip := atlas.strip(tile.Image)
			n := strip.pick(tile.Frame)
			whole := &atlas.trims[n]
			if f = &atlas.frames[n]; strip.shifted {
				cut = whole
			}
			x, y, side := float64(tile.OffsetX), float64(tile.OffsetY), float64(max(whole.width, whole.height)) // a flip may swap them
			s.minX, s.minY, s.maxX, s.maxY = min(s.minX, x), min(s.minY, y-side), max(s.maxX, x+side), max(s.maxY, y)
			s.swing = max(s.swing, side/2)
			s.ragged = s.ragged || x != math.Floor(x) || y != math.Floor(y)
		}
		s.frames, s.trims, s.shown = append(s.frames, f), append(s.trims, cut), append(s.shown, i)
		if tile.Count > 0 && i+1 < len(tiles) {
			s.animated = append(s.animated, i)
		}
	}
}

// animate sets shown for the seconds that the world and the layer have played.
// An animation that rests, on a tile that takes no time, goes by the layer's.
func (s *tileSet) animate(world, layer float64) {
	for _, i := range s.animated {
		steps, length := s.tiles[i+1:min(i+1+int(s.tiles[i].Count), len(s.tiles))], 0.0
		for j := range steps {
			length += microseconds(steps[j].Seconds)
		}
		time := world
		if math.IsInf(length, 1) {
			time = layer
		}
		// The slack is for a step such as a sixtieth of a second, which a Duration rounds down.
		left := math.Mod(math.Round(time*(1e6+0.1)), length)
		s.shown[i] = i + 1
		for j := range steps {
			if left -= microseconds(steps[j].Seconds); left < 0 {
				s.shown[i] += j
				break
			}
		}
	}
}

// microseconds returns a whole number, so that sums are exact, or infinity for a rest.
func microseconds(seconds float32) float64 {
	if !(seconds > 0) {
		return math.Inf(1)
	}
	return math.Round(float64(seconds) * 1e6)
}
