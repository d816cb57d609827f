// Package art draws the scenes' pictures by code. Things that turn face right.
package art

import (
	"math"
	"slices"
	"sync"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	white  = rgb(0xffffff)
	cyan   = rgb(0x38d8ff)
	pink   = rgb(0xff3d8e)
	amber  = rgb(0xffae2e)
	violet = rgb(0xa066ff)
	green  = rgb(0x45ec8e)
	night  = rgb(0x0b0d20)
)

var pictures = sync.OnceValue(func() []components.Picture {
	return slices.Concat(effects(), ships(), gems(), course(), horde(), arena())
})

// Atlas returns every picture, and a scene's own as well.
func Atlas(own []components.Picture) (*render.Atlas, error) {
	return render.NewAtlas(slices.Concat(pictures(), own)...)
}

// Names lists the pictures that every scene has.
func Names() (names []string) {
	for _, picture := range pictures() {
		names = append(names, picture.Name)
	}
	return names
}

func effects() []components.Picture {
	bullet := func(name string, width, height int, core shape, colour paint) components.Picture {
		return still(name, width, height, core.glow(colour.times(0.8), 7), core.fill(colour), core.grown(-1.6).fill(white))
	}
	return []components.Picture{
		bullet("shot", 34, 18, box(0, 0, 10, 2.2, 2.2), cyan),
		bullet("orb", 22, 22, disc(0, 0, 4), pink),
		bullet("needle", 28, 20, hull(8, 0, -2, 3.2, -7, 0), amber),
		bullet("plasma", 22, 22, star(4, 4.8, 4.8), violet),
		animated("spark", 20, 20, 8, func(t float64) []coat { return []coat{disc(0, 0, 1.8*(1-t)).glow(white.times(1-t*0.9), 8-4*t)} }),
		still("mote", 4, 4, disc(0, 0, 0.6).glow(white, 3)),
		still("haze", 400, 400, disc(0, 0, 0).glow(white, 200)),
	}
}

func ships() []components.Picture {
	eye := func(x, radius float64, colour paint) coat { return disc(x, 0, radius).glow(colour, 4+radius) }
	return []components.Picture{
		animated("ship", 84, 64, 4, func(t float64) []coat {
			flame := hull(-12, 4, -30-5*math.Sin(2*math.Pi*t), 0)
			return append([]coat{flame.glow(amber, 7), flame.grown(-1.5).fill(white)},
				hull(26, 0, 6, 6, -2, 9, -10, 21, -17, 21, -12, 7, -15, 0).neon(cyan, hull(14, 0, 2, 3, -3, 0).glow(white, 3))...)
		}),
		still("dart", 64, 60, hull(20, 0, -2, 8, -16, 19, -10, 0).neon(amber, eye(2, 2, white))...),
		still("spinner", 68, 68, star(12, 23, 15).neon(pink, disc(0, 0, 8).outline(1.5).fill(pink), eye(0, 3, white))...),
		still("manta", 72, 80, hull(14, 0, 10, 9, 22, 16, 0, 29, -14, 14, -22, 0).neon(green, eye(0, 4, green), eye(0, 1, white))...),
		still("boss", 210, 270, hull(70, 0, 52, 26, 26, 36, 34, 62, 88, 92, 30, 120, -30, 104, -52, 56, -90, 30, -72, 0).neon(violet,
			hull(44, 0, 10, 30, 10, 70, 44, 94, 24, 104, -18, 92, -36, 44, -58, 0).outline(1.2).fill(violet.times(0.7)),
			disc(0, 0, 24).fill(night), disc(0, 0, 24).outline(2).fill(violet), eye(0, 13, pink), eye(0, 6, white))...),
		still("turret", 64, 48, slices.Concat(box(12, 0, 10, 3.5, 1).neon(amber), disc(0, 0, 11).neon(amber, eye(0, 2, white)))...),
	}
}

func gems() []components.Picture {
	cuts := []shape{star(4, 26, 26), disc(0, 0, 22), star(6, 25, 25), box(0, 0, 20, 20, 5), star(10, 26, 15).grown(1), polygon(0, -21, 23, 18, -23, 18).grown(2)}
	colours := []paint{cyan, pink, green, violet, rgb(0xffe14a), rgb(0xff7a33)}
	return []components.Picture{animated("gem", 64, 64, len(cuts), func(t float64) []coat {
		kind := int(t*float64(len(cuts)) + 0.5)
		cut, lit := cuts[kind], colours[kind]
		dark := lit.times(0.45)
		dark.a = 1
		return []coat{
			cut.glow(lit.times(0.35), 7), cut.shade(lit, dark, 22), cut.grown(-7).shade(dark.times(0.4).plus(lit.times(0.6)), lit, 14),
			cut.grown(-7).outline(1).fill(white.times(0.45)), disc(-6, -7, 1).glow(white.times(0.8), 9),
		}
	})}
}

func course() []components.Picture {
	gold := rgb(0xffd23e)
	return []components.Picture{
		animated("runner", 64, 72, 8, func(t float64) []coat {
			sin, cos := math.Sincos(2 * math.Pi * t)
			foot := func(side float64) []coat { return box(11*sin*side, 21-4*max(0, cos*side), 6, 3, 3).neon(cyan) }
			return slices.Concat(foot(-1), box(0, -5+sin*sin*2, 15, 18, 8).neon(cyan, box(6, -11+sin*sin*2, 7, 2.5, 2).glow(white, 4)), foot(1))
		}),
		animated("coin", 40, 40, 8, func(t float64) []coat {
			width := 2 + 9*math.Abs(math.Cos(math.Pi*t))
			face := box(0, 0, width, 11, width)
			return []coat{face.glow(gold.times(0.5), 8), face.shade(gold, rgb(0xe08a14), 10), face.grown(-3.5).outline(1.2).fill(white.times(0.6))}
		}),
		still("crate", 68, 68, box(0, 0, 23, 23, 3).neon(pink, star(4, 15, 15).outline(1.5).fill(pink))...),
		still("peak", 480, 240, polygon(-239, 120, -60, -60, -12, -28, 48, -116, 239, 120).shade(white, rgb(0x707090), 120)),
	}
}
