// Command blend checks the pixels of every blend mode against the formulas of SVG
// compositing. It needs a display.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const side = 18

// The pictures pair each shade and alpha under with each one over.
func under(x, _ int) color.NRGBA { return shade(x) }
func over(_, y int) color.NRGBA  { return shade(y) }

func shade(i int) color.NRGBA {
	return color.NRGBA{R: uint8(i % 6 * 51), G: uint8(255 - i%6*51), B: uint8(i * 14), A: [...]uint8{255, 170, 0}[i/6]}
}

func hardLight(b, s float64) float64 {
	if s <= 0.5 {
		return 2 * b * s
	}
	return b + (2*s - 1) - b*(2*s-1)
}

var formulas = map[components.BlendMode]func(b, s float64) float64{
	components.BlendNormal:     func(_, s float64) float64 { return s },
	200:                        func(_, s float64) float64 { return s },
	components.BlendAdd:        func(b, s float64) float64 { return b + s },
	components.BlendMultiply:   func(b, s float64) float64 { return b * s },
	components.BlendScreen:     func(b, s float64) float64 { return b + s - b*s },
	components.BlendOverlay:    func(b, s float64) float64 { return hardLight(s, b) },
	components.BlendDarken:     math.Min,
	components.BlendLighten:    math.Max,
	components.BlendHardLight:  hardLight,
	components.BlendDifference: func(b, s float64) float64 { return math.Abs(b - s) },
	components.BlendExclusion:  func(b, s float64) float64 { return b + s - 2*b*s },
	components.BlendColorDodge: func(b, s float64) float64 {
		if b == 0 {
			return 0
		}
		return min(1, b/(1-s))
	},
	components.BlendColorBurn: func(b, s float64) float64 {
		if b == 1 {
			return 1
		}
		return 1 - min(1, (1-b)/s)
	},
	components.BlendSoftLight: func(b, s float64) float64 {
		switch {
		case s <= 0.5:
			return b - (1-2*s)*b*(1-b)
		case b <= 0.25:
			return b + (2*s-1)*(((16*b-12)*b+4)*b-b)
		}
		return b + (2*s-1)*(math.Sqrt(b)-b)
	},
}

func want(mode components.BlendMode, b, s color.NRGBA) [4]float64 {
	ba, sa := float64(b.A)/255, float64(s.A)/255
	channel := func(b, s uint8) float64 {
		cb, cs := float64(b)/255, float64(s)/255
		return min(1, cs*sa*(1-ba)+cb*ba*(1-sa)+sa*ba*formulas[mode](cb, cs))
	}
	alpha := sa + ba - sa*ba
	if mode == components.BlendAdd {
		alpha = min(1, sa+ba)
	}
	return [4]float64{channel(b.R, s.R), channel(b.G, s.G), channel(b.B, s.B), alpha}
}

func picture(name string, at func(x, y int) color.NRGBA) components.Picture {
	pixels := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		pixels.SetNRGBA(i%side, i/side, at(i%side, i/side))
	}
	return components.Picture{Name: name, Image: pixels}
}

// check draws a tile in one view, and a sprite in another, each over a tile.
func check(atlas *render.Atlas, mode components.BlendMode) error {
	w := ecs.NewWorld()
	blend := ecs.Value(components.Blend{Mode: mode})
	layer := func(name string, order int32, cells ...components.Cell) ecs.ComponentValue {
		return ecs.Value(components.TileLayer{Columns: 2, CellWidth: side, CellHeight: side, Order: order, Cells: cells, Tiles: []components.Tile{{Image: components.ImageNamed(name)}}})
	}
	w.Spawn(ecs.Value(components.Position{}), layer("under", 0, 1, 1))
	w.Spawn(ecs.Value(components.Position{}), layer("over", 1, 1), blend)
	w.Spawn(ecs.Value(components.Position{X: 1.5 * side, Y: side / 2}), ecs.Value(components.Sprite{Image: components.ImageNamed("over")}), blend)
	game, screen := render.NewGame(w, ecs.NewSchedule(w, time.Second), atlas, 2*side, side), ebiten.NewImage(2*side, side)
	game.Views = []render.View{{Area: image.Rect(0, 0, side, side)}, {Area: image.Rect(side, 0, 2*side, side), Camera: &components.Camera{X: side}}}
	for range 2 { // the second frame reuses the images of the first
		screen.Clear()
		game.Draw(screen)
	}
	pixels := make([]byte, 4*2*side*side)
	screen.ReadPixels(pixels)
	for i, got := range pixels {
		x, y := i/4%(2*side), i/4/(2*side)
		if want := 255 * want(mode, under(x%side, y), over(x%side, y))[i%4]; !(math.Abs(float64(got)-want) <= 4) {
			return fmt.Errorf("%v: channel %d at %d, %d is %d, not %.1f", mode, i%4, x, y, got, want)
		}
	}
	return nil
}

type game struct{}

func (game) Layout(_, _ int) (int, int) { return 64, 64 }
func (game) Draw(*ebiten.Image)         {}

func (game) Update() error {
	atlas, err := render.NewAtlas(picture("under", under), picture("over", over))
	if err != nil {
		return err
	}
	for mode := range formulas {
		if err := check(atlas, mode); err != nil {
			return err
		}
	}
	return ebiten.Termination
}

func main() {
	if err := ebiten.RunGame(game{}); err != nil {
		log.Fatal(err)
	}
}
