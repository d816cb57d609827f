package input

import (
	"image/color"
	"unicode/utf8"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/render"
)

// Button is a part of the screen that holds actions while a finger is on it. A finger
// may slide from one to another. One that lands on none is the control "Touch".
type Button struct {
	Player  int
	Actions components.Actions
	// Area is in the screen's pixels.
	Area  components.Rect
	Label string
}

func (c *Controls) feedTouches(touches []Touch) {
	free := Up
	for _, t := range touches {
		c.touching = true
		onButton := false
		for _, b := range c.buttons {
			if t.At.X >= b.Area.MinX && t.At.X < b.Area.MaxX && t.At.Y >= b.Area.MinY && t.At.Y < b.Area.MaxY {
				onButton = true
				c.push(Push{b.Player, b.Actions, 1, t.Struck})
			}
		}
		switch {
		case onButton:
		case t.Struck:
			free, c.pointer = Struck, t.At
		case free == Up && c.shared[touch].down:
			free, c.pointer = Down, t.At
		}
	}
	c.shared[touch].setState(free)
}

// Draw paints the touch buttons: it fits render.Game's Over. They appear at the
// first touch, and go when a key or a pad is pressed.
func (c *Controls) Draw(canvas *render.Canvas) {
	if !c.touching {
		return
	}
	for _, b := range c.buttons {
		fill := color.NRGBA{A: 110}
		if c.players[b.Player].actions[indexOf(b.Actions)].pushed.down {
			fill = color.NRGBA{R: 128, G: 128, B: 128, A: 170}
		}
		x, y, width, height := b.Area.MinX, b.Area.MinY, b.Area.MaxX-b.Area.MinX, b.Area.MaxY-b.Area.MinY
		canvas.Rect(x, y, width, height, color.NRGBA{R: 255, G: 255, B: 255, A: 60})
		canvas.Rect(x+1, y+1, width-2, height-2, fill)
		length := float32(render.GlyphWidth * max(1, utf8.RuneCountInString(b.Label)))
		scale := float32(max(1, int(min(0.8*width/length, 0.5*height/render.GlyphHeight))))
		canvas.Pen(x+(width-scale*length)/2, y+(height-scale*render.GlyphHeight)/2, scale, color.NRGBA{R: 255, G: 255, B: 255, A: 220}).Text(b.Label)
	}
}
