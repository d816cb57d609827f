package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

const (
	// logged is how many ticks of records a room keeps, which is longer than a member may be silent.
	logged = 8192
	// repeats is how many packets in a row carry each record. After that a member must ask for it.
	repeats = 4
	// away is how long a player's input may be missed before they count as absent.
	away = time.Second
	// mostEarly is how long before it is due an input may come.
	mostEarly = 2 * time.Second
	// replayed is how many ticks a latecomer plays from the start, if that spares it a save.
	replayed = 300
	// tail is how long a match goes on with no players, for its spectators, who run behind.
	tail = 2 * time.Second
)

// room is one match.
type room struct {
	relay       *Relay
	code, about string
	log         *slog.Logger
	seats       []seat
	members     []*member // some may have left since the last update

	game         *wire.Hello // of the first player to come, or before that of a spectator, or nil
	start        uint64      // the digest of the world that the match begins with
	loaded       bool        // that is from a save
	awaited      bool        // it was opened before its players came, and waits for them
	begun, ended bool
	clock        time.Duration
	over         time.Duration // since its last player left

	starts roomStarts
	checks roomChecks
}

// seat is one player's records. Once written, a record never changes, which is why peers agree.
type seat struct {
	member  *member // or nil
	key     [16]byte
	used    bool
	records wire.Log
	head    int // the first tick that has no record
	present bool
	missed  int // in a row
}

func (r *room) join(m *member, hello *wire.Hello) (err error) {
	decides := r.game == nil || r.game.Spectate && !hello.Spectate
	if !decides {
		if why := unlike(r.game, hello); why != "" {
			return errors.New(why)
		}
	}
	if hello.Players != 0 && hello.Players != len(r.seats) {
		return fmt.Errorf("the match is for %d players, not %d", len(r.seats), hello.Players)
	}
	if m.seat, err = r.seatFor(hello); err != nil {
		return err
	}
	if decides {
		for _, early := range r.members {
			if why := unlike(hello, r.game); why != "" {
				early.refuse(why)
			}
		}
		r.game = hello
		r.startFrom(hello.Start, false)
		for i := range r.seats {
			r.seats[i].records = wire.NewLog(logged, hello.InputSize)
		}
	}
	if m.seat != spectator {
		s := &r.seats[m.seat]
		if s.member != nil {
			s.member.refuse("this player has joined again from elsewhere")
		}
		s.member, s.key, s.used, s.present = m, hello.Key, true, false
		if hello.Loaded && !r.loaded && !r.begun {
			r.startFrom(hello.Start, true)
		}
	}
	m.room, m.since, m.start, m.ready = r, r.relay.clock, hello.Start, hello.Start == r.start && r.due() <= replayed
	m.takeRecord = func(seat, tick int, record []byte) {
		if seat == m.seat && record[0] == wire.Given && r.begun && tick <= r.due()+ticksIn(mostEarly, r.game.Step) {
			r.seats[seat].take(tick, record, r.game.Step)
		}
	}
	r.members = append(r.members, m)
	r.log.Info("joined", "seat", m.seatName())
	return nil
}

// startFrom changes the world that the match will begin with.
func (r *room) startFrom(start uint64, loaded bool) {
	r.start, r.loaded, r.starts = start, loaded, roomStarts{id: r.starts.id}
	for _, m := range r.members {
		m.ready, m.since, m.down.Save = m.start == start && m.down.Save == 0, r.relay.clock, 0
	}
}

// seatFor prefers a player's own seat, and then one that nobody may come back to.
func (r *room) seatFor(hello *wire.Hello) (int, error) {
	if hello.Spectate {
		watching := 0
		for _, m := range r.members {
			if m.seat == spectator {
				watching++
			}
		}
		if watching >= maxSpectators {
			return 0, fmt.Errorf("the room has %d spectators already", maxSpectators)
		}
		return spectator, nil
	}
	for _, fits := range []func(seat) bool{
		func(s seat) bool { return s.used && s.key == hello.Key },
		func(s seat) bool { return s.member == nil && (!s.used || !r.begun) },
		func(s seat) bool { return s.member == nil },
	} {
		if i := slices.IndexFunc(r.seats, fits); i >= 0 {
			return i, nil
		}
	}
	return 0, errors.New("the room is full")
}

// due returns how many ticks are due.
func (r *room) due() int { return int(max(r.clock-countdown, 0) / r.game.Step) }

// take writes a player's input. They will not send any earlier one, so those are missed.
func (s *seat) take(tick int, record []byte, step time.Duration) {
	if s.missUntil(tick, step); tick == s.head {
		copy(s.records.At(tick), record)
		s.head, s.present, s.missed = tick+1, true, 0
	}
}

