package page

import (
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/sound"
)

var _ inspect.Pool = (*sound.Mixer)(nil)

func TestAWindowAnswersAndPausesAfterAChangeOfScene(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const step = time.Second / 60
		first, w := ecs.NewWorld(), ecs.NewWorld()
		in, schedule := inspect.New(first, ecs.NewSchedule(first, step)), ecs.NewSchedule(w, step)
		e := w.Spawn(ecs.Value(components.Velocity{}), ecs.Value(components.Sprite{Image: components.ImageNamed("bat")}))
		paths, err := pools.New(pools.Config{}, pools.Hooks[int]{})
		ok(t, err)
		changeScene(in, w, schedule, paths)
		game := render.NewGame(w, schedule, nil, 320, 200)
		inspectWindow(game, in)

		answers := func(method, path, body, want string) {
			r, got := httptest.NewRequest(method, "http://localhost:6060"+path, strings.NewReader(body)), httptest.NewRecorder()
			r.RemoteAddr = "127.0.0.1:50000"
			go in.ServeHTTP(got, r)
			for range 5 {
				time.Sleep(step)
				ok(t, game.Update())
			}
			synctest.Wait()
			if !strings.Contains(got.Body.String(), want) {
				t.Fatalf("%s: %s lacks %s", path, got.Body, want)
			}
		}
		answers("GET", "/api/pools", "", `"name":"path"`)
		answers("POST", "/api/pause", "", `"paused":true`)
		paused := w.Tick()
		answers("GET", "/api/entity?id=1v1", "", `"text":"bat"`)
		answers("POST", "/api/edit", `{"entity": "1v1", "type": "Velocity", "path": ["X"], "value": 50}`, `"text":"50"`)
		equal(t, "speed", ecs.NewAccessor[components.Velocity](w).Get(e).X, 50)
		answers("POST", "/api/step", "", `"paused":true`)
		equal(t, "tick", w.Tick(), paused+1)
	})
}
