package ecstest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

type score struct{ Points int }

// forgetful does not copy its second field.
type forgetful struct{ A, B int }

func (f *forgetful) CopyFrom(src *forgetful) { f.A = src.A }

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestDeterministicNamesTheTickTheSystemAndTheType(t *testing.T) {
	counter := 0
	for name, c := range map[string]struct {
		system func(*ecs.World, ecs.Tick)
		words  []string
	}{
		"state in the world": {func(w *ecs.World, t ecs.Tick) { w.Spawn(ecs.Value(score{int(t.N)})) }, nil},
		"a counter outside it": {func(w *ecs.World, t ecs.Tick) {
			if counter++; t.N >= 7 {
				ecs.Resource[score](w).Points = counter % 2
			}
		}, []string{"tick 7", `"suspect"`, "ecstest_test.score"}},
		"values in the order of a map": {func(w *ecs.World, _ ecs.Tick) {
			for n := range map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true} {
				w.Spawn(ecs.Value(score{n}))
			}
		}, []string{`"suspect"`, "ecstest_test.score"}},
		"deaths in the order of a map": {func(w *ecs.World, _ ecs.Tick) {
			victims := map[ecs.Entity]bool{}
			for i := range 40 {
				if e := w.Spawn(); i < 20 {
					victims[e] = true
				}
			}
			for e := range victims {
				w.Despawn(e)
			}
		}, []string{`"suspect"`, "order of entities"}},
		"an event from outside it": {func(w *ecs.World, t ecs.Tick) {
			if counter++; t.N == 0 {
				ecs.EventsOf[score](w).Send(score{counter})
			}
		}, []string{"tick 0", `"suspect"`, "events of"}},
		"a CopyFrom that misses a field": {func(w *ecs.World, _ ecs.Tick) { ecs.Resource[forgetful](w).B++ }, []string{"Restore", "forgetful"}},
	} {
		w, heard := ecs.NewWorld(), &complaints{TB: t}
		ecs.EventsOf[score](w).NewReader("later")
		s := ecs.NewSchedule(w, time.Second)
		s.Add("innocent", ecs.SystemFunc(func(ecs.Tick) {}))
		s.Add("suspect", ecs.SystemFunc(func(tick ecs.Tick) { c.system(w, tick) }))
		ecstest.Deterministic(heard, w, s, 30)
		if c.words == nil && (heard.text != "" || w.Tick() != 30 || w.Len() != 30) {
			t.Errorf("%s: after %d ticks it said %q", name, w.Tick(), heard.text)
		}
		for _, word := range c.words {
			if !strings.Contains(heard.text, word) {
				t.Errorf("%s: %q lacks %q", name, heard.text, word)
			}
		}
	}
}
