package watch

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

func TestEachDifferingWordIsFoundOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 0; n < 3*blockBytes; n += 1 + n/50 {
		a, b := make([]byte, n), make([]byte, n)
		var got, want []int
		for word := range (n + 7) / 8 {
			if random.IntN(1+n%400) == 0 {
				b[8*word+random.IntN(min(8, n-8*word))], want = 128, append(want, word)
			}
		}
		if eachDifferingWord(a, b, func(i int) { got = append(got, i) }); !slices.Equal(got, want) {
			t.Fatalf("in %d bytes: got %v, want %v", n, got, want)
		}
	}
}

// roomyMemory gives each table all of its rows at once.
type roomyMemory map[*table.Table]table.Arrays

func (m roomyMemory) Extend(t *table.Table, _ int) table.Arrays {
	if m[t].Owners == nil {
		a := table.Arrays{Owners: make([]core.Handle, 256)}
		for _, c := range t.Columns {
			a.Bases = append(a.Bases, c.Alloc(256))
		}
		m[t] = a
	}
	return m[t]
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestReportsKeepAMirrorRightWhereverTheyAreCutShort(t *testing.T) {
	var s table.Store
	s.Init(roomyMemory{})
	s.Slots.Reserve(100)
	s.FitIDs()
	text, tag := s.AddComponent(must(value.New(reflect.TypeFor[string](), new(value.Copier)))), s.AddComponent(must(value.New(reflect.TypeFor[struct{}](), new(value.Copier))))
	var with table.Mask
	with.Add(text)
	home, w := must(s.TableOf(table.Shape{})), New(&s, s.MatchOf(table.Filter{With: with}), text)
	random, handles, mirror := rand.New(rand.NewPCG(3, 4)), [100]core.Handle{}, map[uint32]string{}
	change := func(h *core.Handle) {
		switch at, n := s.Slots.Get(*h), random.IntN(8); {
		case at == nil:
			s.AddGuest(home, &s.Homes[0])
			*h, at = s.Slots.Take()
			*at = s.NewPlace(&home.Block, 0, 0)
			at.Row = uint32(home.Rows.Take(*h))
		case n == 0:
			s.Vacate(at)
			s.Slots.Release(*h)
		case n == 1:
			s.Remove(*h, at, text)
		case n == 2:
			s.SetMarks(at, at.Flags.Marks()^table.Disabled)
		case n == 3:
			s.Move(*h, at, tag)
		default:
			dst, _ := s.Add(*h, at, text)
			*(*string)(dst) = string(rune('a' + random.IntN(3)))
		}
	}
	read := func(p unsafe.Pointer) string {
		if p == nil {
			return ""
		}
		return *(*string)(p)
	}
	for range 2000 {
		for range random.IntN(40) {
			change(&handles[random.IntN(len(handles))])
		}
		left, loop := 1+random.IntN(20), s.Loops.Begin()
		w.Changes(func(h core.Handle, before, now unsafe.Pointer) bool {
			if read(before) != mirror[h.Index()] || read(before) == read(now) {
				t.Fatalf("%q became %q, where the mirror has %q", read(before), read(now), mirror[h.Index()])
			}
			if mirror[h.Index()] = read(now); now == nil {
				delete(mirror, h.Index())
			}
			left--
			return left > 0
		})
		s.Loops.End(loop)
		want := map[uint32]string{}
		for _, h := range handles {
			if at := s.Slots.Get(h); at != nil && at.Flags.Marks() == 0 && s.Find(h, at, text) != nil {
				want[h.Index()] = read(s.Find(h, at, text))
			}
		}
		if left > 0 && !maps.Equal(mirror, want) {
			t.Fatalf("got %v, want %v", mirror, want)
		}
	}
}
