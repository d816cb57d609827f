package scene

import (
	"image/color"
	"slices"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	ink, shade = rgb(0x0b0d20), color.NRGBA{R: 5, G: 6, B: 16, A: 190}
	gloomImage = image("gloom")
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

// hordeView draws what is no sprite.
type hordeView struct {
	*horde
	game         *render.Game
	small, large *render.Font // both can be read on a phone
}

func (g *horde) show(game *render.Game) {
	v := &hordeView{g, game, must(render.NewFont(gobold.TTF, 38, 3)), must(render.NewFont(gobold.TTF, 52, 3))}
	game.SortByY(standingLayer)
	game.WorldOver, g.Over = v.paintWorld, v.paint
}

func paintBar(c *render.Canvas, x, y, width, height, share float32, fill color.NRGBA) {
	c.Rect(x-1, y-1, width+2, height+2, ink)
	c.Rect(x, y, width*min(share, 1), height, fill)
}

func (v *hordeView) paintWorld(c *render.Canvas) {
	for _, bar := range v.bars.update() {
		if v.natures.Has(bar.owner) {
			at, _ := v.game.Position(bar.owner)
			size := v.shapes.Get(bar.owner).Radius
			paintBar(c, at.X-size, at.Y-2.4*size-3, 2*size, 2, bar.share, pink)
		}
	}
	hero, _ := v.game.Position(v.Hero)
	if v.Beam.Length > 0 {
		end := vec(hero).Add(vec(heading(v.Beam.Angle, v.Beam.Length)))
		c.Line(hero.X, hero.Y, end.X, end.Y, 16, color.NRGBA{R: 255, G: 61, B: 142, A: 70})
		c.Line(hero.X, hero.Y, end.X, end.Y, 8, pink)
		c.Line(hero.X, hero.Y, end.X, end.Y, 3, white)
		c.Sprite(end.X, end.Y, 0, sprite{Image: sparkImage, Scale: 4, Tint: pink})
	}
	if h := v.healths.Get(v.Hero); h != nil && h.Points > 0 {
		paintBar(c, hero.X-16, hero.Y+17, 32, 3, float32(h.Points)/float32(h.Full), green)
		paintBar(c, hero.X-16, hero.Y+22, 32, 1, 1-float32(v.Rest)/restTicks, cyan)
	}
}

func (v *hordeView) paintCentred(c *render.Canvas, y float32, font *render.Font, colour color.NRGBA, text string) {
	width, _ := font.Measure(text)
	c.Pen((Width-width)/2, y, 1, colour).Font(font, ink).Text(text)
}

func (v *hordeView) paint(c *render.Canvas) {
	c.Sprite(Width/2, Height/2, 0, sprite{Image: gloomImage, Scale: 5})
	if v.Menu.Kind != noMenu {
		v.paintMenu(c)
		return
	}
	paintBar(c, 0, 0, Width, 10, float32(v.Shards)/float32(v.shardsToRank()), cyan)
	if h := v.healths.Get(v.Hero); h != nil {
		paintBar(c, Width-216, 28, 200, 24, float32(h.Points)/float32(h.Full), green)
	}
	c.Pen(16, 16, 1, white).Font(v.small, ink).Int(v.Kills).Text(" slain\nLevel ").Int(v.Stage + 1)
	switch boss := v.healths.Get(v.Warden); {
	case v.Clock < wardenTick:
		c.Pen(Width/2-120, 16, 1, gold).Font(v.small, ink).Text("Warden in ").Int((wardenTick - v.Clock + 59) / 60)
	case boss != nil:
		v.paintCentred(c, 16, v.small, gold, "Slay the warden")
		paintBar(c, Width/2-150, 68, 300, 12, float32(boss.Points)/float32(boss.Full), violet)
	default:
		v.paintCentred(c, 16, v.small, gold, "Enter the portal")
	}
}

func (v *hordeView) paintMenu(c *render.Canvas) {
	m := &v.Menu
	c.Rect(0, 0, Width, Height, shade)
	v.paintCentred(c, 80, v.large, white, menus[m.Kind].title)
	for i, item := range menus[m.Kind].choices {
		y, colour := float32(cardTop+i*cardStep), white
		if m.Kind == rankMenu {
			item = powers[m.Offers[i]]
		}
		if i == m.Cursor {
			colour = gold
			c.Rect(cardLeft-5, y-5, cardWidth+10, cardHeight+10, gold)
		}
		c.Rect(cardLeft, y, cardWidth, cardHeight, rgb(0x1c2040))
		v.paintCentred(c, y+5, v.large, colour, item.name)
		v.paintCentred(c, y+66, v.small, white, item.effect)
	}
	if m.Kind != rankMenu {
		c.Pen(cardLeft, float32(cardTop+m.length()*cardStep+10), 1, white).Font(v.small, ink).
			Int(v.Kills).Text(" slain; the record is ").Int(v.Best).Text("\nLevel ").Int(v.Stage + 1).Text(", rank ").Int(v.Rank + 1)
	}
}
