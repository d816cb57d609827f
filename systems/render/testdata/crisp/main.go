// Command crisp checks pixel art against Ebitengine's DrawImage at whole pixels, and
// then flashes and pages. It needs a display.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"math/rand/v2"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const side = 192

type check struct{}

func (check) Layout(_, _ int) (int, int) { return side, side }
func (check) Draw(*ebiten.Image)         {}

func (check) Update() error {
	if err := errors.Join(exact(), flashes(), pages()); err != nil {
		return err
	}
	return ebiten.Termination
}

func main() {
	if err := ebiten.RunGame(check{}); err != nil {
		log.Fatal(err)
	}
}

var screen = ebiten.NewImage(side, side)

func pixels(draw func(*ebiten.Image)) *image.RGBA {
	screen.Clear()
	draw(screen)
	shot := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(shot.Pix)
	return shot
}

func atlasOf(pictures ...components.Picture) *render.Atlas {
	atlas, err := render.NewAtlas(pictures...)
	if err != nil {
		log.Fatal(err)
	}
	return atlas
}

func gameOf(atlas *render.Atlas, camera components.Camera, values ...ecs.ComponentValue) *render.Game {
	w := ecs.NewWorld()
	*ecs.Resource[components.Camera](w) = camera
	w.Spawn(values...)
	return render.NewGame(w, ecs.NewSchedule(w, time.Second/60), atlas, side, side)
}

// art returns a picture in which no two pixels of a part are alike, and the rest is clear.
func art(size image.Point, part image.Rectangle) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	for i := range part.Dx() * part.Dy() {
		x, y := part.Min.X+i%part.Dx(), part.Min.Y+i/part.Dx()
		img.SetRGBA(x, y, color.RGBA{R: uint8(x * 97), G: uint8(y * 97), B: uint8((x + y) % 2 * 255), A: 255})
	}
	return img
}

// exact draws each case as a sprite, by the canvas and as a tile. Each must be what
// DrawImage gives at a whole pixel, within the three roundings of its true place.
func exact() error {
	var pictures []components.Picture
	var wholes []*ebiten.Image
	for _, size := range []image.Point{{1, 1}, {5, 5}, {4, 7}, {16, 16}, {33, 9}} {
		for _, part := range []image.Rectangle{{Max: size}, image.Rect(size.X/2, size.Y/4, size.X, size.Y-size.Y/3)} {
			img := art(size, part)
			wholes = append(wholes, ebiten.NewImageFromImage(img))
			pictures = append(pictures, components.Picture{Name: fmt.Sprint(size, part, len(wholes)), Image: img, Packed: []components.Frame{{Region: part, Size: size, Offset: part.Min}}})
		}
	}
	atlas, random := atlasOf(pictures...), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...float32) float32 { return from[random.IntN(len(from))] }
	for n := range 600 {
		i, zoom, way := random.IntN(len(pictures)), pick(1, 1, 2, 3), n%3
		far, size := pick(0, -700, 5000), wholes[i].Bounds().Size()
		camera := components.Camera{X: far + pick(0, 0.5, 0.3, -0.7), Y: pick(0, 0.5, 0.9), Zoom: zoom}
		at := components.Position{X: far + side/2/zoom + pick(0, 0, 0.5, 0.25), Y: side/2/zoom + pick(0, 0.5, 0.6)}
		s := components.Sprite{Image: components.ImageNamed(pictures[i].Name), FlipX: random.IntN(2) == 0, FlipY: random.IntN(2) == 0, Scale: 1}
		var angle float32
		if way < 2 {
			s.Scale, s.PivotX, s.PivotY, angle = pick(1, 1, 2), pick(0, 0, -0.5, 0.3), pick(0, 0.5), pick(0, 0, 1, 2, -1)*math.Pi/2
		}
		game := gameOf(atlas, camera, ecs.Value(at), ecs.Value(s), ecs.Value(components.Rotation{Angle: angle}))
		var m ebiten.GeoM
		m.Translate(-float64(size.X)*float64(0.5+s.PivotX), -float64(size.Y)*float64(0.5+s.PivotY))
		cell := components.Cell(1)
		if s.FlipX {
			m.Scale(-1, 1)
			cell |= components.CellFlipX
		}
		if s.FlipY {
			m.Scale(1, -1)
			cell |= components.CellFlipY
		}
		m.Scale(float64(s.Scale), float64(s.Scale))
		m.Rotate(math.Round(float64(angle)/(math.Pi/2)) * math.Pi / 2)
		if way == 1 {
			game = gameOf(atlas, camera)
			game.WorldOver = func(c *render.Canvas) { c.Sprite(at.X, at.Y, angle, s) }
		} else if way == 2 {
			m.Translate(float64(size.X)/2, float64(size.Y)/2)
			game = gameOf(atlas, camera, ecs.Value(at), ecs.Value(components.TileLayer{
				Columns: 1, CellWidth: float32(size.X), CellHeight: float32(size.Y), Cells: []components.Cell{cell}, Tiles: []components.Tile{{Image: s.Image}},
			}))
		}
		m.Translate(float64(at.X-camera.X), float64(at.Y-camera.Y))
		m.Scale(float64(zoom), float64(zoom))
		if !matches(pixels(game.Draw), wholes[i], m, camera.X == far && camera.Y == 0) {
			return fmt.Errorf("case %d is not DrawImage's: %s at %v turned %v through %+v as %+v", n, pictures[i].Name, at, angle, camera, s)
		}
	}
	return nil
}

