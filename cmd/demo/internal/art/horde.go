package art

import (
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// inked is a shaded body with a dark rim, which keeps a crowd readable.
func (s shape) inked(colour paint, reach float64, details ...coat) []coat {
	dark := colour.times(0.5)
	dark.a = 1
	return append([]coat{s.grown(1.3).fill(night), s.shade(colour, dark, reach)}, details...)
}

func (s shape) scaled(by float64) shape {
	return func(x, y float64) float64 { return by * s(x/by, y/by) }
}

func (s shape) and(other shape) shape {
	return func(x, y float64) float64 { return min(s(x, y), other(x, y)) }
}

// walker is a figure with two feet and two eyes. body makes its shape at a height.
func walker(name string, size float64, skin, eyes paint, body func(bob float64) shape) components.Picture {
	return animated(name, int(30*size), int(36*size), 6, func(t float64) []coat {
		step, lift := math.Sincos(2 * math.Pi * t)
		bob := -1.5 * math.Abs(step)
		feet := box(3.5*step, 10-max(0, lift), 2, 2, 1).and(box(-3.5*step, 10-max(0, -lift), 2, 2, 1))
		look := disc(0.5, bob-5, 1.2).and(disc(4.5, bob-5, 1.2)).scaled(size)
		return slices.Concat(
			[]coat{box(0, 12, 8, 2.5, 2.5).scaled(size).fill(night.times(0.5))}, feet.scaled(size).inked(skin, 1),
			body(bob).scaled(size).inked(skin, 11*size, look.grown(size).fill(night), look.fill(eyes), look.glow(eyes.times(0.5), 4*size)))
	})
}

func horde() []components.Picture {
	gold, red := rgb(0xffe14a), rgb(0xff5a4a)
	horned := func(bob float64) shape {
		return box(0, bob, 8.5, 8.5, 5).and(polygon(-8, bob-4, -10, bob-14, -3, bob-8)).and(polygon(8, bob-4, 10, bob-14, 3, bob-8))
	}
	return []components.Picture{
		walker("hero", 1.5, rgb(0xe8f4ff), cyan, func(bob float64) shape {
			return polygon(-8, bob+8, -5, bob-7, -6, bob-15, 6, bob-8, 7, bob+8).grown(1)
		}),
		walker("ghoul", 0.9, rgb(0x7fc46a), gold, func(bob float64) shape {
			return disc(1.5, bob-4.5, 6).and(box(0, bob+3, 5, 5, 2)).and(box(6, bob+3, 5, 1.3, 1))
		}),
		walker("brute", 1.3, rgb(0xe0654a), gold, horned),
		walker("warden", 2.8, rgb(0xc05aff), white, horned),
		animated("bat", 32, 26, 6, func(t float64) []coat {
			tip := 7 * math.Sin(2*math.Pi*t)
			return polygon(-13, tip-2, -3, -3, -3, -7, 0, -4, 3, -7, 3, -3, 13, tip-2, 6, 3, 0, 5, -6, 3).inked(rgb(0x9a7ae8), 8,
				disc(-1.5, -1, 1).and(disc(2, -1, 1)).fill(red))
		}),
		still("missile", 34, 20, append([]coat{disc(-8, 0, 2).glow(amber, 8)}, hull(9, 0, 4, 3, -4, 3, -8, 5, -7, 0).inked(white, 6)...)...),
		still("shard", 22, 24, polygon(0, -6, 4, 0, 0, 6, -4, 0).glow(cyan.times(0.6), 6), polygon(0, -6, 4, 0, 0, 6, -4, 0).shade(white, cyan, 4)),
		still("heart", 36, 36, append([]coat{disc(0, 0, 6).glow(red, 12)},
			disc(-3.5, -3, 4.5).and(disc(3.5, -3, 4.5)).and(polygon(-7.4, 0, 7.4, 0, 0, 8)).inked(rgb(0xff6a8a), 14)...)...),
		animated("portal", 96, 96, 8, func(t float64) []coat {
			rim, ripple := disc(0, 0, 28).outline(3), disc(0, 0, 28*(1-t)).outline(1)
			return []coat{disc(0, 0, 28).fill(night), rim.glow(gold, 18), rim.fill(white), ripple.glow(gold, 8)}
		}),
		animated("blast", 128, 128, 10, func(t float64) []coat {
			ring := disc(0, 0, 14+42*math.Sqrt(t))
			return []coat{ring.glow(white.times(0.4*(1-t)*(1-t)), 6), ring.outline(1).glow(white.times(1-t), 7)}
		}),
		animated("brazier", 160, 160, 6, func(t float64) []coat {
			sway, rise := math.Sincos(2 * math.Pi * t)
			flame := polygon(-5, -2, 3*sway, -18-2*rise, 5, -2).grown(2)
			return slices.Concat([]coat{disc(0, 0, 0).glow(amber.times(0.55+0.04*sway), 80), flame.shade(red, gold, 14), flame.grown(-4).fill(white)},
				polygon(-10, 0, 10, 0, 3, 7, 6, 15, -6, 15, -3, 7).inked(rgb(0x8a8298), 14))
		}),
		still("gloom", 192, 120, func(x, y float64, _ paint) paint {
			return night.times(0.75 * math.Pow(unit(math.Hypot(x/96, y/60)/1.4), 2.5))
		}),
	}
}
