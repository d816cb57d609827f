// Draw takes a folder and the names of maps in it, and draws each to NAME.png
// with the stock renderer, as it is after 150 ms. It needs a display.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

type game struct{}

func (game) Draw(*ebiten.Image)         {}
func (game) Layout(_, _ int) (int, int) { return 64, 64 }

func (game) Update() error {
	for _, name := range os.Args[2:] {
		if err := draw(os.Args[1], name); err != nil {
			return err
		}
	}
	return ebiten.Termination
}

func draw(dir, name string) error {
	w := ecs.NewWorld()
	level, err := tiled.Load(w, os.DirFS(dir), name)
	if err != nil {
		return err
	}
	atlas, err := render.NewAtlas(level.Pictures...)
	if err != nil {
		return err
	}
	schedule, sprites := ecs.NewSchedule(w, 50*time.Millisecond), render.NewSprites(w)
	schedule.Add("animate", systems.NewAnimation(w))
	schedule.Add("sprites", sprites)
	for range 3 {
		schedule.Tick()
	}
	b := level.Bounds
	*ecs.Resource[components.Camera](w) = components.Camera{X: b.MinX, Y: b.MinY}
	target := ebiten.NewImage(int(b.MaxX-b.MinX), int(b.MaxY-b.MinY))
	render.NewCanvas(atlas).Draw(target, func(c *render.Canvas) { sprites.Draw(c, 1) })
	pixels := image.NewRGBA(target.Bounds())
	target.ReadPixels(pixels.Pix)
	var out bytes.Buffer
	if err := png.Encode(&out, pixels); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+".png"), out.Bytes(), 0o600)
}

func main() {
	if err := ebiten.RunGame(game{}); err != nil {
		log.Fatal(err)
	}
}
