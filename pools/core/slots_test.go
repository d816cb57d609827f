package core_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/pools/core"
)

func stateOf(t *testing.T, s *core.Slots[int]) []byte {
	t.Helper()
	data, err := s.MarshalBinary()
	equal(t, "MarshalBinary", err, nil)
	return data
}

func TestTakeAllAndReleaseAllDoWhatTheSingleCallsDo(t *testing.T) {
	var bulk, single core.Slots[int]
	bulk.Reserve(40)
	single.Reserve(40)
	var live []core.Handle
	for _, n := range []int{0, 5, 1, 12, 0, 3, 20} {
		taken := make([]core.Handle, n)
		bulk.TakeAll(taken)
		for _, h := range taken {
			want, _ := single.Take()
			equal(t, "handle", h, want)
		}
		live = append(live, taken...)
		slices.Reverse(live)
		dead := live[:len(live)/2]
		bulk.ReleaseAll(dead)
		for _, h := range dead {
			single.Release(h)
			equal(t, "Get of a released handle", bulk.Get(h), nil)
		}
		live = live[len(dead):]
		equal(t, "Len", bulk.Len(), len(live))
		equal(t, "Span", bulk.Span(), single.Span())
		equal(t, "state", string(stateOf(t, &bulk)), string(stateOf(t, &single)))
	}
}

func TestReleaseAllRetiresAWornOutSlot(t *testing.T) {
	var s core.Slots[int]
	s.Reserve(3)
	handles := make([]core.Handle, 3)
	s.TakeAll(handles)
	data := stateOf(t, &s)
	binary.LittleEndian.PutUint32(data[4+4*2:], math.MaxUint32) // the generation of slot 2
	equal(t, "UnmarshalBinary", s.UnmarshalBinary(data), nil)
	worn := s.Handle(2)
	s.ReleaseAll([]core.Handle{handles[0], worn, handles[2]})
	equal(t, "Len", s.Len(), 0)
	s.Reserve(3)
	s.TakeAll(handles)
	equal(t, "indexes", [3]uint32{handles[0].Index(), handles[1].Index(), handles[2].Index()}, [3]uint32{3, 1, 4})
	equal(t, "Get of the worn handle", s.Get(worn), nil)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
