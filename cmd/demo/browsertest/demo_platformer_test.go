package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

func TestDemoPlatformerRunsAndJumpsUnderTwoThumbs(t *testing.T) {
	b := openDemo(t, sideways).skipDrawing()
	b.play("?scene=platformer&autopilot=false")
	playtest.Until(b, func(s *scene.Scene) bool { return s.World.Tick() > 0 })
	from := playtest.PlacesOf(b.Look(), "hero")[0]

	// The level's left edge stops the run, so a slow machine cannot carry it into a slime.
	stick := &input.TouchPoint{X: 300, Y: 200, ID: new(1.0)}
	b.touch("touchStart", stick)
	stick.X -= 100
	b.touch("touchMove", stick)
	jump := eval[*input.TouchPoint](b.tab, `(r => ({x: r.x + r.width/2, y: r.y + r.height/2, id: 2}))(document.querySelector("[name=Action]").getBoundingClientRect())`)
	playtest.Until(b, func(s *scene.Scene) bool { return playtest.PlacesOf(s, "hero")[0].X < 8 })
	playtest.Until(b, func(*scene.Scene) bool {
		b.touch("touchStart", stick, jump)
		defer b.touch("touchEnd", jump)
		for range 4 {
			// Only a held jump goes this high.
			if s := b.Look(); playtest.PlacesOf(s, "hero")[0].Y < from.Y-40 {
				return true
			}
		}
		return false
	})
	stick.X += 200
	b.touch("touchMove", stick)
	playtest.Until(b, func(s *scene.Scene) bool { return s.Points() > 0 })
}

func TestDemoPlatformerTakesASecondPlayerOnTheKeys(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.play("?scene=platformer&autopilot=false")
	b.key("KeyF", 0)
	playtest.Until(b, func(s *scene.Scene) bool { return len(playtest.PlacesOf(s, "hero")) == 2 })
	first := playtest.PlacesOf(b.Look(), "hero")[0]
	b.keyEvent("keyDown", "KeyA", 0)
	playtest.Until(b, func(s *scene.Scene) bool { return playtest.PlacesOf(s, "hero")[1].X < 8 })
	equal(t, "the first hero", playtest.PlacesOf(b.Look(), "hero")[0].X, first.X)
}

func TestDemoPlatformerAgreesWithTheDesktop(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.visit("?scene=platformer&headless&ticks=1800")
	b.waitForText("finished", desktopChecksum(t, "-scene", "platformer", "-ticks", "1800"))
}
