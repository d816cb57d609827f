package netplay

import (
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// donorTime is how long a player may take to send the next part of a file, before another is asked.
const donorTime = 3 * time.Second

// roomStarts gets the match's state from one player, for the members that lack it.
type roomStarts struct {
	id    int // of the latest
	fetch *wire.Fetch
	donor *member
	turn  int // the seat to ask next
	// file is the start whose ID is fileID. It is kept while any member is loading it, for up to joinTime.
	file   []byte
	fileID int
	fileAt time.Duration
}

func (s *roomStarts) update(r *room) {
	now, unserved, loading := r.relay.clock, false, false
	for _, m := range r.members {
		switch {
		case m.ready || m.room != r:
		case now-m.since > joinTime:
			m.refuse("no player sent this peer the state of the match in time")
		case s.file != nil:
			m.down.Save, loading = s.fileID, true
		default:
			unserved = true
		}
	}
	if !loading || now-s.fileAt > joinTime {
		s.file = nil
	}
	if !unserved {
		s.fetch = nil
		return
	}
	if s.fetch == nil || s.donor.room != r || now-s.fetch.Heard > donorTime {
		s.askNext(r)
	}
	if s.fetch == nil {
		return
	}
	if want := new(wire.Want); s.fetch.Want(want, now) {
		s.donor.send(want)
	}
	if file := s.fetch.Data(); file != nil {
		if ticks, made := ticksOf(file); made && !r.reaches(ticks) {
			s.askNext(r)
		} else {
			s.file, s.fileID, s.fileAt, s.fetch = file, s.id, now, nil
		}
	}
}

func (s *roomStarts) askNext(r *room) {
	s.fetch = nil
	for range r.seats {
		m := r.seats[s.turn%len(r.seats)].member
		if s.turn++; m != nil && m.ready && m.checks.differs == 0 {
			s.id++
			s.donor, s.fetch = m, wire.NewFetch(wire.File{ID: s.id}, r.relay.clock)
			return
		}
	}
}

// reaches reports whether the records go on from a start after some ticks.
func (r *room) reaches(ticks int) bool {
	for i := range r.seats {
		if head := r.seats[i].head; ticks > head || head-ticks > logged/2 {
			return false
		}
	}
	return true
}

// fileFor returns a file that a member has been told to fetch, or nil.
func (r *room) fileFor(m *member, file wire.File) []byte {
	switch {
	case file.Sums && file.ID == m.down.Differs && m.checks.fetch != nil:
		return m.checks.fetch.Data()
	case !file.Sums && !m.ready && file.ID == r.starts.fileID:
		return r.starts.file
	}
	return nil
}

// takePart gives a part to whatever asked that member for it.
func (r *room) takePart(from *member, part *wire.Part) error {
	if s := &r.starts; s.fetch != nil && s.donor == from {
		if err := s.fetch.Take(part, r.relay.clock); err != nil {
			return err
		}
	}
	for _, m := range r.members {
		if c := &m.checks; c.fetch != nil && c.witness == from {
			if err := c.fetch.Take(part, r.relay.clock); err != nil {
				return err
			}
		}
	}
	return nil
}
