package inspect_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
)

func TestItWorksUnderAnyPrefixStrippedOrNot(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		mux := http.NewServeMux()
		mux.Handle("/", g)
		mux.Handle("/debug/ecs/", g)
		mux.Handle("/api/", g)
		mux.Handle("/cut/", http.StripPrefix("/cut", g))
		mux.Handle("/all/", http.StripPrefix("/all/", g))
		for _, prefix := range []string{"/", "/debug/ecs/", "/api/", "/cut/", "/all/"} {
			for name, want := range map[string]string{"": "text/html", "main.js": "text/javascript", "base.css": "text/css", "api/pools": "application/json", "api/pools/": "application/json"} {
				w := g.finish(start(mux, local("GET "+prefix+name, "")))
				if got := w.Header().Get("Content-Type"); w.Code != http.StatusOK || !strings.HasPrefix(got, want) {
					t.Errorf("%s%s: got %d and %s", prefix, name, w.Code, got)
				}
			}
		}
		_, pattern := http.DefaultServeMux.Handler(local("GET /debug/pprof/", ""))
		equal(t, "the default mux's pattern", pattern, "")
	})
}

func TestABadRequestGetsAMessage(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.refuses(404, "the API has archetypes, budget, ", "GET /api/nothing")
		g.refuses(404, "ends in a slash", "GET /debug/ecs")
		g.refuses(404, "nothing at", "GET /..")
		g.refuses(404, "nothing at", "GET /.")
		g.refuses(405, "takes POST", "GET /api/pause")
		g.refuses(405, "takes GET", "POST /api/pools")
		g.refuses(400, "not the JSON", "POST /api/despawn")
		g.refuses(400, `unknown field "id"`, "POST /api/despawn", `{"id": "1v1"}`)
		g.refuses(400, "goes on after", "POST /api/despawn", `{"entity": "1v1"} {}`)
		g.refuses(413, "over the limit", "POST /api/despawn", `{"entity": "1v1"}`+strings.Repeat(" ", 64<<10))
		g.refuses(400, "from 0 to 200", "GET /api/entities?limit=201")
		g.refuses(400, "offset must be", "GET /api/entities?offset=-1")
		call[any](g, "POST /api/despawn", "\ufeff{\r\n\"Entity\": \" 1V1\"\r\n}\r\n")
		equal(t, "alive", g.world.Alive(g.ships[0]), false)
	})
}

// guarded is a request whose fields are set by hand, and the status that it should get.
type guarded struct {
	peer, host, header string
	want               int
}

func checkGuards(t *testing.T, g *game, cases []guarded) {
	for _, c := range cases {
		for _, line := range []string{"GET /api/pools", "POST /api/pause", "POST /api/pause/", "GET /main.js"} {
			r := local(line, "")
			r.RemoteAddr, r.Host = c.peer, c.host
			for header := range strings.Lines(c.header) {
				name, value, _ := strings.Cut(strings.TrimSpace(header), ": ")
				r.Header.Set(name, value)
			}
			g.frame = func() { t.Fatalf("%v: %s reached the game", c, line) }
			if c.want == http.StatusOK {
				g.frame = func() { g.Poll() }
			}
			equal(t, line+" "+c.peer+" "+c.host+" "+c.header, g.send(r).Code, c.want)
		}
	}
}

const here, elsewhere = "127.0.0.1:50000", "192.0.2.7:50000"

func TestWithNoTokenOnlyThisMachineAndItsOwnPageGetIn(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		checkGuards(t, g, []guarded{
			{here, "localhost", "", 200},
			{here, "LOCALHOST:80", "", 200},
			{here, "127.0.0.1:6060", "Origin: http://127.0.0.1:6060", 200},
			{"[::1]:50000", "[::1]:6060", "Sec-Fetch-Site: same-origin", 200},
			{"[::ffff:127.0.0.1]:50000", "localhost", "Sec-Fetch-Site: none", 200},
			{here, "game.example:6060", "Sec-Fetch-Site: same-origin", 403},
			{here, "localhost.example", "", 403},
			{here, "127.0.0.1.example", "", 403},
			{here, "", "", 403},
			{elsewhere, "localhost", "", 403},
			{elsewhere, "127.0.0.1", "Authorization: Bearer ", 403},
			{"@", "localhost", "", 403},
			{here, "localhost", "X-Forwarded-For: 192.0.2.7", 403},
			{here, "localhost", "Forwarded: for=192.0.2.7", 403},
			{here, "localhost", "Sec-Fetch-Site: cross-site", 403},
			{here, "localhost", "Sec-Fetch-Site: same-site", 403},
			{here, "localhost:6060", "Origin: http://localhost:8080", 403},
			{here, "localhost", "Origin: null", 403},
		})
	}, inspect.WithToken(""))
}

