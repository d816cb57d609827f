package ecs_test

import (
	"slices"
	"strconv"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

// The model's world has two schedules, each of which sends an event in every second
// tick of its own, and two readers, of which the second keeps all.
type tickSubject interface {
	tick(schedule, n int)
	send()
	read(reader int) (events int, missed uint64)
}

func tickActions() []action {
	return []action{
		{often{1, 0, 1, 0, 0}, func(p *player, _ int) {
			n := 1
			if p.next(4) == 0 && p.depth == 0 && p.pulled == [pulls]*pulled{} {
				n = 1201
			}
			p.tick(p.next(2), n)
			p.send()
			if p.note("tick", n); p.next(3) == 0 {
				p.note(p.read(p.next(2)))
			}
		}},
	}
}

type beat struct{}

type worldClock struct {
	schedules [2]*ecs.Schedule
	readers   [2]*ecs.Reader[beat]
}

func (s *worldSubject) makeClock() {
	for i := range 2 {
		name := strconv.Itoa(i)
		s.clock.schedules[i], s.clock.readers[i] = ecs.NewSchedule(s.w, time.Second), ecs.EventsOf[beat](s.w).NewReader(name)
	}
	sender := ecs.Every(2, ecs.SystemFunc(func(ecs.Tick) { s.send() }))
	s.clock.schedules[0].Add("0", sender)
	// The second has parallel systems, which run at once in a twin that has workers.
	s.clock.schedules[1].AddParallel("1", func(w *ecs.World) ecs.SystemFunc {
		ecs.EventsOf[beat](w)
		return sender.Update
	})
	s.clock.schedules[1].AddParallel("looker", func(w *ecs.World) ecs.SystemFunc {
		all := ecs.NewQuery0(w)
		return func(ecs.Tick) { all.Chunks(func([]ecs.Entity) {}) }
	})
	s.clock.readers[1].KeepAll()
}

func (s *worldSubject) send() { ecs.EventsOf[beat](s.w).Send(beat{}) }

func (s *worldSubject) tick(schedule, n int) {
	for range n {
		s.clock.schedules[schedule].Tick()
	}
}

func (s *worldSubject) read(reader int) (int, uint64) {
	r := s.clock.readers[reader]
	return len(slices.Collect(r.All())), r.Missed()
}

type modelClock struct {
	now, recent, idle, missed int
	unread                    [2]int
	schedules                 [2]struct{ count, last, period int }
}

func (m *model) send() {
	m.clock.recent++
	m.clock.unread[0]++
	m.clock.unread[1]++
}

func (m *model) tick(schedule, n int) {
	c := &m.clock
	for s := &c.schedules[schedule]; n > 0; n-- {
		if s.period == 0 {
			s.count, s.last = c.now, c.now-1
		}
		if s.period, s.last = 2*(c.now-s.last), c.now; s.count%2 == 0 {
			m.send()
		}
		if c.recent > 0 && c.unread[0] > 0 {
			if c.idle++; c.idle > 600+max(c.schedules[0].period, c.schedules[1].period) {
				c.missed, c.unread[0] = c.missed+c.unread[0]-c.recent, c.recent
			}
		}
		s.count, c.now, c.recent = s.count+1, c.now+1, 0
	}
}

func (m *model) read(reader int) (events int, missed uint64) {
	c := &m.clock
	if events, c.unread[reader] = c.unread[reader], 0; reader == 0 {
		c.idle, missed = 0, uint64(c.missed)
	}
	return events, missed
}
