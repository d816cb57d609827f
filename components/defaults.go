package components

import (
	"cmp"
	"image/color"
)

// FillDefaults replaces each zero that stands for a default, and sets Filled, unless
// that is set. A world calls it on the values that it is given.
func (s *Sprite) FillDefaults() {
	if !s.Filled {
		s.Scale, s.ScaleX, s.ScaleY = orOne(s.Scale), orOne(s.ScaleX), orOne(s.ScaleY)
		s.Tint, s.Filled = orWhite(s.Tint), true
	}
}

// FillDefaults is like [Sprite.FillDefaults].
func (l *TileLayer) FillDefaults() {
	if !l.Filled {
		l.Tint, l.Filled = orWhite(l.Tint), true
	}
}

// FillDefaults is like [Sprite.FillDefaults].
func (e *Emitter) FillDefaults() {
	if !e.Filled {
		e.Count, e.Filled = cmp.Or(e.Count, 1), true
	}
}

func orOne(scale float32) float32 {
	if scale == 0 {
		return 1
	}
	return scale
}

func orWhite(tint color.NRGBA) color.NRGBA {
	if tint == (color.NRGBA{}) {
		return color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	}
	return tint
}