// matches tries the whole pixels near m. If both m and the camera are on one, only that will do.
func matches(got *image.RGBA, img *ebiten.Image, m ebiten.GeoM, wholeCamera bool) bool {
	x, y := m.Element(0, 2), m.Element(1, 2)
	tries := 9
	if wholeCamera && math.Abs(x-math.Round(x))+math.Abs(y-math.Round(y)) < 1e-3 {
		tries = 1
	}
	for i := range tries {
		m.SetElement(0, 2, math.Round(x)+float64((i+1)%3-1))
		m.SetElement(1, 2, math.Round(y)+float64((i/3+1)%3-1))
		if bytes.Equal(got.Pix, pixels(func(to *ebiten.Image) { to.DrawImage(img, &ebiten.DrawImageOptions{GeoM: m}) }).Pix) {
			return true
		}
	}
	return false
}

// flashes checks a flash against the same picture without one, and that its neighbour in the batch is left alone.
func flashes() error {
	atlas := atlasOf(components.Picture{Name: "a", Image: art(image.Pt(16, 16), image.Rect(2, 3, 13, 14))})
	for _, angle := range []float32{0, 0.6} {
		for _, flash := range []color.NRGBA{{R: 255, G: 255, B: 255, A: 255}, {R: 255, G: 40, A: 100}} {
			s := components.Sprite{Image: components.ImageNamed("a"), Scale: 3 + angle, Tint: color.NRGBA{R: 255, G: 128, B: 255, A: 200}}
			shoot := func(flashing components.Sprite) *image.RGBA {
				game := gameOf(atlas, components.Camera{}, ecs.Value(components.Position{X: 48, Y: 48}), ecs.Value(flashing), ecs.Value(components.Rotation{Angle: angle}))
				game.Over = func(c *render.Canvas) { c.Sprite(48, 144, angle, flashing); c.Sprite(144, 48, angle, s) }
				return pixels(game.Draw)
			}
			flashing := s
			flashing.Flash = flash
			plain, got := shoot(s), shoot(flashing)
			for i, was := range plain.Pix {
				want := float64(was)
				if i%4 < 3 && i/4%side < side/2 {
					want += (float64([]uint8{flash.R, flash.G, flash.B}[i%4])*float64(plain.Pix[i|3])/255 - want) * float64(flash.A) / 255
				}
				if math.Abs(float64(got.Pix[i])-want) > 2 {
					return fmt.Errorf("with a flash of %v at an angle of %v, byte %d is %d, want %.0f", flash, angle, i, got.Pix[i], want)
				}
			}
		}
	}
	return nil
}

// pages draws three large pictures over each other.
func pages() error {
	shades := []color.RGBA{{R: 255, A: 255}, {G: 255, A: 255}, {B: 255, A: 255}}
	var pictures []components.Picture
	for i, shade := range shades {
		pictures = append(pictures, components.Picture{Name: fmt.Sprint(i), Image: image.NewPaletted(image.Rect(0, 0, 2048, 2048), color.Palette{shade})})
	}
	game, order := gameOf(atlasOf(pictures...), components.Camera{}), []int{2, 0, 1, 0}
	game.Over = func(c *render.Canvas) {
		for x, i := range order {
			c.Sprite(float32(1024+x), 0, 0, components.Sprite{Image: components.ImageNamed(fmt.Sprint(i))})
		}
	}
	got := pixels(game.Draw)
	for x, i := range order {
		if got.RGBAAt(x, 9) != shades[i] {
			return fmt.Errorf("column %d is %v, want %v", x, got.RGBAAt(x, 9), shades[i])
		}
	}
	return nil
}
