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
	return healthBars{ecs.NewWatcher[health](w), make([]healthBar, monsters+4096)}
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
	small, large *render.Font
}

func (g *horde) show(game *render.Game) {
	v := &hordeView{g, game, must(render.NewFont(gobold.TTF, 15, 2)), must(render.NewFont(gobold.TTF, 28, 2))}
	game.SortByY(standingLayer)
	game.WorldOver, g.Over, g.snap = v.paintWorld, v.paint, game.Snap
}

func paintBar(c *render.Canvas, x, y, width, height, share float32, fill color.NRGBA) {
	c.Rect(x-1, y-1, width+2, height+2, ink)
	c.Rect(x, y, width*min(share, 1), height, fill)
}

func (v *hordeView) paintWorld(c *render.Canvas) {
	for _, bar := range v.bars.update() {
		if m := v.kinds.Get(bar.owner); m != nil {
			at, _ := v.game.Position(bar.owner)
			size := breeds[m.Breed].radius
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
	if h := v.healths.Get(v.Hero); h.Points > 0 {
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
	paintBar(c, 0, 0, Width, 6, float32(v.Shards)/float32(v.shardsToRank()), cyan)
	h := v.healths.Get(v.Hero)
	c.Pen(16, 12, 1, white).Font(v.large, ink).Int(v.Kills).Text(" slain")
	c.Pen(16, 48, 1, white).Font(v.small, ink).Text("Level ").Int(v.Stage + 1).Text("    Rank ").Int(v.Rank + 1).Text("    Best ").Int(v.Best)
	paintBar(c, Width-216, 22, 200, 12, float32(h.Points)/float32(h.Full), green)
	c.Pen(Width-216, 40, 1, white).Font(v.small, ink).Int(h.Points).Text(" / ").Int(h.Full).Text("    Horde ").Int(v.crowd.Stats().Live)
	switch boss := v.healths.Get(v.Warden); {
	case v.Clock < wardenTick:
		c.Pen(Width/2-80, 16, 1, gold).Font(v.small, ink).Text("The warden wakes in ").Int((wardenTick - v.Clock + 59) / 60)
	case boss != nil:
		v.paintCentred(c, 16, v.small, gold, "Slay the warden")
		paintBar(c, Width/2-150, 40, 300, 6, float32(boss.Points)/float32(boss.Full), violet)
	default:
		v.paintCentred(c, 16, v.small, gold, "Enter the portal")
	}
	if v.Menu.Kind != noMenu {
		v.paintMenu(c)
	}
	if v.Ending.Over {
		c.Rect(0, Height/2-70, Width, 140, shade)
		v.Ending.paint(c)
	}
}

func (v *hordeView) paintMenu(c *render.Canvas) {
	c.Rect(Width/2-190, 110, 380, 110+76*float32(v.Menu.length()), shade)
	title := "Paused"
	for i := range v.Menu.length() {
		item, y, colour := pauseChoices[i%len(pauseChoices)], 178+76*float32(i), white
		if v.Menu.Kind == rankMenu {
			title, item = "Choose a power", powers[v.Menu.Offers[i]]
		}
		if i == v.Menu.Cursor {
			colour = gold
			c.Rect(Width/2-172, y-2, 344, 70, gold)
		}
		c.Rect(Width/2-170, y, 340, 66, rgb(0x1c2040))
		v.paintCentred(c, y+5, v.large, colour, item.name)
		v.paintCentred(c, y+40, v.small, grey, item.effect)
	}
	v.paintCentred(c, 126, v.large, white, title)
	v.paintCentred(c, 186+76*float32(v.Menu.length()), v.small, grey, "Up and Down move, Space chooses")
}