func (s *seat) missUntil(tick int, step time.Duration) {
	for ; s.head < tick; s.head++ {
		record := s.records.At(s.head)
		s.missed, s.present = s.missed+1, s.present && s.missed < ticksIn(away, step)
		if clear(record); s.present {
			record[0] = wire.Missed
		}
	}
}

func (r *room) update(elapsed time.Duration) {
	r.members = slices.DeleteFunc(r.members, func(m *member) bool { return m.room != r })
	now, players, ready, lively := r.relay.clock, 0, 0, false
	for i := range r.seats {
		if m := r.seats[i].member; m != nil {
			if players++; m.ready {
				ready, lively = ready+1, lively || now-m.heard < away
			}
		}
	}
	if ready == 0 && r.begun {
		r.over, lively = r.over+elapsed, true
		r.giveUpCode()
	}
	if watched := slices.ContainsFunc(r.members, func(m *member) bool { return m.ready }); r.over > tail || r.over > 0 && !watched || players == 0 && !r.awaited && !r.begun {
		r.end()
		return
	}
	if len(r.members) == 0 {
		r.game, r.loaded = nil, false // whoever comes next may have another game
		return
	}
	if ready == 0 && r.starts.file == nil { // whoever had the start has left without passing it on
		if i := slices.IndexFunc(r.seats, func(s seat) bool { return s.member != nil && s.member.down.Save == 0 }); i >= 0 {
			r.startFrom(r.seats[i].member.start, false)
		}
	}
	waiting := max(min(cmp.Or(r.game.Quorum, MaxPlayers), len(r.seats))-ready, 0)
	if !r.begun && waiting == 0 {
		r.begin()
	} else if r.begun && lively { // a match whose players have all frozen waits for them
		r.clock += elapsed
		r.passDeadlines()
	}
	if r.begun {
		waiting = 0
	}
	r.starts.update(r)
	r.checks.update(r)
	for _, m := range r.members {
		if m.room == r && now >= m.sendAt {
			m.sendAt = max(m.sendAt+r.game.Step, now+r.game.Step/2)
			r.report(m, waiting)
		}
	}
}

func (r *room) begin() {
	r.begun = true
	for i := range r.seats {
		s := &r.seats[i]
		s.present = s.member != nil && s.member.ready
	}
	r.log.Info("match began")
}

// giveUpCode lets another match begin under the same code.
func (r *room) giveUpCode() {
	if r.relay.byCode[r.code] == r {
		delete(r.relay.byCode, r.code)
	}
}

func (r *room) end() {
	r.ended = true
	r.giveUpCode()
	for _, m := range r.members {
		m.refuse("the match has ended")
	}
	r.log.Info("room closed")
}

// passDeadlines waits only for a player who is present, or is trying to be.
func (r *room) passDeadlines() {
	for i := range r.seats {
		s, due := &r.seats[i], r.due()
		if m := s.member; m != nil && m.ready && (s.present || r.relay.clock-m.heard < grace) {
			due -= ticksIn(grace, r.game.Step)
		} else {
			s.present = false
		}
		s.missUntil(due, r.game.Step)
	}
}

// report sends a member the latest records, and those that it has found missing.
func (r *room) report(m *member, waiting int) {
	d := &m.down
	d.Playing, d.Seat, d.Seats, d.Waiting, d.Clock, d.Echo = r.begun && m.ready, m.seat, len(r.seats), waiting, r.clock, 0
	if m.upAt != 0 {
		d.Echo = m.up.Clock + uint16((r.relay.clock - m.upAt).Milliseconds())
	}
	m.out.Write(d)
	earlier := &m.heads[m.sends%repeats]
	m.sends++
	for i := 0; d.Playing && i < len(r.seats); i++ {
		const mostAtOnce = 128
		s, have := &r.seats[i], m.up.Have[i]
		if s.head-have > logged {
			m.refuse("this peer has fallen too far behind")
			return
		}
		latest := max(have, min(earlier[i], s.head-1), s.head-mostAtOnce)
		listening := r.relay.clock-m.heard < away && m.tokens > burst/2
		if earlier[i] = s.head; listening && (m.up.Gaps>>i&1 != 0 || latest-have > mostAtOnce) {
			m.writeRuns(i, have, min(have+mostAtOnce, latest), s.records)
		}
		m.writeRuns(i, latest, s.head, s.records)
	}
	m.flush()
}

func (m *member) writeRuns(seat, first, end int, records wire.Log) {
	for first = m.out.WriteRun(seat, first, end, records); first < end; first = m.out.WriteRun(seat, first, end, records) {
		m.flush()
		m.tokens -= perPacket
		m.out.Write(&m.down)
	}
}