func TestATokenLetsAnyMachineInAndIsAskedOfAll(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		const basic = "Authorization: Basic bWU6c2VzYW1l" // me:sesame
		checkGuards(t, g, []guarded{
			{elsewhere, "game.example", "Authorization: Bearer sesame", 200},
			{elsewhere, "game.example", basic, 200},
			{elsewhere, "game.example", basic + "\nSec-Fetch-Site: cross-site", 403},
			{elsewhere, "game.example", "Authorization: Bearer sesam", 401},
			{elsewhere, "game.example", "Authorization: Bearer sesame2", 401},
			{elsewhere, "localhost", "", 401},
			{here, "localhost", "", 401},
		})
		equal(t, "the challenge", strings.HasPrefix(g.send(local("GET /", "")).Header().Get("WWW-Authenticate"), "Basic "), true)
	}, inspect.WithToken("sesame"))
}

func TestALinkMayLeadToThePageWhichRunsOnlyItsOwnScriptsAndCannotBeFramed(t *testing.T) {
	r, w := local("GET /", ""), httptest.NewRecorder()
	r.Header.Set("Sec-Fetch-Site", "cross-site")
	newGame(t).ServeHTTP(w, r)
	equal(t, "status", w.Code, http.StatusOK)
	for _, rule := range []string{"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
		equal(t, rule, strings.Contains(w.Header().Get("Content-Security-Policy"), rule), true)
	}
}

func TestEachSystemsTimeIsReported(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.schedule.Add("think", ecs.SystemFunc(func(ecs.Tick) { time.Sleep(250 * time.Millisecond) }))
		g.schedule.Tick()
		g.schedule.Tick()
		prints(t, "systems", call[struct {
			Tick    int
			Systems []struct {
				Name        string
				Last, Total float64
			}
		}](g, "GET /api/systems"), "{2 [{move 0 0} {think 0.25 0.5}]}")
	})
}

func TestAProfileIsDownloadedUnlessOneIsRunning(t *testing.T) {
	g := newGame(t)
	get := func(line string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		g.ServeHTTP(w, local(line, ""))
		return w
	}
	if pprof.StartCPUProfile(io.Discard) != nil {
		t.Skip("the test itself is being profiled")
	}
	refused(t, get("GET /api/profile"), http.StatusConflict, "already running")
	pprof.StopCPUProfile()
	refused(t, get("GET /api/profile?seconds=121"), http.StatusBadRequest, "from 1 to 120")
	w := get("GET /api/profile?seconds=1")
	equal(t, "disposition", w.Header().Get("Content-Disposition"), "attachment; filename=cpu.pprof")
	unzipped, err := gzip.NewReader(w.Body)
	ok(t, err)
	profile, err := io.ReadAll(unzipped)
	ok(t, err)
	equal(t, "it has a profile's units", bytes.Contains(profile, []byte("nanoseconds")), true)
}

func TestAProfileOutlastsTheServersTimeouts(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(newGame(t))
		server.EnableHTTP2, server.Config.WriteTimeout, server.Config.ReadTimeout = http2, 900*time.Millisecond, 900*time.Millisecond
		server.StartTLS()
		t.Cleanup(server.Close)
		answer, err := server.Client().Get(server.URL + "/api/profile?seconds=1")
		ok(t, err)
		if answer.StatusCode != http.StatusConflict { // as it is if the test itself is being profiled
			_, err = gzip.NewReader(answer.Body)
		}
		ok(t, errors.Join(err, answer.Body.Close()))
	}
}
