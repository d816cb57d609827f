package ecstest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

var sink *[4]int

func TestNoAllocsNamesTheSystemThatAllocated(t *testing.T) {
	for _, guilty := range []uint64{0, 6, 99} {
		s := ecs.NewSchedule(ecs.NewWorld(), time.Second)
		clean := ecs.SystemFunc(func(ecs.Tick) {})
		s.Add("before", clean)
		s.Add("leaky", ecs.SystemFunc(func(tick ecs.Tick) {
			if tick.N >= guilty {
				sink = new([4]int)
			}
		}))
		s.Add("after", clean)
		r := &recorder{TB: t}
		ecstest.NoAllocs(r, s, 10)
		var want []string
		if guilty < 10 {
			want = append(want, fmt.Sprintf(`system "leaky" made 1 allocations in tick %d of 10`, guilty+1))
		}
		if !slices.Equal(r.errors, want) {
			t.Errorf("got %q, want %q", r.errors, want)
		}
	}
}

func TestAllocsIsExact(t *testing.T) {
	for want := range uint64(4) {
		got := ecstest.Allocs(func() {
			for range want {
				sink = new([4]int)
			}
		})
		if got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
