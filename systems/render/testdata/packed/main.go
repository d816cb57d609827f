// Command packed checks that trimmed and turned frames give the pixels of whole ones.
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
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const width, height = 640, 480

type check struct{}

func (check) Layout(_, _ int) (int, int) { return width, height }
func (check) Draw(*ebiten.Image)         {}

func (check) Update() error {
	whole, packed := pictures()
	for _, camera := range []components.Camera{{}, {X: 29, Y: 13, Zoom: 3}, {X: 7.3, Y: 9.1, Zoom: 0.73}, {X: -2.3, Y: 0.7, Zoom: 1.37}} {
		want, got := shoot(whole, camera, pivotX, pivotY), shoot(packed, camera, 0, 0)
		if len(os.Args) > 1 {
			file := must(os.Create(os.Args[1]))
			if err := errors.Join(png.Encode(file, got), file.Close()); err != nil {
				return err
			}
		}
		lit := 0
		for i := range got.Pix {
			// Other corners round in other ways, which shows a little where pixels are blended.
			if d := int(got.Pix[i]) - int(want.Pix[i]); max(d, -d) > 4 {
				x, y := i/4%width, i/4/width
				return fmt.Errorf("through %+v, pixel %d, %d is %v, want %v", camera, x, y, got.At(x, y), want.At(x, y))
			}
			lit += int(got.Pix[i] / 255)
		}
		if lit < 1000 {
			return fmt.Errorf("through %+v, only %d pixels are drawn", camera, lit)
		}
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

const pivotX, pivotY = -0.25, 0.5

var (
	size = image.Pt(16, 12)
	kept = []image.Rectangle{image.Rect(2, 3, 9, 8), image.Rect(9, 2, 14, 10), image.Rect(3, 4, 13, 7), {}}
)

// pictures returns the same frames as a strip, and as a sheet in which the odd ones are turned.
func pictures() (whole, packed components.Picture) {
	strip, sheet := image.NewRGBA(image.Rect(0, 0, size.X*len(kept), size.Y)), image.NewRGBA(image.Rect(0, 0, 64, 16))
	whole, packed = components.Picture{Name: "a", Image: strip, Frames: len(kept)}, components.Picture{Name: "a", Image: sheet}
	left := 0
	for i, r := range kept {
		f := components.Frame{Region: image.Rect(left, 0, left+r.Dx(), r.Dy()), Size: size, Offset: r.Min, PivotX: pivotX, PivotY: pivotY}
		if f.Turned = i%2 == 1; f.Turned {
			f.Region = image.Rect(left, 0, left+r.Dy(), r.Dx())
		}
		for j := range r.Dx() * r.Dy() {
			x, y := j%r.Dx(), j/r.Dx()
			shade := color.RGBA{R: uint8(30 + 24*x), G: uint8(30 + 30*y), B: uint8(100 * i), A: 255}
			strip.SetRGBA(i*size.X+r.Min.X+x, r.Min.Y+y, shade)
			if f.Turned {
				x, y = r.Dy()-1-y, x
			}
			sheet.SetRGBA(left+x, y, shade)
		}
		packed.Packed, left = append(packed.Packed, f), f.Region.Max.X
	}
	return whole, packed
}

// shoot draws each frame as a sprite, on the canvas and as a tile, in every flip. Some cross the screen's edge.
func shoot(picture components.Picture, camera components.Camera, pivotX, pivotY float32) *image.RGBA {
	w, id := ecs.NewWorld(), components.ImageNamed(picture.Name)
	*ecs.Resource[components.Camera](w) = camera
	game := render.NewGame(w, ecs.NewSchedule(w, time.Second/60), must(render.NewAtlas(picture)), width, height)
	each := func(top float32, draw func(x, y, angle float32, s components.Sprite)) {
		for i := range 64 {
			s := components.Sprite{Image: id, Frame: uint16(i % 4), FlipX: i&4 != 0, FlipY: i&8 != 0, PivotX: pivotX, PivotY: pivotY}
			if i&16 != 0 {
				s.ScaleX, s.PivotX, s.PivotY = 2, pivotX+0.5, pivotY-0.25
			}
			draw(float32(i%16*30), top+float32(i/16*30), float32(i/32)*0.7, s)
		}
	}
	each(8, func(x, y, angle float32, s components.Sprite) {
		w.Spawn(ecs.Value(components.Position{X: x, Y: y}), ecs.Value(components.Rotation{Angle: angle}), ecs.Value(s))
	})
	game.Over = func(c *render.Canvas) { each(340, c.Sprite) }
	layer := components.TileLayer{Columns: 16, CellWidth: 20, CellHeight: 20}
	for i := range kept {
		layer.Tiles = append(layer.Tiles, components.Tile{Image: id, Frame: uint16(i)})
		for flips := range components.Cell(8) {
			layer.Cells = append(layer.Cells, flips*components.CellFlipDiagonal|components.Cell(i+1))
		}
	}
	w.Spawn(ecs.Value(components.Position{Y: 130}), ecs.Value(layer))
	screen := ebiten.NewImage(width, height)
	game.Draw(screen)
	shot := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(shot.Pix)
	return shot
}
