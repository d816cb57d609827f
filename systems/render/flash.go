package render

import (
	_ "embed"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
)

//go:embed flash.kage
var flashSource []byte

// flashShader draws the whole of a batch in which anything flashes.
var flashShader = compiled(flashSource)

// flash mixes a colour into the last quad, whose tint has the given alpha.
func (c *Canvas) flash(colour color.NRGBA, alpha uint8) {
	c.flashing = true
	light, cover := premultiplied(colour), shares[alpha]
	q, kept := c.lastQuad(), 1-shares[colour.A]
	for i := range q {
		v := &q[i]
		v.ColorR, v.ColorG, v.ColorB = v.ColorR*kept, v.ColorG*kept, v.ColorB*kept
		v.Custom0, v.Custom1, v.Custom2 = light.r*cover, light.g*cover, light.b*cover
	}
}

// endFlashes leaves the batch's vertices with no flash, so that other quads need not say so.
func (c *Canvas) endFlashes(vertices []ebiten.Vertex) {
	if c.flashing {
		c.flashing = false
		clear(vertices)
	}
}
