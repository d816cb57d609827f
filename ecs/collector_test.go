package ecs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// CI also runs the tests with Collector in their names under
// GODEBUG=gccheckmark=1,clobberfree=1, which finds a pointer that the collector
// missed and overwrites what it freed.

// collectAlways keeps a collection running until the test ends. The long list
// makes each one last, so that rows move while it marks.
func collectAlways(t *testing.T) {
	type link struct{ next *link }
	var ballast *link
	for range 100_000 {
		ballast = &link{ballast}
	}
	percent, stop, stopped := debug.SetGCPercent(1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	t.Cleanup(func() {
		close(stop)
		<-stopped
		debug.SetGCPercent(percent)
		runtime.KeepAlive(ballast)
	})
}

// Number is what an entity's pointer-holding component must lead to.
type Number int

// box is too large for the tiny allocator, whose blocks keep neighbours alive.
type box struct{ n, _, _, _ int }

// stress puts components that alone refer to some memory through every
// operation that moves or clears a row.
func stress[T any](t *testing.T, w *ecs.World, rounds int, make func(int) T, read func(*T) int) {
	const size = 4000
	p := newPool(t, w, "held", ecs.Prefab{ecs.Value(Number(0)), ecs.Value(*new(T))}, pools.Config{Max: size, Overflow: pools.EvictOldest})
	s, q := ecs.NewSpawner2[Number, T](p), ecs.NewQuery2[Number, T](w)
	held, numbers, frozen := ecs.NewAccessor[T](w), ecs.NewAccessor[Number](w), ecs.NewAccessor[Frozen](w)
	random, handles, snapshot := rand.New(rand.NewPCG(1, 1)), [size]ecs.Entity{}, new(ecs.Snapshot)
	events := ecs.EventsOf[T](w)
	reader := events.NewReader("stress")
	churn := func() {
		for range size {
			e, n := &handles[random.IntN(size)], random.IntN(1e6)
			switch random.IntN(6) {
			case 0:
				w.Despawn(*e)
			case 1, 2:
				*e, _ = s.Spawn(Number(n), make(n))
			case 3:
				if held.Remove(*e) {
					held.Set(*e, make(int(*numbers.Get(*e))))
				}
			default:
				if !frozen.Remove(*e) {
					frozen.Set(*e, Frozen{})
				}
			}
		}
	}
	rarely := []func(){
		func() {
			if w.Snapshot(snapshot) == nil { // it refuses an untagged pointer
				w.Clear()
				ok(t, w.Restore(snapshot))
			}
		},
		func() { p.Trim(0); w.Shrink() },
		func() { w.Arche(func(*arche.World) { runtime.Gosched() }) },
		func() { w.Arche(func(lent *arche.World) { lent.Query(arche.All()) }) },
		func() {
			p.Clear()
			s.SpawnBatch(size, func(_ []ecs.Entity, numbers []Number, values []T) {
				for i := range values {
					numbers[i], values[i] = Number(i), make(i)
				}
			})
		},
	}
	for round := range rounds {
		for i := range 40 {
			events.Send(make(i))
		}
		churn()
		for range q.All() {
			churn()
			break
		}
		rarely[round%len(rarely)]()
		for e, row := range q.All() {
			if n, value := row.Get(); read(value) != int(*n) {
				t.Fatalf("corrupt: %v holds %d, not %d", e, read(value), *n)
			}
		}
		i := 0
		for event := range reader.All() {
			equal(t, "corrupt event", read(&event), i)
			i++
		}
	}
}

func stressKind[T any](t *testing.T, name string, make func(int) T, read func(*T) int) {
	t.Run(name, func(t *testing.T) { stress(t, ecs.NewWorld(), 10, make, read) })
}

func TestCollectorKeepsWhatEveryKindOfFieldRefersTo(t *testing.T) {
	skipIfQuick(t)
	collectAlways(t)
	type nested struct {
		_     int32
		inner [2]struct{ p *box }
	}
	stressKind(t, "pointer", func(n int) *box { return &box{n: n} }, func(v **box) int { return (*v).n })
	stressKind(t, "string", func(n int) string { return fmt.Sprintf("%032d", n) }, func(v *string) int { n, _ := strconv.Atoi(*v); return n })
	stressKind(t, "slice", func(n int) []box { return []box{{n: n}} }, func(v *[]box) int { return (*v)[0].n })
	stressKind(t, "map", func(n int) map[int]int { return map[int]int{0: n} }, func(v *map[int]int) int { return (*v)[0] })
	stressKind(t, "func", func(n int) func() int { return func() int { return n } }, func(v *func() int) int { return (*v)() })
	stressKind(t, "interface", func(n int) any { return box{n: n} }, func(v *any) int { return (*v).(box).n })
	stressKind(t, "unsafe.Pointer", func(n int) unsafe.Pointer { return unsafe.Pointer(&box{n: n}) }, func(v *unsafe.Pointer) int { return (*box)(*v).n })
	stressKind(t, "chan", func(n int) chan int { c := make(chan int, 1); c <- n; return c }, func(v *chan int) int { n := <-*v; *v <- n; return n })
	stressKind(t, "nested", func(n int) (v nested) { v.inner[1].p = &box{n: n}; return v }, func(v *nested) int { return v.inner[1].p.n })
	stressKind(t, "CopyFrom", func(n int) Trail { return Trail{Points: []int{n, 0, 0}} }, func(v *Trail) int { return v.Points[0] })
}

// This shows that the stress can fail. It needs a race with the collector, so it
// runs only when asked: RESPAWN_RAW_BYTES=1 go test -v -run RawBytes ./ecs
func TestCopyingPointersAsRawBytesFailsTheStress(t *testing.T) {
	switch os.Getenv("RESPAWN_RAW_BYTES") {
	case "":
		t.Skip("set RESPAWN_RAW_BYTES=1 to run it")
	case "child":
		collectAlways(t)
		w := ecs.NewWorld()
		ecs.CopyAsBytes[*box](w)
		stress(t, w, 5000, func(n int) *box { return &box{n: n} }, func(v **box) int { return (*v).n })
		return
	}
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "RESPAWN_RAW_BYTES=child", "GODEBUG=gccheckmark=1,clobberfree=1")
	out, _ := child.CombinedOutput()
	for _, sign := range []string{"checkmark found unmarked object", "found pointer to free object", "corrupt"} {
		if bytes.Contains(out, []byte(sign)) {
			t.Log("it failed with:", sign)
			return
		}
	}
	t.Fatalf("it did not fail as expected:\n%s", out)
}

func TestCollectorSparesSlicesMovedAcrossAThousandArchetypes(t *testing.T) {
	skipIfQuick(t)
	collectAlways(t)
	w := ecs.NewWorld()
	tags := tagSetters(w)
	for i := range 3 * 1024 {
		addTags(tags, w.Spawn(ecs.Value(Number(i)), ecs.Value(Bag{[]int{i, i, i}})), i%1024)
	}
	q := ecs.NewQuery2[Number, Bag](w)
	for e := range q.All() {
		tags[10](e)
	}
	tables := 0
	q.Chunks(func(_ []ecs.Entity, numbers []Number, bags []Bag) {
		tables++
		for i, n := range numbers {
			sameList(t, bags[i].Items, int(n), int(n), int(n))
		}
	})
	equal(t, "archetypes", tables, 1024)
}
