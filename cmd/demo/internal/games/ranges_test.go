package games

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
)

// shown is a value as the inspector's API gives it.
type shown struct {
	ID, Name, Kind string
	Editable       bool
	Fields         []shown
}

// edit is the body of a request.
type edit struct {
	Entity, Type string
	Path         []string
	Value        string
}

// numbers returns an edit for each number in v, with just the first element of a list.
func (v shown) numbers(at edit) (all []edit) {
	if v.Kind == "number" && v.Editable {
		return []edit{at}
	} else if v.Kind == "list" {
		v.Fields = v.Fields[:min(1, len(v.Fields))]
	}
	for _, f := range v.Fields {
		all = append(all, f.numbers(edit{at.Entity, at.Type, append(slices.Clone(at.Path), f.Name), ""})...)
	}
	return all
}

// ask polls until the inspector has answered, and reports whether that was a yes.
func ask[T any](in *inspect.Inspector, method, target string, body any) (answer T, ok bool) {
	r := httptest.NewRequest(method, "http://localhost/api/"+target, bytes.NewReader(scene.Must(json.Marshal(body))))
	w, done := httptest.NewRecorder(), make(chan struct{}, 1)
	r.RemoteAddr = "127.0.0.1:50000"
	go func() {
		in.ServeHTTP(w, r)
		done <- struct{}{}
	}()
	for ; len(done) == 0; runtime.Gosched() {
		in.Poll()
	}
	<-done
	scene.Check(json.Unmarshal(w.Body.Bytes(), &answer))
	return answer, w.Code == http.StatusOK
}

// everyNumber lists those of each resource, and of one component of each type.
func everyNumber(in *inspect.Inspector, w *ecs.World) (all []edit) {
	resources, _ := ask[[]shown](in, "GET", "resources", nil)
	for _, r := range resources {
		v, _ := ask[shown](in, "GET", "resource?type="+r.ID, nil)
		all = append(all, v.numbers(edit{Type: r.ID})...)
	}
	seen := map[string]bool{}
	for _, e := range slices.Collect(w.Entities()) {
		entity, _ := ask[struct{ Components []shown }](in, "GET", "entity?id="+e.String(), nil)
		for _, v := range entity.Components {
			if !seen[v.ID] {
				seen[v.ID], all = true, append(all, v.numbers(edit{Entity: e.String(), Type: v.ID})...)
			}
		}
	}
	return all
}

func TestEverySceneRefusesOrSurvivesAWildValueInAnyNumber(t *testing.T) {
	for _, name := range Names {
		s := played(name, sized(name, small), 120)
		in, before, taken := inspect.New(s.World, s.Schedule), new(ecs.Snapshot), 0
		scene.Check(s.World.Snapshot(before))
		for _, e := range everyNumber(in, s.World) {
			for _, e.Value = range []string{"-1", "0", "4", "100", "999999999", "NaN"} {
				scene.Check(s.World.Restore(before))
				if _, ok := ask[any](in, "POST", "edit", e); !ok {
					continue
				}
				// A range cannot say that both cells of a swap, or neither, must be set.
				if taken++; in.Guard(func() { scenetest.Play(s.Game, 3) }) && !slices.Contains(e.Path, "Swapped") {
					t.Errorf("%s panicked after %v", name, e)
				}
			}
		}
		if taken < 20 {
			t.Errorf("%s took only %d edits", name, taken)
		}
	}
}
