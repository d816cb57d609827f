package neon

import (
	"image/color"
	"sync"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/render"
)

// A Typeface is outlined, to stand out among bullets. It is made when first used.
type Typeface func() *render.Font

// Note is the smallest typeface. A phone shows the screen at three eighths of its
// size, where this is still 12 pixels high.
var Note = NewTypeface(32)

var scoreFace, titleFace = NewTypeface(42), NewTypeface(80)

// NewTypeface takes a height in pixels.
func NewTypeface(size float64) Typeface {
	return sync.OnceValue(func() *render.Font { return scene.Must(render.NewFont(gobold.TTF, size, 3)) })
}

// Pen begins a line of text.
func (f Typeface) Pen(c *render.Canvas, x, y float32, colour color.NRGBA) render.Pen {
	return c.Pen(x, y, 1, colour).Font(f(), color.NRGBA{R: 5, G: 6, B: 16, A: colour.A})
}

// PaintCentred paints a line across the middle of the screen.
func (f Typeface) PaintCentred(c *render.Canvas, y float32, colour color.NRGBA, text string) {
	width, _ := f().Measure(text)
	f.Pen(c, float32(int(scene.Width-width)/2), y, colour).Text(text)
}

// PaintScore begins the two lines at the top left, and returns a pen for each.
func PaintScore(c *render.Canvas) (score, notes render.Pen) {
	return scoreFace.Pen(c, 16, 6, White), Note.Pen(c, 16, 54, RGB(0xb4bce0))
}

// PaintEnding tells the player when the game is over.
func PaintEnding(c *render.Canvas, e scene.Ending) {
	if e.Over {
		c.Rect(0, scene.Height/2-90, scene.Width, 180, color.NRGBA{R: 5, G: 6, B: 16, A: 235})
		titleFace.PaintCentred(c, scene.Height/2-76, White, "GAME OVER")
		Note.PaintCentred(c, scene.Height/2+28, Gold, "Tap, click or press Space to play again")
	}
}
