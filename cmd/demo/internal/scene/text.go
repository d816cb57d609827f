package scene

import (
	"image/color"
	"sync"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/respawn-ecs/respawn/systems/render"
)

// A typeface is outlined, to stand out among bullets. It is made when first used.
type typeface func() *render.Font

// A phone shows the screen at three eighths of its size, where the least of
// these is still 12 pixels high.
var noteFace, scoreFace, titleFace = newTypeface(32), newTypeface(42), newTypeface(80)

func newTypeface(size float64) typeface {
	return sync.OnceValue(func() *render.Font { return must(render.NewFont(gobold.TTF, size, 3)) })
}

func (f typeface) pen(c *render.Canvas, x, y float32, colour color.NRGBA) render.Pen {
	return c.Pen(x, y, 1, colour).Font(f(), color.NRGBA{R: 5, G: 6, B: 16, A: colour.A})
}

func (f typeface) paintCentred(c *render.Canvas, y float32, colour color.NRGBA, text string) {
	width, _ := f().Measure(text)
	f.pen(c, float32(int(Width-width)/2), y, colour).Text(text)
}

// paintScore begins the two lines at the top left, and returns a pen for each.
func paintScore(c *render.Canvas) (score, notes render.Pen) {
	return scoreFace.pen(c, 16, 6, white), noteFace.pen(c, 16, 54, rgb(0xb4bce0))
}
