package horde

import (
	"image/color"
	"slices"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	ink, shade   = neon.RGB(0x0b0d20), color.NRGBA{R: 5, G: 6, B: 16, A: 190}
	small, large = neon.NewTypeface(38), neon.NewTypeface(52) // both can be read on a phone
	gloomImage   = components.ImageNamed("gloom")
)

// healthBars knows who is wounded, from a watcher. So the code that wounds and
// heals need not tell it, and it is right after a rewind or a load.
type healthBars struct {
	watcher *ecs.Watcher[health]
	byIndex []healthBar
}

type healthBar struct {
	owner ecs.Entity // zero unless it is wounded
	share float32
}

func newHealthBars(w *ecs.World, monsters int) healthBars {
	return healthBars{ecs.NewWatcher[health](w), make([]healthBar, 2*monsters+4096)}
}

func (b *healthBars) update() []healthBar {
	for e, change := range b.watcher.Changes() {
		if missing := e.Index() + 1 - len(b.byIndex); missing > 0 {
			b.byIndex = slices.Grow(b.byIndex, missing)[:e.Index()+1]
		}
		b.byIndex[e.Index()] = healthBar{}
		if h := change.New; h != nil && h.Points < h.Full {
			b.byIndex[e.Index()] = healthBar{e, float32(h.Points) / float32(h.Full)}
		}
	}
	return b.byIndex
}

// Show sorts those who stand, and adds the bars, the beam and the menus to the sprites.
func (g *Game) Show(view *render.Game) {
	view.SortByY(standingLayer)
	view.WorldOver, view.Over = func(c *render.Canvas) { g.paintWorld(c, view) }, g.paint
}

func paintBar(c *render.Canvas, x, y, width, height, share float32, fill color.NRGBA) {
	c.Rect(x-1, y-1, width+2, height+2, ink)
	c.Rect(x, y, width*min(share, 1), height, fill)
}

func (g *Game) paintWorld(c *render.Canvas, view *render.Game) {
	for _, bar := range g.bars.update() {
		if g.natures.Has(bar.owner) {
			at, _ := view.Position(bar.owner)
			size := g.shapes.Get(bar.owner).Radius
			paintBar(c, at.X-size, at.Y-2.4*size-3, 2*size, 2, bar.share, neon.Pink)
		}
	}
	hero, _ := view.Position(g.Hero)
	if g.Beam.Length > 0 {
		end := vec(hero).Add(vec(scene.Heading(g.Beam.Angle, g.Beam.Length)))
		c.Line(hero.X, hero.Y, end.X, end.Y, 16, color.NRGBA{R: 255, G: 61, B: 142, A: 70})
		c.Line(hero.X, hero.Y, end.X, end.Y, 8, neon.Pink)
		c.Line(hero.X, hero.Y, end.X, end.Y, 3, neon.White)
		c.Sprite(end.X, end.Y, 0, sprite{Image: neon.SparkImage, Scale: 4, Tint: neon.Pink})
	}
	if h := g.healths.Get(g.Hero); h != nil && h.Points > 0 {
		paintBar(c, hero.X-16, hero.Y+17, 32, 3, float32(h.Points)/float32(h.Full), neon.Green)
		paintBar(c, hero.X-16, hero.Y+22, 32, 1, 1-float32(g.Rest)/restTicks, neon.Cyan)
	}
}

func (g *Game) paint(c *render.Canvas) {
	c.Sprite(scene.Width/2, scene.Height/2, 0, sprite{Image: gloomImage, Scale: 5})
	if g.Menu.Kind != noMenu {
		g.paintMenu(c)
		return
	}
	paintBar(c, 0, 0, scene.Width, 10, float32(g.Shards)/float32(g.shardsToRank()), neon.Cyan)
	if h := g.healths.Get(g.Hero); h != nil {
		paintBar(c, scene.Width-216, 28, 200, 24, float32(h.Points)/float32(h.Full), neon.Green)
	}
	small.Pen(c, 16, 16, neon.White).Int(g.Kills).Text(" slain\nLevel ").Int(g.Stage + 1)
	switch boss := g.healths.Get(g.Warden); {
	case g.Clock < wardenTick:
		small.Pen(c, scene.Width/2-120, 16, neon.Gold).Text("Warden in ").Int((wardenTick - g.Clock + 59) / 60)
	case boss != nil:
		small.PaintCentred(c, 16, neon.Gold, "Slay the warden")
		paintBar(c, scene.Width/2-150, 68, 300, 12, float32(boss.Points)/float32(boss.Full), neon.Violet)
	default:
		small.PaintCentred(c, 16, neon.Gold, "Enter the portal")
	}
}

func (g *Game) paintMenu(c *render.Canvas) {
	m := &g.Menu
	c.Rect(0, 0, scene.Width, scene.Height, shade)
	small.PaintCentred(c, 20, neon.Gold, menuHelp)
	large.PaintCentred(c, 80, neon.White, menus[m.Kind].title)
	for i, item := range menus[m.Kind].choices {
		y, colour := float32(cardTop+i*cardStep), neon.White
		if m.Kind == rankMenu {
			item = powers[m.Offers[i]]
		}
		if i == m.Cursor {
			colour = neon.Gold
			c.Rect(cardLeft-5, y-5, cardWidth+10, cardHeight+10, neon.Gold)
		}
		c.Rect(cardLeft, y, cardWidth, cardHeight, neon.RGB(0x1c2040))
		large.PaintCentred(c, y+5, colour, item.name)
		small.PaintCentred(c, y+66, neon.White, item.effect)
	}
	if m.Kind != rankMenu {
		small.Pen(c, cardLeft, float32(cardTop+m.length()*cardStep+10), neon.White).
			Int(g.Kills).Text(" slain; the record is ").Int(g.Best).Text("\nLevel ").Int(g.Stage + 1).Text(", rank ").Int(g.Rank + 1)
	}
}
