package browsertest

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
)

func TestTheInspectorsPage(t *testing.T) {
	for name, test := range map[string]func(*testing.T, *inspectorTab){
		"pauses, steps and resumes by its keys":                 testPausing,
		"graphs pools, changes a budget and downloads files":    testPools,
		"filters and pages entities":                            testPaging,
		"edits an entity without losing what is being typed":    testEditing,
		"disables, clones, despawns and follows links":          testActions,
		"keeps the game's text as text, and fits a narrow view": testTextAndWidth,
		"says when the game is away, and follows a new world":   testOutages,
		"refuses a value out of range, and tells of an undoing": testBadEdits,
		"drops its selection when the game restarts":            testRestart,
		"leaves undone what a suspended game did not answer":    testSuspension,
		"goes back from a list that has shrunk":                 testBack,
		"keeps the focus in view on a phone":                    testFocus,
		"puts back what was typed and left":                     testLeaving,
	} {
		t.Run(name, func(t *testing.T) { test(t, openInspector(t)) })
	}
	t.Run("works with a token", func(t *testing.T) {
		p := openInspector(t, inspect.WithToken("sesame"))
		p.do(chromedp.Navigate(strings.Replace(p.url, "//", "//me:sesame@", 1)))
		p.press("button('Pause')", kb.Enter)
		p.wait("text('#state') === 'Paused'")
	})
}

func testPausing(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url))
	p.wait("text('#state') === 'Running' && text('#population') === '3'")
	p.do(chromedp.KeyEvent("p"))
	p.wait("text('#state') === 'Paused'")
	var tick uint64
	p.between(func() { tick = p.world.Tick() })
	p.do(chromedp.KeyEvent("s"))
	p.wait("text('#tick').replaceAll(',', '') === '%d'", tick+1)
	p.between(func() { equal(t, "the world's tick", p.world.Tick(), tick+1) })
	p.do(chromedp.Click(chromedp.CSS("#pause")), chromedp.KeyEvent("2"))
	p.ticksPass()
	p.wait("text('#system-rows th') === 'move' && $('#tick-chart polyline').points.length > 2")
}

func testPools(t *testing.T, p *inspectorTab) {
	folder := t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	ok(t, err)
	p.between(func() { spawn(p.pool, 2) })
	p.do(chromedp.Navigate(p.url))
	p.wait("text('.live dd') === '4' && text('.rejected dd') === '1' && text('.pool .badge') === 'too small'")
	p.wait("all('.pool polyline').every(l => l.points.length > 3 && l.points[0].x === 0) && all('.pool polyline').length === 3")
	p.press("$('.pool summary')", kb.Enter)
	p.press("$('[name=max]')", "2")
	p.ticksPass()
	p.do(chromedp.KeyEvent(kb.Enter))
	p.wait("text('.budget .error').includes('Warm (4) is above Max (2)')")
	p.press("button('Fill in the advice')", kb.Enter)
	p.press("button('Apply')", kb.Enter)
	p.wait("text('.pool summary') === 'Budget: warm 5, max 5' && !text('.budget .error')")
	p.wait("text('.pool .kind').endsWith('rejects at max')")
	p.press("$('[name=max]')", "0"+kb.Enter)
	p.wait("text('.pool .kind').endsWith('grows as needed')")

	p.press("$('#sizes')", kb.Enter)
	p.do(chromedp.KeyEvent("2"))
	p.press("$('#seconds')", "1")
	p.press("$('#profile')", kb.Enter)
	for _, name := range []string{"sizes.toml", "cpu.pprof"} {
		for data := []byte(nil); len(data) == 0; time.Sleep(20 * time.Millisecond) {
			ok(t, p.ctx.Err())
			data, _ = os.ReadFile(filepath.Join(folder, name)) // until it is there
		}
	}
}

func testPaging(_ *testing.T, p *inspectorTab) {
	p.between(func() { spawn(p.newPool(p.t, "bat", pools.Config{}, ecs.Value(components.Velocity{})), 1020) })
	p.do(chromedp.Navigate(p.url + "#entities"))
	p.wait("text('#entity-pager span') === '1–50 of 1,023' && all('#by-pool option').length === 3")
	p.press("$('#by-pool')", "b")
	p.wait("text('#entity-pager span') === '1–50 of 1,020'")
	p.press("button('Last page')", kb.Enter)
	p.wait("text('#entity-pager span') === '1,001–1,020 of 1,020' && text('#entity-rows a:last-child .id') === '1023v1'")
	p.press("$('#entity-rows a')", kb.ArrowDown)
	p.wait("text('.subject h3 .id') === '1005v1'")
	p.press("$('#by-component')", "H")
	p.wait("text('#entity-pager span') === 'None' && !$('#entity-rows a')")
	p.press("$('#go-to')", "zzz"+kb.Enter)
	p.wait("text('#entity').includes('not an entity')")
	p.do(chromedp.Navigate(p.url + "#entities?offset=5000"))
	p.wait("text('#entity-pager span') === '1,001–1,023 of 1,023'")
}

