package pools_test

import (
	"flag"
	"runtime"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/pools"
)

func TestMain(m *testing.M) {
	// Seeded, unless the command line says otherwise.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value)
	}
	m.Run()
}

type thing struct {
	id     int
	buffer []byte
}

type (
	hooks = pools.Hooks[thing]
	ref   = pools.Ref[thing]
)

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func newPool(t fataler, c pools.Config, h hooks) *pools.Pool[thing] {
	t.Helper()
	p, err := pools.New(c, h)
	equal(t, "error", err, nil)
	return p
}

func get(t fataler, p *pools.Pool[thing]) ref {
	t.Helper()
	r, ok := p.Get()
	equal(t, "Get succeeds", ok, true)
	return r
}

func equal[T comparable](t fataler, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func fails(t fataler, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want one with %q", err, words)
	}
}

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
