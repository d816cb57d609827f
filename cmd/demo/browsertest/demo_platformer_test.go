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
	b.Press(400, 400)
	b.Drag(200, 400)
	stick := &input.TouchPoint{X: b.x, Y: b.y}
	jump := eval[*input.TouchPoint](b.tab, `(r => ({x: r.x + r.width/2, y: r.y + r.height/2, id: 1}))(document.querySelector("[name=Action]").getBoundingClientRect())`)
	playtest.Until(b, func(s *scene.Scene) bool { return playtest.PlacesOf(s, "hero")[0].X < 8 })
	playtest.Until(b, func(*scene.Scene) bool {
		call(b.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{stick, jump}})
		defer call(b.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{jump}})
		for range 4 {
			// Only a held jump goes this high.
			if s := b.Look(); playtest.PlacesOf(s, "hero")[0].Y < from.Y-40 {
				return true
			}
		}
		return false
	})
	b.Drag(600, 400)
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
