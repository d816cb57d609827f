// Command topdown checks the pixels of tiles, additive sprites and outlined text.
// It needs a display. Given a file name, it saves the last picture there.
package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const width, height = 480, 240

type check struct{}

func (check) Layout(_, _ int) (int, int) { return width, height }
func (check) Draw(*ebiten.Image)         {}

func (check) Update() error {
	if err := errors.Join(flips(), seams(), light(), text()); err != nil {
		return err
	}
	return ebiten.Termination
}

func main() {
	if err := ebiten.RunGame(check{}); err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// shade gives each pixel of the picture, which is 4 by 6, a colour of its own.
func shade(x, y int) color.RGBA {
	return color.RGBA{R: uint8(40 + 60*x), G: uint8(30 + 40*y), B: 90, A: 255}
}

var tiles = []components.Tile{{Image: components.ImageNamed("shades")}}

func shoot(setUp func(*ecs.World, *render.Game)) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 4, 6))
	for i := range 24 {
		picture.SetRGBA(i%4, i/4, shade(i%4, i/4))
	}
	w := ecs.NewWorld()
	game := render.NewGame(w, ecs.NewSchedule(w, time.Second/60), must(render.NewAtlas(components.Picture{Name: "shades", Image: picture})), width, height)
	setUp(w, game)
	screen := ebiten.NewImage(width, height)
	game.Draw(screen)
	shot := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(shot.Pix)
	return shot
}

func flips() error {
	for i := range components.Cell(8) {
		cell := i * components.CellFlipDiagonal
		shot := shoot(func(w *ecs.World, _ *render.Game) {
			w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.TileLayer{Columns: 1, CellWidth: 8, CellHeight: 8, Cells: []components.Cell{cell | 1}, Tiles: tiles}))
		})
		for j := range 24 {
			x, y, across, up := j%4, j/4, 4, 6
			if cell&components.CellFlipDiagonal != 0 {
				x, y, across, up = y, x, up, across
			}
			if cell&components.CellFlipX != 0 {
				x = across - 1 - x
			}
			if cell&components.CellFlipY != 0 {
				y = up - 1 - y
			}
			if got := shot.RGBAAt(x, 8-up+y); got != shade(j%4, j/4) {
				return fmt.Errorf("with flips %03b, pixel %d is %v", i, j, got)
			}
		}
	}
	return nil
}

func floor(w *ecs.World, tint color.NRGBA) {
	w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.TileLayer{
		Columns: 500, CellWidth: 4, CellHeight: 6, Cells: slices.Repeat([]components.Cell{1}, 500*500), Tiles: tiles, Tint: tint,
	}))
}

// seams uses a translucent layer, in which an overlap shows as well as a gap.
func seams() error {
	for _, camera := range []components.Camera{{X: 0.5, Y: 0.5}, {X: 901.37, Y: 1700.81, Zoom: 1.37}, {X: 3.25, Y: 7.75, Zoom: 2}, {X: 11.1, Zoom: 0.73}} {
		shot := shoot(func(w *ecs.World, _ *render.Game) {
			*ecs.Resource[components.Camera](w) = camera
			floor(w, color.NRGBA{R: 255, G: 255, B: 255, A: 128})
		})
		for i := range width * height {
			if got := shot.RGBAAt(i%width, i/width); got.A != 128 {
				return fmt.Errorf("through %+v, pixel %d, %d is %v", camera, i%width, i/width, got)
			}
		}
	}
	return nil
}

func light() error {
	shot := shoot(func(w *ecs.World, _ *render.Game) {
		w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Sprite{Tint: color.NRGBA{R: 100, G: 200, B: 7, A: 255}}))
		w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Sprite{Tint: color.NRGBA{R: 250, G: 255, A: 102}, Additive: true}))
	})
	if got := shot.RGBAAt(1, 1); got != (color.RGBA{R: 200, G: 255, B: 7, A: 255}) {
		return fmt.Errorf("added light gave %v", got)
	}
	return nil
}

// text checks that white letters touch nothing but their outline.
func text() error {
	font, white := must(render.NewFont(goregular.TTF, 26, 2)), color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	shot := shoot(func(w *ecs.World, game *render.Game) {
		floor(w, color.NRGBA{})
		game.Views = []render.View{{Area: image.Rect(0, 0, width/2, height)}, {Area: image.Rect(width/2, 0, width, height), Camera: &components.Camera{Zoom: 5}}}
		game.Over = func(c *render.Canvas) {
			c.Pen(20, 20, 1, white).Font(font, color.NRGBA{A: 255}).Text("Wave ").Int(12).Text(": déjà vu, Łódź\nСчёт игрока, Ελληνικά, 語")
		}
	})
	if len(os.Args) > 1 {
		file := must(os.Create(os.Args[1]))
		if err := errors.Join(png.Encode(file, shot), file.Close()); err != nil {
			return err
		}
	}
	lit := 0
	for i := range width * height {
		x, y := i%width, i/width
		if shot.RGBAAt(x, y) != color.RGBA(white) {
			continue
		}
		lit++
		for j := range 9 {
			if p := shot.RGBAAt(x+j%3-1, y+j/3-1); p.R != p.G || p.G != p.B {
				return fmt.Errorf("the letter at %d, %d touches %v", x, y, p)
			}
		}
	}
	if lit < 500 {
		return fmt.Errorf("only %d pixels of text", lit)
	}
	return nil
}
