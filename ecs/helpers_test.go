package ecs_test

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Position struct{ X, Y float32 }
	Velocity struct{ X, Y float32 }
	Health   struct{ Points int32 }
	Frozen   struct{}
	Label    struct{ Text string }
	// Odd has a size that no fast path covers.
	Odd struct{ A, B, C, D, E int32 }
	// Loose holds an untagged pointer.
	Loose struct{ Item *int }
	// Bag holds a slice and has no CopyFrom.
	Bag   struct{ Items []int }
	Trail struct {
		Points []int
		Seen   map[int]bool
	}
)

func (t *Trail) CopyFrom(src *Trail) {
	t.Points = append(t.Points[:0], src.Points...)
	clear(t.Seen)
	if t.Seen == nil && len(src.Seen) > 0 {
		t.Seen = map[int]bool{}
	}
	maps.Copy(t.Seen, src.Seen)
}

var moving = ecs.Prefab{ecs.Value(Position{}), ecs.Value(Velocity{X: 1})}

func newPool(t testing.TB, w *ecs.World, name string, prefab ecs.Prefab, c pools.Config) *ecs.Pool {
	t.Helper()
	p, err := ecs.NewPool(w, name, prefab, c)
	ok(t, err)
	return p
}

// fleet returns a world with n moving entities, whose X is their number.
func fleet(t testing.TB, n int, c pools.Config, options ...ecs.WorldOption) (*ecs.World, *ecs.Pool, []ecs.Entity) {
	t.Helper()
	w := ecs.NewWorld(options...)
	p := newPool(t, w, "ship", moving, c)
	s := ecs.NewSpawner1[Position](p)
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i], _ = s.Spawn(Position{X: float32(i)})
	}
	return w, p, all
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
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func fails(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got error %v, want one with %q", err, word)
		}
	}
}

func panics(t testing.TB, fn func(), words ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		fails(t, fmt.Errorf("%v", recover()), words...)
	}()
	fn()
}

func noAllocs(t testing.TB, fn func()) {
	t.Helper()
	if ecs.Debug {
		fn() // the invariant checks allocate
		return
	}
	equal(t, "allocations", ecstest.Allocs(fn), 0)
}

// inLoop runs fn inside a loop over the entities with a Position.
func inLoop(w *ecs.World, fn func()) {
	for range ecs.NewQuery1[Position](w).All() {
		fn()
		return
	}
	panic("nothing to loop over")
}

func visited[Row any](loop iter.Seq2[ecs.Entity, Row]) (list []ecs.Entity) {
	for e := range loop {
		list = append(list, e)
	}
	return list
}

func sameList[T comparable](t testing.TB, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func sameSet(t testing.TB, got []ecs.Entity, want ...ecs.Entity) {
	t.Helper()
	byIndex := func(a, b ecs.Entity) int { return a.Index() - b.Index() }
	sameList(t, slices.SortedFunc(slices.Values(got), byIndex), slices.SortedFunc(slices.Values(want), byIndex)...)
}

// Tag is a family of types, for making archetypes.
type Tag[T any] struct{}

// tagSetters each add a different tag.
func tagSetters(w *ecs.World) []func(ecs.Entity) {
	return []func(ecs.Entity){
		tagSetter[[0]int](w), tagSetter[[1]int](w), tagSetter[[2]int](w), tagSetter[[3]int](w), tagSetter[[4]int](w), tagSetter[[5]int](w),
		tagSetter[[6]int](w), tagSetter[[7]int](w), tagSetter[[8]int](w), tagSetter[[9]int](w), tagSetter[[10]int](w), tagSetter[[11]int](w),
		tagSetter[[12]int](w), tagSetter[[13]int](w), tagSetter[[14]int](w), tagSetter[[15]int](w),
	}
}

func tagSetter[T any](w *ecs.World) func(ecs.Entity) {
	a := ecs.NewAccessor[Tag[T]](w)
	return func(e ecs.Entity) { a.Set(e, Tag[T]{}) }
}

// addTags gives e the tags whose bits are in set.
func addTags(setters []func(ecs.Entity), e ecs.Entity, set int) {
	for bit, add := range setters {
		if set>>bit&1 != 0 {
			add(e)
		}
	}
}

// skipIfQuick skips a large test under -short, or where every operation is verified.
func skipIfQuick(t *testing.T) {
	if testing.Short() || ecs.Debug {
		t.Skip("too large for -short or respawn_debug")
	}
}
