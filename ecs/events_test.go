package ecs_test

import (
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestEachReaderSeesEachEventOnceWhateverTheOrder(t *testing.T) {
	w := ecs.NewWorld()
	events, s := ecs.EventsOf[int](w), ecs.NewSchedule(w, time.Second)
	seen, sent := map[string][]int{}, []int{}
	reader := func(name string, every uint64) ecs.SystemFunc {
		r := events.NewReader(name)
		return func(tick ecs.Tick) {
			if tick.N%every == 0 {
				seen[name] = slices.AppendSeq(seen[name], r.All())
			}
		}
	}
	s.Add("before", reader("before", 1))
	s.Add("send", ecs.SystemFunc(func(tick ecs.Tick) {
		for range tick.N % 30 {
			events.Send(len(sent))
			sent = append(sent, len(sent))
		}
	}))
	s.Add("after", reader("after", 1))
	s.Add("seldom", reader("seldom", 10))
	for range 61 {
		s.Tick()
	}
	for _, name := range []string{"before", "after", "seldom"} {
		sameList(t, seen[name], sent...)
	}
}

func TestEventsSentWhileReadingOrLeftByABreakWait(t *testing.T) {
	events := ecs.EventsOf[int](ecs.NewWorld())
	events.Send(-1) // before there is a reader
	r := events.NewReader("r")
	events.Send(1)
	events.Send(2)
	for n := range r.All() {
		equal(t, "first", n, 1)
		break
	}
	for n := range r.All() {
		equal(t, "second", n, 2)
		for i := range 40 { // outgrows the ring
			events.Send(i)
		}
	}
	equal(t, "left", len(slices.Collect(r.All())), 40)
}

func TestAClosedReaderHoldsNothingBack(t *testing.T) {
	events := ecs.EventsOf[Label](ecs.NewWorld())
	events.Reserve(16)
	gone, r := events.NewReader("gone"), events.NewReader("r")
	panics(t, func() { events.NewReader("r") }, `"r"`)
	events.Send(Label{"old"})
	gone.Close()
	n := 0
	noAllocs(t, func() {
		for range 1000 {
			events.Send(Label{"new"})
			for range r.All() {
				n++
			}
		}
	})
	equal(t, "read", n, 1001)
	sameList(t, slices.Collect(gone.All()))
}

func TestAnEventThatEveryReaderHasSeenIsNotState(t *testing.T) {
	w := ecs.NewWorld()
	events := ecs.EventsOf[Loose](w)
	first, second := events.NewReader("first"), events.NewReader("second")
	var s ecs.Snapshot
	unheard := ecs.NewWorld() // has sent as many, and holds none
	ecs.EventsOf[Loose](unheard).Send(Loose{})
	empty := saved(t, unheard)
	events.Send(Loose{new(1)})
	for range first.All() {
		fails(t, w.Snapshot(&s), "owned")
	}
	read := 0
	for range second.All() {
		read++
		ok(t, w.Snapshot(&s))
		sameList(t, saved(t, w), empty...)
	}
	equal(t, "read", read, 1)

	first.Close()
	events.Send(Loose{new(2)})
	panics(t, func() {
		for range second.All() {
			panic("boom")
		}
	}, "boom")
	ecs.EventsOf[Loose](unheard).Send(Loose{})
	sameList(t, saved(t, w), saved(t, unheard)...)
	ok(t, w.Snapshot(&s))
	ok(t, w.Restore(&s))
	equal(t, "events after a Restore", len(slices.Collect(second.All())), 0)
}

func TestSendAllIsSendForEachAcrossTheRingsEndAndItsGrowth(t *testing.T) {
	events := ecs.EventsOf[int](ecs.NewWorld())
	events.SendAll([]int{-1}) // before there is a reader
	reader := events.NewReader("r")
	var sent, seen []int
	for n := range 70 {
		first := len(sent)
		for range n % 23 {
			sent = append(sent, len(sent))
		}
		if events.SendAll(sent[first:]); n < 40 || n == 69 {
			seen = slices.AppendSeq(seen, reader.All())
		}
	}
	sameList(t, seen, sent...)
}
