package horde

import (
	"image/color"
	"slices"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	ink, shade = neon.RGB(0x0b0d20), color.NRGBA{R: 5, G: 6, B: 16, A: 190}
	gloomImage = components.ImageNamed("gloom")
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

// view draws what is no sprite.
type view struct {
	*Game
	game         *render.Game
	small, large *render.Font // both can be read on a phone
}

// Show sorts those who stand, and adds the bars, the beam and the menus to the sprites.
func (g *Game) Show(game *render.Game) {
	v := &view{g, game, scene.Must(render.NewFont(gobold.TTF, 38, 3)), scene.Must(render.NewFont(gobold.TTF, 52, 3))}
	game.SortByY(standingLayer)
	game.WorldOver, game.Over = v.paintWorld, v.paint
}

func paintBar(c *render.Canvas, x, y, width, height, share float32, fill color.NRGBA) {
	c.Rect(x-1, y-1, width+2, height+2, ink)
	c.Rect(x, y, width*min(share, 1), height, fill)
}

func (v *view) paintWorld(c *render.Canvas) {
	for _, bar := range v.bars.update() {
		if v.natures.Has(bar.owner) {
			at, _ := v.game.Position(bar.owner)
			size := v.shapes.Get(bar.owner).Radius
			paintBar(c, at.X-size, at.Y-2.4*size-3, 2*size, 2, bar.share, neon.Pink)
		}
	}
	hero, _ := v.game.Position(v.Hero)
	if v.Beam.Length > 0 {
		end := vec(hero).Add(vec(scene.Heading(v.Beam.Angle, v.Beam.Length)))
		c.Line(hero.X, hero.Y, end.X, end.Y, 16, color.NRGBA{R: 255, G: 61, B: 142, A: 70})
		c.Line(hero.X, hero.Y, end.X, end.Y, 8, neon.Pink)
		c.Line(hero.X, hero.Y, end.X, end.Y, 3, neon.White)
		c.Sprite(end.X, end.Y, 0, sprite{Image: neon.SparkImage, Scale: 4, Tint: neon.Pink})
	}
	if h := v.healths.Get(v.Hero); h != nil && h.Points > 0 {
		paintBar(c, hero.X-16, hero.Y+17, 32, 3, float32(h.Points)/float32(h.Full), neon.Green)
		paintBar(c, hero.X-16, hero.Y+22, 32, 1, 1-float32(v.Rest)/restTicks, neon.Cyan)
	}
}

func (v *view) paintCentred(c *render.Canvas, y float32, font *render.Font, colour color.NRGBA, text string) {
	width, _ := font.Measure(text)
	c.Pen((scene.Width-width)/2, y, 1, colour).Font(font, ink).Text(text)
}

func (v *view) paint(c *render.Canvas) {
	c.Sprite(scene.Width/2, scene.Height/2, 0, sprite{Image: gloomImage, Scale: 5})
	if v.Menu.Kind != noMenu {
		v.paintMenu(c)
		return
	}
	paintBar(c, 0, 0, scene.Width, 10, float32(v.Shards)/float32(v.shardsToRank()), neon.Cyan)
	if h := v.healths.Get(v.Hero); h != nil {
		paintBar(c, scene.Width-216, 28, 200, 24, float32(h.Points)/float32(h.Full), neon.Green)
	}
	c.Pen(16, 16, 1, neon.White).Font(v.small, ink).Int(v.Kills).Text(" slain\nLevel ").Int(v.Stage + 1)
	switch boss := v.healths.Get(v.Warden); {
	case v.Clock < wardenTick:
		c.Pen(scene.Width/2-120, 16, 1, neon.Gold).Font(v.small, ink).Text("Warden in ").Int((wardenTick - v.Clock + 59) / 60)
	case boss != nil:
		v.paintCentred(c, 16, v.small, neon.Gold, "Slay the warden")
		paintBar(c, scene.Width/2-150, 68, 300, 12, float32(boss.Points)/float32(boss.Full), neon.Violet)
	default:
		v.paintCentred(c, 16, v.small, neon.Gold, "Enter the portal")
	}
}

func (v *view) paintMenu(c *render.Canvas) {
	m := &v.Menu
	c.Rect(0, 0, scene.Width, scene.Height, shade)
	v.paintCentred(c, 80, v.large, neon.White, menus[m.Kind].title)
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
		v.paintCentred(c, y+5, v.large, colour, item.name)
		v.paintCentred(c, y+66, v.small, neon.White, item.effect)
	}
	if m.Kind != rankMenu {
		c.Pen(cardLeft, float32(cardTop+m.length()*cardStep+10), 1, neon.White).Font(v.small, ink).
			Int(v.Kills).Text(" slain; the record is ").Int(v.Best).Text("\nLevel ").Int(v.Stage + 1).Text(", rank ").Int(v.Rank + 1)
	}
}
