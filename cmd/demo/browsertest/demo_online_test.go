package browsertest

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
)

// startRelay returns the URL of a match for two.
func startRelay(t *testing.T) string {
	t.Helper()
	relay := command(t, "demo", "-scene", "arena", "-seed", "5", "-serve", ":0", "-peers", "2")
	pipe, err := relay.StderrPipe()
	ok(t, err)
	ok(t, relay.Start())
	t.Cleanup(func() { _ = relay.Wait() })
	line, err := bufio.NewReader(pipe).ReadString('\n')
	ok(t, err)
	_, url, _ := strings.Cut(strings.TrimSpace(line), "-join ")
	return url
}

func TestDemoABrowserAndADesktopPlayOneMatch(t *testing.T) {
	b := openDemo(t, upright).skipDrawing()
	url := startRelay(t)
	b.play("?json&ticks=600&lag=30ms&join=" + url)
	equal(t, "the buttons", eval[string](b.tab, `[...document.querySelectorAll("main button:not([hidden])")].map(b => b.name).sort().join()`), "Action,Autopilot,Pools")
	equal(t, "misfits", eval[string](b.tab, misfits, upright.width, upright.height), "")
	b.key("F9", 0)
	b.waitForNotice("cannot change scene, restart, rewind, save or load")
	b.Press(480, 300) // which takes the fighter from the autopilot
	b.Drag(900, 500)
	playtest.ClickButton(b, "Pools")

	type report struct {
		Checksum string
		Score    int
		Online   struct{ Seat, Rollbacks int }
	}
	var onDesktop, inBrowser report
	ok(t, json.Unmarshal(output(t, command(t, "demo", "-headless", "-json", "-ticks", "600", "-lag", "30ms", "-loss", "0.1", "-join", url)), &onDesktop))
	b.waitForText("finished")
	ok(t, json.Unmarshal([]byte(eval[string](b.tab, `$("detail").textContent`)), &inBrowser))
	equal(t, "checksum", inBrowser.Checksum, onDesktop.Checksum)
	equal(t, "score", inBrowser.Score, onDesktop.Score)
	equal(t, "they have a seat each", inBrowser.Online.Seat+onDesktop.Online.Seat, 1)
	equal(t, "both rolled back", inBrowser.Online.Rollbacks > 0 && onDesktop.Online.Rollbacks > 0, true)

	b.visit("?join=" + b.server.URL)
	b.waitForText("cannot run", "must begin with ws://")
}
