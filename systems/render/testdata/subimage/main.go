// Command subimage draws the same things on a whole image and on parts of a
// larger one, and fails unless the pixels agree. It needs a display.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const width, height = 420, 200

type check struct {
	painters map[string]func(*ebiten.Image)
}

func main() {
	w := ecs.NewWorld()
	for _, at := range []components.Position{{X: 1, Y: 1}, {X: 60, Y: 90}, {X: width - 1, Y: height - 1}} {
		w.Spawn(ecs.Value(at), ecs.Value(components.Sprite{Scale: 2}))
	}
	schedule, red := ecs.NewSchedule(w, time.Second/60), color.NRGBA{R: 255, A: 255}
	shapes := func(c *render.Canvas) {
		right, bottom := c.Size()
		c.Rect(right-30, -5, 60, 20, red)
		c.Line(10, bottom-20, 10, bottom+20, 4, red)
		c.Sprite(40, 40, 0, components.Sprite{})
		c.Pen(5, 120, 2, red).Text("score ").Int(42)
	}
	sprites, canvas, game := render.NewSprites(w), render.NewCanvas(nil), render.NewGame(w, schedule, nil, width, height)
	game.Over = shapes
	err := ebiten.RunGame(check{map[string]func(*ebiten.Image){
		"canvas":  func(target *ebiten.Image) { canvas.Draw(target, shapes) },
		"sprites": func(target *ebiten.Image) { canvas.Draw(target, func(c *render.Canvas) { sprites.Draw(c, 1) }) },
		"game":    game.Draw,
		"overlay": func(target *ebiten.Image) {
			overlay := render.NewOverlay(check{}, w, schedule) // a new one has no frame times to differ in
			overlay.Visible = true
			overlay.Draw(target)
			// The count of the collector's cycles may change from one drawing to the next.
			target.SubImage(image.Rect(200, 55, width, 75).Add(target.Bounds().Min)).(*ebiten.Image).Clear()
		},
	}})
	if err != nil {
		log.Fatal(err)
	}
}

func (check) Layout(_, _ int) (int, int) { return width, height }
func (check) Draw(*ebiten.Image)         {}

func (c check) Update() error {
	for name, paint := range c.painters {
		want := ebiten.NewImage(width, height)
		paint(want)
		for _, origin := range []image.Point{{}, {width, 0}, {33, 71}, {-20, -9}} {
			screen := ebiten.NewImageWithOptions(image.Rect(-40, -40, 2*width, 2*height), nil)
			paint(screen.SubImage(want.Bounds().Add(origin)).(*ebiten.Image))
			if err := compare(screen, want, origin); err != nil {
				return fmt.Errorf("%s at %v: %w", name, origin, err)
			}
		}
	}
	return ebiten.Termination
}

// compare checks that screen has want at origin, and nothing anywhere else.
func compare(screen, want *ebiten.Image, origin image.Point) error {
	got, expected := image.NewRGBA(screen.Bounds()), image.NewRGBA(want.Bounds().Add(origin))
	screen.ReadPixels(got.Pix)
	want.ReadPixels(expected.Pix)
	painted := 0
	for y := got.Rect.Min.Y; y < got.Rect.Max.Y; y++ {
		for x := got.Rect.Min.X; x < got.Rect.Max.X; x++ {
			if pixel := got.RGBAAt(x, y); pixel != expected.RGBAAt(x, y) {
				return fmt.Errorf("pixel %d, %d is %v, not %v", x, y, pixel, expected.RGBAAt(x, y))
			} else if pixel.A != 0 {
				painted++
			}
		}
	}
	if painted < 400 {
		return fmt.Errorf("only %d pixels were painted", painted)
	}
	return nil
}
