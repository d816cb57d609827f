package tiled

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// blendModes is in the order of [components.BlendMode].
var blendModes = []string{
	"normal", "add", "multiply", "screen", "overlay", "darken", "lighten",
	"color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion",
}

// effects returns a layer's Parallax and Blend, if it needs them. Its objects inherit those.
// As in Tiled, a group has no blend mode.
func (r *reader) effects(e *element, s style) (values ecs.Prefab) {
	p := components.Parallax{FollowX: 1 - s.parallax.X, FollowY: 1 - s.parallax.Y}
	if e.name == "imagelayer" {
		p.RepeatX, p.RepeatY = r.repeats(e)
	}
	if !(max(s.parallax.X, -s.parallax.X, s.parallax.Y, -s.parallax.Y) <= maxNumber) {
		r.failf(e, "with those of its groups, the parallax factor is %v; keep it within ±%d", s.parallax, maxNumber)
	}
	if p != (components.Parallax{}) {
		p.OriginX, p.OriginY = s.parallaxOrigin.X, s.parallaxOrigin.Y
		values = append(values, ecs.Value(p))
	}
	if mode := slices.Index(blendModes, r.choice(e, "mode", blendModes...)); mode > 0 {
		values = append(values, ecs.Value(components.Blend{Mode: components.BlendMode(mode)}))
	}
	return values
}

func (r *reader) repeats(e *element) (across, down bool) {
	return r.flag(e, "repeatx", false), r.flag(e, "repeaty", false)
}
