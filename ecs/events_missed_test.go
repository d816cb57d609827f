package ecs_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

// station sends two events in each tick, and has a reader that no system reads.
type station struct {
	*ecs.World
	schedule *ecs.Schedule
	events   *ecs.Events[uint64]
	stopped  *ecs.Reader[uint64]
	paused   bool
}

func newStation() *station {
	w := ecs.NewWorld()
	s := &station{World: w, schedule: ecs.NewSchedule(w, time.Second), events: ecs.EventsOf[uint64](w)}
	s.stopped = s.events.NewReader("stopped")
	s.schedule.Add("send", ecs.When(func() bool { return !s.paused }, ecs.SystemFunc(func(t ecs.Tick) {
		s.events.Send(2 * t.N)
		s.events.SendAll([]uint64{2*t.N + 1})
	})))
	return s
}

func (s *station) play(ticks int) {
	for range ticks {
		s.schedule.Tick()
	}
}

func TestAReaderThatHasStoppedIsMovedForward(t *testing.T) {
	s := newStation()
	patient := s.events.NewReader("patient")
	patient.KeepAll()
	s.play(600)
	equal(t, "missed in 600 ticks", s.stopped.Missed(), 0)
	s.play(1)
	equal(t, "missed in 601", s.stopped.Missed(), 1200)
	s.play(99)
	event := reflect.TypeFor[uint64]()
	sameList(t, slices.Collect(s.Backlogs()), ecs.Backlog{Event: event, Reader: "stopped", Unread: 2, Missed: 1398}, ecs.Backlog{Event: event, Reader: "patient", Unread: 1400})
	sameList(t, slices.Collect(s.stopped.All()), 1398, 1399)
	s.play(600)
	equal(t, "kept once it has read again", len(slices.Collect(s.stopped.All())), 1200)
	equal(t, "kept by KeepAll", len(slices.Collect(patient.All())), 2600)
}

func TestAPausedGameLosesNoEvents(t *testing.T) {
	s := newStation()
	s.play(599)
	s.paused = true
	s.play(5000)
	equal(t, "events", len(slices.Collect(s.stopped.All())), 1198)
}

func TestAReaderUnderEveryLosesNoEvents(t *testing.T) {
	for name, every := range map[string]func(ecs.System) ecs.System{
		"plain":   func(s ecs.System) ecs.System { return ecs.Every(2000, s) },
		"wrapped": func(s ecs.System) ecs.System { return ecs.SystemFunc(ecs.Every(2000, s).Update) },
		"nested":  func(s ecs.System) ecs.System { return ecs.Every(41, ecs.Every(50, s)) },
	} {
		for _, apart := range []bool{false, true} {
			s, read := newStation(), 0
			own := s.schedule
			if apart {
				own = ecs.NewSchedule(s.World, time.Second)
			}
			own.Add("read", every(ecs.SystemFunc(func(ecs.Tick) { read += len(slices.Collect(s.stopped.All())) })))
			for range 4200 {
				if s.play(3); apart {
					own.Tick()
				}
			}
			equal(t, name+": missed", s.stopped.Missed(), 0)
			equal(t, name+": read", read > 10_000, true)
		}
	}
}

func TestMemoryAndSavesLevelOffBehindAStoppedReader(t *testing.T) {
	s := newStation()
	s.play(1000)
	size := len(saved(t, s.World))
	noAllocs(t, func() { s.play(10_000) })
	equal(t, "the size of a save", len(saved(t, s.World)), size)
}

func TestWhatAReaderMissesIsExactAcrossStateAndOtherReaders(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		for _, at := range []uint64{0, 300, 609, 610, 611, 650} {
			start := func(take func(*ecs.World)) *station {
				s := newStation()
				s.schedule.Add("seldom", ecs.When(func() bool { return s.Tick() == 0 }, ecs.Every(10, ecs.SystemFunc(func(ecs.Tick) {}))))
				s.schedule.Add("take", ecs.When(func() bool { return s.Tick() == at }, ecs.SystemFunc(func(ecs.Tick) { take(s.World) })))
				return s
			}
			s := start(k.take)
			var missed, sums []uint64
			for range 700 {
				s.play(1)
				missed, sums = append(missed, s.stopped.Missed()), append(sums, s.Checksum())
			}
			sameList(t, missed[609:611], 0, 1220)
			if k.travels {
				s = start(k.take)
			}
			s.events.NewReader("extra").KeepAll()
			for k.putBack(s.World); s.Tick() < 700; {
				s.play(1)
				equal(t, "missed and the checksum", [2]uint64{s.stopped.Missed(), s.Checksum()}, [2]uint64{missed[s.Tick()-1], sums[s.Tick()-1]})
			}
			sameList(t, slices.Collect(s.stopped.All()), 1398, 1399)
		}
	})
}
