package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// askInspector decodes the answer to one request.
func askInspector[T any](t *testing.T, method, url string) (answer T) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	ok(t, err)
	response, err := http.DefaultClient.Do(request)
	ok(t, err)
	equal(t, url, response.StatusCode, http.StatusOK)
	ok(t, json.NewDecoder(response.Body).Decode(&answer))
	ok(t, response.Body.Close())
	return answer
}

type gameStatus struct {
	Tick   int64
	Paused bool
}

func TestAHeadlessGameIsPausedSteppedAndTunedWhileItRuns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	monsters, err := os.ReadFile("internal/games/horde/monsters.toml")
	ok(t, err)
	file := filepath.Join(t.TempDir(), "monsters.toml")
	ok(t, os.WriteFile(file, monsters, 0o666))
	r := start(t, demo(t, "-headless", "-json", "-entities", "100", "-inspect", ":0", "-prefabs", file))
	address := r.await("the inspector is at ")
	contains(t, address, "http://127.0.0.1:")
	paused := askInspector[gameStatus](t, http.MethodPost, address+"api/pause")

	ok(t, os.WriteFile(file, []byte("[ghoul"), 0o666))
	contains(t, r.await("monsters.toml: "), "line 1")
	ok(t, os.WriteFile(file, append(monsters, "[imp]\nextends = \"bat\""...), 0o666))
	r.await("reloaded")
	equal(t, "after a step", askInspector[gameStatus](t, http.MethodPost, address+"api/step"), gameStatus{paused.Tick + 1, true})
	imps := 0
	for _, pool := range askInspector[[]struct {
		Name string
		Live int
	}](t, http.MethodGet, address+"api/pools") {
		if pool.Name == "imp" {
			imps = pool.Live
		}
	}
	equal(t, "the new kind has its share", imps > 5, true)

	ok(t, r.Process.Signal(os.Interrupt))
	equal(t, "ticks", r.report().Ticks, paused.Tick+1)
}

func TestAnInspectorThatNobodyOpensChangesNothing(t *testing.T) {
	args := strings.Fields("-ticks 300 -scene horde -entities 100")
	equal(t, "checksum", headless(t, append(args, "-inspect", ":0")...).Checksum, headless(t, args...).Checksum)
}
