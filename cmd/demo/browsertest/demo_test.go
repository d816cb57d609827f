package browsertest

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

func TestDemoShowsABadValueAsTextWithALinkToTheDefault(t *testing.T) {
	b := openDemo(t, upright).skipDrawing()
	b.visit("?scene=<img src=x>")
	b.waitForText("has a mistake", `unknown scene "<img src=x>"`, "shooter, match3")
	equal(t, "pictures", eval[int](b.tab, "document.images.length"), 0)
	equal(t, "the link", eval[string](b.tab, `document.querySelector("#choices a").href`), b.server.URL+"/")
	b.visit("?scene=swarm&entities=5000000")
	b.waitForText("entities=5000000", "from 1 to 500000.")
	b.visit("?%zz=%;x&seed=100%")
	b.waitForText("seed=100%", "whole number")
}

func TestDemoSaysWhenItsTicksHaveRunAndAgreesWithTheDesktop(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.visit("?scene=runner&ticks=60")
	b.waitForText("finished", "runner: 60 ticks", desktopChecksum(t, "-scene", "runner", "-ticks", "60"))
	equal(t, "the link", eval[string](b.tab, `document.querySelector("#choices a").href`), b.server.URL+"/?scene=runner")
	b.visit("?headless&json&ticks=100")
	b.waitForText("finished", `"checksum":"`+desktopChecksum(t, "-ticks", "100"))
}

func TestDemoKeepsItsOwnKeysAndGivesTheGameTheRest(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.play("?scene=match3&overlay&utm_source=news&entities=100")
	equal(t, "a bare flag", eval[string](b.tab, `document.querySelector("[name=Pools]").ariaPressed`), "true")

	b.run(`addEventListener("keydown", e => window.lastKey = e, true)`)
	for _, c := range []struct {
		code      string
		modifiers int64
		browsers  bool
	}{
		{"KeyR", ctrlKey, true}, {"KeyR", metaKey, true}, {"Equal", ctrlKey, true}, {"ArrowLeft", altKey, true},
		{"F5", ctrlKey, true}, {"F5", shiftKey, true}, {"F11", 0, true}, {"F12", 0, true},
		{"F5", 0, false}, {"KeyR", 0, false},
	} {
		b.keyEvent("keyDown", c.code, c.modifiers)
		b.frames()
		equal(t, c.code+" is left to the browser", eval[bool](b.tab, "lastKey.code == %q && !lastKey.defaultPrevented", c.code), c.browsers)
		equal(t, c.code+" rewinds", eval[bool](b.tab, `document.querySelector("[name=Rewind]").ariaPressed == "true"`), c.code == "KeyR" && !c.browsers)
		b.keyEvent("keyUp", c.code, c.modifiers)
	}

	b.keyEvent("keyDown", "ShiftLeft", shiftKey)
	b.key("Tab", shiftKey)
	b.keyEvent("keyUp", "ShiftLeft", 0)
	b.wait(`location.search.includes("scene=shooter")`)
	b.key("Tab", 0)
	b.wait(`location.search.includes("scene=match3")`)

	b.key("Escape", 0)
	b.waitForText("Paused", "Go on")
	// The Save button shows the game, since the keys no longer reach it.
	savePaused := `(document.querySelector("[name=Save]").click(), new Promise(async done => {
		await respawn.putSave("match3", null)
		for (let save; ; ) if (save = await respawn.getSave("match3")) return done(save.join())
	}))`
	first := eval[string](b.tab, "%s", savePaused)
	b.frames()
	equal(t, "the paused game is as it was", eval[string](b.tab, "%s", savePaused) == first, true)
	b.key("Escape", 0)
	from := b.Look().World.Tick()
	playtest.Until(b, func(s *scene.Scene) bool { return s.World.Tick() > from })
}

func TestDemoSavesSurviveAReloadAndAFullOrBlockedStore(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	call(b.tab, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: b.server.URL, QuotaSize: new(300e3)})
	b.play("?scene=swarm&entities=200")
	b.key("F9", 0)
	b.waitForNotice("nothing to load")
	playtest.ClickButton(b, "Save")
	b.waitForNotice("saved swarm")

	b.play("?scene=swarm&entities=20000")
	b.key("F5", 0)
	b.waitForNotice("not saved: this browser has no room")
	playtest.ClickButton(b, "Load")
	b.waitForNotice("loaded swarm")
	equal(t, "entities of the older save", b.Look().World.Len(), 200)

	b.run(`respawn.putSave("swarm", new Uint8Array(99))`)
	b.key("F9", 0)
	b.waitForNotice("the save is damaged")
	b.run(`void Object.defineProperty(window, "indexedDB", { get() { throw new DOMException("", "SecurityError") } })`)
	b.key("F5", 0)
	b.waitForNotice("does not let the page store")
	b.key("F9", 0)
	b.waitForNotice("does not let the page read")
}

