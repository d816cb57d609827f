// Command sprites draws the same turned and tinted sprites through package
// render and with one DrawImage each, frame about, and prints the results as
// Markdown. It then draws a large and a small tile layer in the same way. It
// needs a display.
//
// The times are the game thread's, up to the end of Draw. The graphics driver
// gets the same triangles either way.
package main

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

const (
	width, height = 640, 480
	side          = 4 // of the picture
	warmUp        = 8 // frames
	samples       = 25
	tileTrial     = 0
)

// bench is the ebiten.Game that runs the trial for one count after another.
type bench struct {
	counts []int // of sprites, or tileTrial
	sides  [2]func(*ebiten.Image)
	frame  int
	times  [2][]time.Duration
	allocs [2][]uint64
	stats  runtime.MemStats
}

func main() {
	fmt.Print("| Sprites | render, ns each | DrawImage, ns each | Ratio | Allocations a frame, render | DrawImage |\n|--:|--:|--:|--:|--:|--:|\n")
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(&bench{counts: []int{500, 5_000, 50_000, tileTrial}}); err != nil {
		fmt.Fprintln(os.Stderr, "sprites:", err)
		os.Exit(1)
	}
}

func (b *bench) Layout(_, _ int) (int, int) { return width, height }

func (b *bench) Update() (err error) {
	if b.frame == warmUp+2*samples {
		b.report(b.counts[0])
		*b = bench{counts: b.counts[1:]}
	}
	if len(b.counts) == 0 {
		return ebiten.Termination
	}
	if b.frame == 0 && b.counts[0] == tileTrial {
		b.sides = [2]func(*ebiten.Image){tileLayer(1000), tileLayer(100)}
	} else if b.frame == 0 {
		b.sides, err = setUp(b.counts[0])
	}
	return err
}

func (b *bench) report(n int) {
	first, second := float64(median(b.times[0])), float64(median(b.times[1]))
	if n == tileTrial {
		fmt.Print("\n| 1,000 × 1,000 tiles, µs a frame | 100 × 100 | Ratio |\n|--:|--:|--:|\n")
		fmt.Printf("| %.0f | %.0f | %.2f |\n", first/1e3, second/1e3, first/second)
		return
	}
	fmt.Printf("| %d | %.0f | %.0f | %.2f | %d | %d |\n", n, first/float64(n), second/float64(n), first/second, median(b.allocs[0]), median(b.allocs[1]))
}

// tileLayer returns what draws the middle of a square map of 8-pixel tiles.
func tileLayer(columns int) func(*ebiten.Image) {
	w, cells := ecs.NewWorld(), make([]components.Cell, columns*columns)
	for i := range cells {
		cells[i] = components.Cell(1 + i%64)
	}
	w.Spawn(ecs.Value(components.Position{}),
		ecs.Value(components.TileLayer{Columns: columns, CellWidth: 8, CellHeight: 8, Cells: cells, Tiles: make([]components.Tile, 64)}))
	*ecs.Resource[components.Camera](w) = components.Camera{X: float32(4*columns - width/2), Y: float32(4*columns - height/2)}
	sprites, canvas := render.NewSprites(w), render.NewCanvas(nil)
	return func(screen *ebiten.Image) { canvas.Draw(screen, func(c *render.Canvas) { sprites.Draw(c, 1) }) }
}

func (b *bench) Draw(screen *ebiten.Image) {
	before := b.stats.Mallocs
	runtime.ReadMemStats(&b.stats)
	turn, start := b.frame%2, time.Now()
	b.sides[turn](screen)
	if b.frame >= warmUp {
		b.times[turn] = append(b.times[turn], time.Since(start))
		b.allocs[1-turn] = append(b.allocs[1-turn], b.stats.Mallocs-before) // all of the frame before
	}
	b.frame++
}

func median[T time.Duration | uint64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

func setUp(n int) (sides [2]func(*ebiten.Image), err error) {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range picture.Pix {
		picture.Pix[i] = 255
	}
	atlas, err := render.NewAtlas(components.Picture{Name: "dot", Image: picture})
	if err != nil {
		return sides, err
	}
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 0))
	for range n {
		w.Spawn(
			ecs.Value(components.Position{X: width * random.Float32(), Y: height * random.Float32()}),
			ecs.Value(components.Rotation{Angle: 6 * random.Float32()}),
			ecs.Value(components.Sprite{Image: components.ImageNamed("dot"), Scale: 0.5 + random.Float32(), Tint: color.NRGBA{R: uint8(random.Uint32()), G: 200, A: 255}}))
	}
	sprites, canvas := render.NewSprites(w), render.NewCanvas(atlas)
	sprites.Update(ecs.Tick{})
	sides[0] = func(screen *ebiten.Image) {
		canvas.Draw(screen, func(c *render.Canvas) { sprites.Draw(c, 0.5) })
	}

	dot, query := ebiten.NewImageFromImage(picture), ecs.NewQuery3[components.Position, components.Rotation, components.Sprite](w)
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterPixelated, DisableMipmaps: true}
	sides[1] = func(screen *ebiten.Image) {
		for _, row := range query.All() {
			at, turn, look := row.Get()
			options.GeoM.Reset()
			options.GeoM.Translate(-side/2, -side/2)
			options.GeoM.Scale(float64(look.Scale), float64(look.Scale))
			options.GeoM.Rotate(float64(turn.Angle))
			options.GeoM.Translate(float64(at.X), float64(at.Y))
			options.ColorScale.Reset()
			options.ColorScale.Scale(float32(look.Tint.R)/255, float32(look.Tint.G)/255, float32(look.Tint.B)/255, 1)
			screen.DrawImage(dot, &options)
		}
	}
	return sides, nil
}
