package render

import (
	_ "embed"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
)

//go:embed blend.kage
var blendSource []byte

var blendShader = compiled(blendSource)

// compiled returns what compiles a shader when it is first needed.
func compiled(source []byte) func() *ebiten.Shader {
	return sync.OnceValue(func() *ebiten.Shader {
		shader, err := ebiten.NewShader(source)
		if err != nil {
			panic("render: " + err.Error())
		}
		return shader
	})
}

// passes has the draws of each mode that needs no shader. The rest have none.
var passes = [components.BlendExclusion + 1][]ebiten.Blend{
	components.BlendNormal: {ebiten.BlendSourceOver},
	components.BlendAdd:    {ebiten.BlendLighter},
	components.BlendMultiply: {
		{
			BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceAlpha,
			BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		},
		ebiten.BlendDestinationOver, // for where there is nothing under it
	},
	components.BlendScreen:    {{BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceColor}},
	components.BlendExclusion: {{BlendFactorSourceRGB: ebiten.BlendFactorOneMinusDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceColor}},
}

// blender draws batches in a mode. For a mode that needs the shader, it gathers them
// in an image of their own, and mixes that in when the mode changes.
type blender struct {
	mode                  components.BlendMode
	gathered              bool
	over, under           *ebiten.Image // made when first needed, to cover every target
	corners               [4]ebiten.Vertex
	options, flashOptions ebiten.DrawTrianglesShaderOptions
}

// blend sets the mode of what is drawn next. One that is unknown is normal.
func (c *Canvas) blend(mode components.BlendMode) {
	if int(mode) >= len(passes) {
		mode = components.BlendNormal
	}
	b := &c.blender
	if mode == b.mode {
		return
	}
	if c.flush(); b.gathered {
		b.mix(c.target, c.indices[:6])
	}
	b.mode, b.gathered = mode, false
}

func (b *blender) draw(target *ebiten.Image, vertices []ebiten.Vertex, indices []uint32, source *ebiten.Image, options *ebiten.DrawTrianglesOptions, flashing bool) {
	blends := passes[b.mode]
	if blends == nil {
		if !b.gathered {
			b.start(target)
		}
		target, blends = b.over, passes[components.BlendNormal]
	}
	for _, options.Blend = range blends {
		if flashing {
			b.flashOptions.Blend, b.flashOptions.Images[0] = options.Blend, source
			target.DrawTrianglesShader32(vertices, indices, flashShader(), &b.flashOptions)
		} else {
			target.DrawTriangles32(vertices, indices, source, options)
		}
	}
}

func (b *blender) start(target *ebiten.Image) {
	b.gathered = true
	bounds := target.Bounds()
	if b.over != nil {
		if bounds.In(b.over.Bounds()) {
			b.over.Clear()
			return
		}
		bounds = bounds.Union(b.over.Bounds())
		b.over.Deallocate()
		b.under.Deallocate()
	}
	apart := &ebiten.NewImageOptions{Unmanaged: true}
	b.over, b.under = ebiten.NewImageWithOptions(bounds, apart), ebiten.NewImageWithOptions(bounds, apart)
}

var copying = ebiten.DrawTrianglesOptions{Blend: ebiten.BlendCopy}

func (b *blender) mix(target *ebiten.Image, indices []uint32) {
	r := target.Bounds()
	for i := range b.corners {
		x, y := float32(r.Min.X+i&1*r.Dx()), float32(r.Min.Y+i>>1*r.Dy())
		b.corners[i] = ebiten.Vertex{DstX: x, DstY: y, SrcX: x, SrcY: y, ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1, Custom0: float32(b.mode)}
	}
	b.under.DrawTriangles32(b.corners[:], indices, target, &copying)
	b.options.Images[0], b.options.Images[1] = b.over, b.under
	target.DrawTrianglesShader32(b.corners[:], indices, blendShader(), &b.options)
}