func TestDemoSavesTheLargestScenes(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	for _, name := range []string{"swarm", "horde"} {
		b.play("?scene=" + name)
		b.key("F5", 0)
		b.waitForNotice("saved " + name)
		b.key("F9", 0)
		b.waitForNotice("loaded " + name)
		t.Log(name, eval[int](b.tab, "respawn.getSave(%q).then(save => save.length)", name), "bytes")
	}
}

// misfits lists what is off the page, too small to read or to touch, or under something else.
const misfits = `[...document.querySelectorAll("main button, #help p, #gauges p")].filter(e => e.checkVisibility({visibilityProperty: true})).filter((e, _, all) => {
	const r = e.getBoundingClientRect(), button = e.matches("button"), box = e.parentElement.getBoundingClientRect()
	const overlaps = o => o != e && (s => Math.min(r.right, s.right) - Math.max(r.left, s.left) > 1 && Math.min(r.bottom, s.bottom) - Math.max(r.top, s.top) > 1)(o.getBoundingClientRect())
	return r.left < 0 || r.top < 0 || r.right > %d || r.bottom > %d || e.scrollWidth > e.clientWidth ||
		parseFloat(getComputedStyle(e).fontSize) < 12 || all.some(overlaps) || r.top < box.top - 1 || r.bottom > box.bottom + 1 || overlaps($("stage")) && !e.matches("#gauges p") ||
		button && (Math.min(r.width, r.height) < (matchMedia("(pointer: coarse)").matches ? 44 : 24) || !e.contains(document.elementFromPoint(r.x + r.width/2, r.y + r.height/2)))
}).map(e => e.textContent).join()`

func TestDemoFitsAPhoneEitherWayUp(t *testing.T) {
	b := openDemo(t, upright)
	b.play("?entities=100&overlay")
	for _, name := range games.Names {
		playtest.ClickButton(b, name)
		for _, d := range []device{sideways, upright} {
			b.resize(d)
			b.wait(`$("gauges").children.length`)
			b.frames()
			equal(t, name+": misfits", eval[string](b.tab, misfits, d.width, d.height), "")
		}
		b.run(`void ($("gauges").hidden = true)`) // whose letters are white too
		file, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		ok(t, err)
		b.run(`void ($("gauges").hidden = false)`)
		picture, err := png.Decode(bytes.NewReader(file))
		ok(t, err)
		// Each scene's score is white, and at this size only large letters keep their colour.
		top, bottom, white := eval[int](b.tab, `$("stage").offsetTop`), eval[int](b.tab, `$("help").offsetTop`), 0
		for i := top * int(upright.width); i < bottom*int(upright.width); i++ {
			if c := color.RGBAModel.Convert(picture.At(i%int(upright.width), i/int(upright.width))).(color.RGBA); min(c.R, c.G, c.B) > 200 {
				white++
			}
		}
		equal(t, name+" is drawn, with its score", white > 60, true)
	}
}

func TestDemoFitsSmallWindows(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.play("?entities=100&overlay")
	for _, name := range games.Names {
		b.resize(desktop)
		playtest.ClickButton(b, name)
		for _, size := range [][2]int64{{360, 560}, {640, 360}, {600, 540}, {540, 600}, {390, 844}, {800, 530}} {
			for _, d := range []device{{size[0], size[1], false}, {size[0], size[1], true}} {
				b.resize(d)
				b.wait(`$("gauges").children.length`)
				if unfit := eval[string](b.tab, misfits, d.width, d.height); unfit != "" {
					t.Errorf("%s on %v: misfits: %s", name, d, unfit)
				}
			}
		}
	}
}

func TestDemoALoadedGameWaitsForThePlayer(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.play("")
	b.key("F5", 0)
	b.waitForNotice("saved shooter")
	b.play("")
	playtest.ClickButton(b, "Load")
	b.waitForText("use any control to play on")
	playtest.Waits(t, b)
	from := b.Look().World.Tick()
	b.key("ArrowLeft", 0)
	playtest.Until(b, func(s *scene.Scene) bool { return s.World.Tick() > from })
	const autopilot = `document.querySelector("[name=Autopilot]").ariaPressed`
	equal(t, "the autopilot", eval[string](b.tab, autopilot), "false")

	b.key("F2", 0)
	b.wait(autopilot + `== "true"`)
	playtest.Until(b, func(s *scene.Scene) bool { return s.Points() > 0 })
	b.key("F2", 0)
	b.key("F8", 0)
	playtest.Until(b, func(s *scene.Scene) bool { return s.Points() == 0 && *s.BestScore > 0 })
}

func TestDemoFingerAlonePlaysEveryScene(t *testing.T) {
	b := openDemo(t, upright).skipDrawing()
	b.play("?autopilot=false&entities=100")
	playtest.PlayEveryScene(t, b)
}

func TestDemoMouseAlonePlaysEveryScene(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.play("?autopilot=false&entities=100")
	playtest.PlayEveryScene(t, b)
}
