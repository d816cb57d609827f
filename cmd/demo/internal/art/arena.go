package art

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// arena's pictures are white, to be tinted.
func arena() []components.Picture {
	return []components.Picture{
		still("fighter", 72, 64, slices.Concat(
			hull(10, 0, 15, 11, 6, 18, -13, 16, -18, 7, -13, 0).neon(white), box(13, 0, 11, 3, 1).neon(white),
			disc(-1, 0, 7).neon(white, disc(-1, 0, 2.5).glow(white, 7)))...),
		still("slug", 32, 32, disc(0, 0, 4).glow(white, 12), disc(0, 0, 4).fill(white)),
		still("barrel", 56, 56, disc(0, 0, 16).neon(white, star(6, 9, 9).outline(1.5).fill(white))...),
	}
}
