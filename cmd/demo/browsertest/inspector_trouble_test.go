package browsertest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
)

func testBadEdits(_ *testing.T, p *inspectorTab) {
	p.between(func() {
		p.schedule.Add("fall", ecs.SystemFunc(func(ecs.Tick) {
			if ecs.Resource[Rules](p.world).Gravity < 0 {
				panic("fell up")
			}
		}))
	})
	p.do(chromedp.Navigate(p.url + "#resources?type=Rules"))
	p.press("input('Gravity')", "101"+kb.Enter)
	p.wait("field('Gravity').textContent.includes('must be at most 100, not 101')")
	p.press("input('Gravity')", "-1"+kb.Enter)
	p.wait("text('#toast .failed').endsWith('Rules.Gravity was undone, since the game then panicked: fell up') && input('Gravity').value === '9.8'")
	p.ticksPass()
}

func testRestart(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url + "#entities?id=1v1"))
	p.press("input('Points')", "99")
	next := newGame(t)
	p.between(func() { p.Inspector = inspect.New(next.world, next.schedule) })
	restarted := http.HandlerFunc(p.ServeHTTP)
	p.outage.Store(&restarted)
	p.do(chromedp.KeyEvent(kb.Enter))
	p.wait("location.hash === '#entities' && text('#entity').includes('Choose')")
	p.between(func() { equal(t, "points", ecs.NewAccessor[Health](next.world).Get(next.ships[0]).Points, 10) })
}

// A suspended process reads its requests when it wakes, and may act before it sees that they were given up.
func testSuspension(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url))
	p.wait("text('#state') === 'Running'")
	unread := make(chan *http.Request, 1)
	suspended := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not see the browser leave
		if strings.HasSuffix(r.URL.Path, "/pause") {
			unread <- r.Clone(context.Background())
		}
		<-r.Context().Done()
	})
	p.outage.Store(&suspended)
	p.run("$('#pause').disabled = false; $('#pause').click()")
	p.wait("text('#state') === 'Stalled'")
	p.wait("text('#toast .failed').includes('has not answered')")
	p.outage.Store(nil)
	late := httptest.NewRecorder()
	p.ServeHTTP(late, <-unread)
	equal(t, "the late pause is refused", strings.Contains(late.Body.String(), "too late"), true)
	p.wait("text('#state') === 'Running'")
	p.ticksPass()
}

func testBack(t *testing.T, p *inspectorTab) {
	var bats *ecs.Pool
	p.between(func() {
		bats = p.newPool(t, "bat", pools.Config{}, ecs.Value(components.Velocity{}))
		spawn(bats, 200)
	})
	p.do(chromedp.Navigate(p.url + "#systems"))
	p.press("$('nav [href=\"#entities\"]')", kb.Enter)
	p.wait("text('#entity-pager span') === '1–50 of 203'")
	p.press("button('Last page')", kb.Enter)
	p.wait("text('#entity-pager span') === '201–203 of 203'")
	p.between(func() { bats.Clear(); spawn(bats, 60) })
	p.wait("text('#entity-pager span') === '51–63 of 63'")
	for _, hash := range []string{"#entities", "#systems"} {
		p.run("history.back()")
		p.wait("location.hash === %q", hash)
	}
}

func testFocus(_ *testing.T, p *inspectorTab) {
	p.between(func() { ecs.Resource[Zoo](p.world) })
	p.do(chromedp.EmulateViewport(360, 740))
	for view, rows := range map[string]string{"entities": "#entity-rows a", "resources": "#resource-rows a"} {
		onSecondRow := "document.activeElement === all('" + rows + "')[1] && document.activeElement.checkVisibility()"
		p.do(chromedp.Navigate(p.url + "#" + view))
		p.press("$('"+rows+"')", kb.ArrowDown)
		p.wait("%s && location.hash === '#%s'", onSecondRow, view)
		p.do(chromedp.KeyEvent(kb.Enter))
		p.wait("document.activeElement.matches('.back') && !$('%s').checkVisibility()", rows)
		p.do(chromedp.KeyEvent(kb.Enter))
		p.wait("%s", onSecondRow)
	}
}

func testLeaving(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url))
	p.press("$('.pool summary')", kb.Enter)
	p.press("$('[name=max]')", "99999999999999999999"+kb.Enter)
	p.wait("text('.budget .error').startsWith('max must be a whole number from 0 to')")
	p.run("$('#sizes').focus()")
	p.wait("$('[name=max]').value === '4' && !text('.budget .error')")
	p.press("$('[name=max]')", "7"+kb.Tab)
	p.do(chromedp.Click(chromedp.CSS(".budget .primary")))
	p.wait("text('.pool summary') === 'Budget: warm 4, max 7'")

	p.do(chromedp.Navigate(p.url + "#resources?type=Rules"))
	p.press("input('Gravity')", "50"+kb.Tab)
	p.wait("input('Gravity').value === '9.8' && !$('.typed')")
	p.between(func() { equal(t, "gravity", ecs.Resource[Rules](p.world).Gravity, 9.8) })
}
