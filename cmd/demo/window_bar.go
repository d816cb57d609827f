//go:build !js

package main

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
)

// A world too large to keep every tick of within this many entities keeps fewer for a rewind.
const rewindEntities = 3_000_000

func readOptions() (options, error) { return parseOptions(os.Args[1:]) }

// The bar's measures, in pixels.
const barHeight, buttonHeight, buttonPadding, buttonGap = 54, 24, 5, 3

var barColour, buttonColour, dimColour = neon.RGB(0x0b0d20), neon.RGB(0x20254a), neon.RGB(0xa0aad2)

// bar is the host of a desktop window: a row of buttons and a line of help. They
// are below the scene, so that neither hides the other.
type bar struct {
	buttons []*button
	canvas  *render.Canvas

	session *session // that help and places are for
	help    string
	places  []image.Rectangle // of each button; empty if it is hidden

	held    []*button
	playing bool // the mouse last went down on the scene
}

func newHost() host { return &bar{buttons: newButtons(), canvas: render.NewCanvas(nil)} }

func (*bar) height() int { return barHeight }

func (*bar) explain(err error) error {
	return fmt.Errorf("%w (%w); it needs a display, and on Linux X11 with the packages libx11-6 and libgl1", errNoWindow, err)
}

// arrange lays the bar out again if the scene has changed.
func (b *bar) arrange(w *window) {
	if b.session == w.session {
		return
	}
	b.session, b.help, b.places = w.session, help(w.Scene), nil
	if w.match == nil {
		b.help += "  |  TAB changes scene"
	}
	at := image.Pt(buttonPadding, scene.Height+6)
	for i, button := range b.buttons {
		if i > 0 && button.group != b.buttons[i-1].group {
			at.X += 3 * buttonGap
		}
		var place image.Rectangle
		if letters := len(button.text(w)); letters > 0 {
			if button.key != "" {
				letters += 1 + len(button.key)
			}
			place = image.Rect(0, 0, letters*render.GlyphWidth+2*buttonPadding, buttonHeight).Add(at)
			at.X = place.Max.X + buttonGap
		}
		b.places = append(b.places, place)
	}
}

func (b *bar) read(w *window) (g gestures) {
	b.arrange(w)
	at, left := image.Pt(int(w.devices.Cursor.X), int(w.devices.Cursor.Y)), &w.devices.Mouse[ebiten.MouseButtonLeft]
	if *left != input.Down {
		b.held = nil
	}
	if *left == input.Struck {
		b.playing = at.Y < scene.Height
		for i, place := range b.places {
			if at.In(place) {
				b.held, g.pressed = b.buttons[i:i+1], b.buttons[i:i+1]
			}
		}
	}
	if g.held = b.held; !b.playing {
		*left = input.Up
	}
	return g
}

func (b *bar) draw(w *window, screen *ebiten.Image) {
	w.overlay.Draw(screen.SubImage(image.Rect(0, 0, scene.Width, scene.Height)).(*ebiten.Image))
	b.arrange(w)
	b.canvas.Draw(screen, func(c *render.Canvas) { b.paint(w, c) })
}

func (b *bar) paint(w *window, c *render.Canvas) {
	c.Rect(0, scene.Height, scene.Width, barHeight, barColour)
	for i, button := range b.buttons {
		if b.places[i].Empty() {
			continue
		}
		x, y := float32(b.places[i].Min.X), float32(b.places[i].Min.Y)
		fill, label, key := buttonColour, neon.White, dimColour
		if button.isLit(w) {
			fill, label, key = neon.Cyan, barColour, buttonColour
		}
		c.Rect(x, y, float32(b.places[i].Dx()), buttonHeight, fill)
		text := button.text(w)
		c.Pen(x+buttonPadding, y+5, 1, label).Text(text)
		c.Pen(x+float32(buttonPadding+(len(text)+1)*render.GlyphWidth), y+5, 1, key).Text(button.key)
	}
	line, colour := b.help, dimColour
	if notice := w.currentNotice(); notice != "" {
		line, colour = notice, neon.Gold
	}
	c.Pen(buttonPadding, scene.Height+36, 1, colour).Text(line)
}

func saveName(s *session) string { return "respawn-" + s.Name + ".save" }

func (*bar) save(s *session) (string, error) {
	return "saved " + saveName(s), s.World.SaveFile(saveName(s))
}

func (*bar) load(s *session) (string, error) {
	err := s.Load(saveName(s))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("nothing to load: there is no such file as %s", saveName(s))
	}
	return "loaded " + saveName(s), err
}