func testEditing(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url + "#entities?id=1v1"))
	p.wait("input('X')?.value > 20 && !input('secret') && field('secret').textContent.includes('7')")
	p.press("input('X')", "-900")
	p.ticksPass()
	p.do(chromedp.KeyEvent("000" + kb.Enter))
	p.wait("input('X').value > -900000 && input('X').value < -800000") // applied, and live again

	p.press("input('Points')", "500"+kb.Enter)
	p.wait("field('Points').textContent.includes('from -128 to 127') && input('Points').value === '500'")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.wait("input('Points').value === '10' && !field('Points').textContent.includes('127')")

	p.do(chromedp.Navigate(p.url + "#resources"))
	p.press("$('#resource-rows a')", kb.Enter)
	p.press("input('Cheats')", " ")
	p.press("input('Title')", "ps 12"+kb.Enter) // none of these is a shortcut here
	p.wait("!$('.typed')")
	p.ticksPass()
	p.between(func() { equal(t, "rules", *ecs.Resource[Rules](p.world), Rules{9.8, "ps 12", true}) })
}

func testActions(_ *testing.T, p *inspectorTab) {
	p.between(func() {
		ok(p.t, p.world.SetParent(p.ships[0], p.ships[1]))
		ecs.RelationOf[Follows](p.world).Link(p.ships[1], p.ships[2], Follows{Gap: 4})
	})
	p.do(chromedp.Navigate(p.url + "#entities?id=1v1"))
	p.press("$('.family a')", kb.Enter)
	p.wait("text('.subject h3 .id') === '2v1' && text('.family').includes('Children1v1') && text('.family').includes('Follows · Gap: 4')")
	p.press("button('Disable')", kb.Enter)
	p.wait("text('.subject .badge') === 'disabled' && text('#entity-rows .off .id') === '2v1' && button('Enable')")
	p.press("button('Clone')", kb.Enter)
	p.wait("text('.subject h3 .id') === '4v1'")
	p.press("button('Clone')", kb.Enter)
	p.wait("text('#toast .failed').includes('no room')")
	p.press("button('Despawn')", kb.Enter)
	p.wait("text('.subject .badge') === 'despawned' && input('X').disabled && text('#population') === '3'")
}

func testTextAndWidth(t *testing.T, p *inspectorTab) {
	name := `<img src=x onerror="alert(1)">&#?` + strings.Repeat("W", 60)
	p.between(func() {
		spawn(p.newPool(p.t, name, pools.Config{}, ecs.Value(Rules{Title: name})), 1)
		p.schedule.Add(name, ecs.SystemFunc(func(ecs.Tick) {}))
		z := ecs.Resource[Zoo](p.world)
		*z = Zoo{Long: strings.Repeat("é", 1<<20), Most: math.MaxUint64, Friend: p.ships[0], Huge: make([]byte, 1<<20), Stock: map[string]Rules{name: {}}}
		z.Loop = z
	})
	p.do(chromedp.EmulateViewport(360, 740))
	for _, view := range [][2]string{
		{"pools", "all('.pool h3').some(h => h.textContent === name)"},
		{"systems", "all('#system-rows th').some(h => h.textContent === name)"},
		{"archetypes", "text('#archetype-rows').includes('Rules')"},
		{"entities", "all('.of, option').filter(h => h.textContent === name).length === 2"},
		{"entities?id=4v1", "input('Title')?.value === name && $('.back').checkVisibility() && !$('#entity-rows').checkVisibility()"},
		{"resources?type=Zoo", "all('details').every(d => d.open = true) && all('.name').some(h => h.textContent === name)"},
	} {
		p.do(chromedp.Navigate(p.url + "#" + view[0]))
		p.wait("(name => %s)(%q)", view[1], name)
		equal(t, "images in "+view[0], eval[int](p.tab, "all('main img').length"), 0)
		equal(t, "overflow of "+view[0], eval[int](p.tab, "document.documentElement.scrollWidth - document.documentElement.clientWidth"), 0)
	}
}

func testOutages(t *testing.T, p *inspectorTab) {
	p.do(chromedp.Navigate(p.url + "#entities?id=1v1&pool=ship"))
	p.wait("input('X')")
	for state, outage := range map[string]http.HandlerFunc{
		"Disconnected": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"Stalled":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		p.outage.Store(&outage)
		p.wait("text('#state') === %q && $('#trouble').checkVisibility() && $('#pause').disabled", state)
		p.outage.Store(nil)
		p.wait("text('#state') === 'Running' && $('#trouble').hidden")
	}
	p.between(func() {
		p.world = ecs.NewWorld()
		p.schedule = ecs.NewSchedule(p.world, step)
		p.Attach(p.world, p.schedule)
	})
	p.wait("location.hash === '#entities' && text('#entity').includes('Choose') && $('#entity-rows').dataset.empty === 'This world has no entities.'")
	p.do(chromedp.KeyEvent("1"))
	p.wait("!$('#pools-view').hidden && !$('.pool')")
	equal(t, "the empty page explains itself", strings.Contains(eval[string](p.tab, "getComputedStyle($('#pool-cards'), '::before').content"), "no pools"), true)
}
