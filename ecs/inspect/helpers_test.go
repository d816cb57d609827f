package inspect_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Health struct {
		Points int8
		secret int
	}
	Burn    struct{ Left time.Duration }
	Follows struct{ Gap float32 }
	Rules   struct {
		Gravity float64
		Title   string
		Cheats  bool
	}
)

const step = time.Second / 60

// game is a small world, whose ships each move by 1 in a tick.
type game struct {
	*inspect.Inspector
	t        testing.TB
	world    *ecs.World
	schedule *ecs.Schedule
	pool     *ecs.Pool
	ships    []ecs.Entity
	// frame is one turn of the game's loop, which runs while a request waits.
	frame  func()
	frames int
}

func newGame(t testing.TB, options ...inspect.Option) *game {
	w := ecs.NewWorld()
	g := &game{t: t, world: w, schedule: ecs.NewSchedule(w, step)}
	g.pool = g.newPool("ship", pools.Config{Warm: 4, Max: 4}, ecs.Value(components.Position{}), ecs.Value(Health{Points: 10, secret: 7}), ecs.Spare[Burn]())
	g.ships = spawn(g.pool, 3)
	movers := ecs.NewQuery1[components.Position](w)
	move := func(_ []ecs.Entity, at []components.Position) {
		for i := range at {
			at[i].X++
		}
	}
	g.schedule.Add("move", ecs.SystemFunc(func(ecs.Tick) { movers.Chunks(move) }))
	*ecs.Resource[Rules](w) = Rules{Gravity: 9.8, Title: "Ships"}
	g.Inspector = inspect.New(w, g.schedule, options...)
	g.SetPatience(time.Minute) // the machine may be busy
	g.frame = func() { g.Poll() }
	return g
}

// play runs a test on a fake clock, so that a busy machine cannot make a request late.
func play(t *testing.T, test func(*testing.T, *game), options ...inspect.Option) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, options...)
		g.SetPatience(inspect.Patience)
		test(t, g)
	})
}

func (g *game) newPool(name string, c pools.Config, prefab ...ecs.ComponentValue) *ecs.Pool {
	p, err := ecs.NewPool(g.world, name, prefab, c)
	ok(g.t, err)
	return p
}

func spawn(p *ecs.Pool, n int) []ecs.Entity {
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i], _ = p.Spawn()
	}
	return all
}

// local returns a request from this machine. line is such as "GET /api/pools".
func local(line, body string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Host, r.RemoteAddr = "localhost:6060", "127.0.0.1:50000"
	return r
}

// start sends a request, and returns once it is answered or is waiting for the game.
func start(h http.Handler, r *http.Request) <-chan *httptest.ResponseRecorder {
	answered := make(chan *httptest.ResponseRecorder, 1)
	go func() {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, r)
		answered <- w
	}()
	synctest.Wait()
	return answered
}

func (g *game) finish(answered <-chan *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	for g.frames = 0; len(answered) == 0; g.frames++ {
		g.frame()
		synctest.Wait()
	}
	return <-answered
}

func (g *game) send(r *http.Request) *httptest.ResponseRecorder { return g.finish(start(g, r)) }

// answer polls on the real clock until a request has succeeded.
func (g *game) answer(line string) {
	w, done := httptest.NewRecorder(), make(chan struct{}, 1)
	go func() {
		g.ServeHTTP(w, local(line, ""))
		done <- struct{}{}
	}()
	for ; len(done) == 0; runtime.Gosched() {
		g.Poll()
	}
	<-done
	equal(g.t, line, w.Code, http.StatusOK)
}

// call makes a request that must succeed. Its body is a format and its arguments.
func call[T any](g *game, line string, body ...any) (answer T) {
	g.t.Helper()
	w := g.send(local(line, sprint(body)))
	if w.Code != http.StatusOK {
		g.t.Fatalf("%s %s: %d %s", line, sprint(body), w.Code, w.Body)
	}
	ok(g.t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func sprint(body []any) string {
	if len(body) == 0 {
		return ""
	}
	return fmt.Sprintf(body[0].(string), body[1:]...)
}

// refuses makes a request that must fail with a message, and change nothing.
func (g *game) refuses(status int, words, line string, body ...any) {
	g.t.Helper()
	before := g.world.Checksum()
	refused(g.t, g.send(local(line, sprint(body))), status, words)
	equal(g.t, "the checksum after "+line+sprint(body), g.world.Checksum(), before)
}

func refused(t testing.TB, w *httptest.ResponseRecorder, status int, words string) {
	t.Helper()
	var answer struct{ Error string }
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != status || !strings.Contains(answer.Error, words) {
		t.Errorf("got %d %s, want %d with %q", w.Code, w.Body, status, words)
	}
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// prints compares by fmt.Sprint, which suits slices and nested answers.
func prints(t testing.TB, what string, got any, want string) {
	t.Helper()
	equal(t, what, fmt.Sprint(got), want)
}

type status struct {
	World    int64
	Entities int
	Tick     uint64
	Paused   bool
}

type node struct {
	ID, Name, Type, Kind, Text, Note string
	Editable                         bool
	Choices                          []string
	Fields                           []node
	More                             int
}

// at finds a part by a path such as "Nested.List.0".
func (n node) at(path string) node {
	first, rest, deeper := strings.Cut(path, ".")
	for _, f := range n.Fields {
		if f.Name == first && deeper {
			return f.at(rest)
		} else if f.Name == first {
			return f
		}
	}
	return node{Text: "no part " + first}
}

// each visits n and all that is in it.
func (n node) each(path []string, visit func([]string, node)) {
	visit(path, n)
	for _, f := range n.Fields {
		f.each(append(path[:len(path):len(path)], f.Name), visit)
	}
}
