package netplay

import (
	"fmt"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// Each member reports a digest of each block of confirmed ticks. The one that most players
// give is right, and a member with another is out. If no digest has the most, all of those players are.
const (
	// voteTime is how long after a block is due its votes are counted.
	voteTime = 1500 * time.Millisecond
	// remembered is how many blocks are kept.
	remembered = 32
)

type roomChecks struct {
	counted int // the last block that has been
	blocks  [remembered]verdict
}

type verdict struct {
	block int
	sum   uint64
	tie   bool
}

type memberChecks struct {
	votes [remembered]vote
	// differs is the block in which it does, or 0. Its witness voted otherwise, and is asked for the details.
	differs int
	witness *member
	fetch   *wire.Fetch
	since   time.Duration
}

type vote struct {
	block int
	sum   uint64
}

func (c *roomChecks) vote(m *member, b int, sum uint64) {
	if v := &m.checks.votes[b%remembered]; b > v.block && b <= m.room.due()/block+remembered/2 {
		if *v = (vote{b, sum}); b <= c.counted {
			c.judge(m, b)
		}
	}
}

// voted returns a member's digest of a block, if it has given one.
func (m *member) voted(b int) (uint64, bool) {
	v := m.checks.votes[b%remembered]
	return v.sum, v.block == b
}

func (c *roomChecks) update(r *room) {
	for (c.counted+1)*block+ticksIn(voteTime, r.game.Step) <= r.due() {
		c.counted++
		c.count(r, c.counted)
		for _, m := range r.members {
			if m.room == r {
				c.judge(m, c.counted)
			}
		}
	}
	for _, m := range r.members {
		if m.room == r && m.checks.differs != 0 {
			r.explain(m)
		}
	}
}

func (c *roomChecks) count(r *room, b int) {
	var all [MaxPlayers]uint64
	sums, voters := all[:0], 0
	for i := range r.seats {
		if m := r.seats[i].member; m != nil && m.checks.differs == 0 {
			voters++
			if sum, voted := m.voted(b); voted {
				sums = append(sums, sum)
			}
		}
	}
	if len(sums) == 1 && voters > 2 { // one may not outvote those who are late
		return
	}
	v, most := &c.blocks[b%remembered], 0
	for _, sum := range sums {
		votes := 0
		for _, other := range sums {
			if other == sum {
				votes++
			}
		}
		if votes > most {
			*v, most = verdict{b, sum, false}, votes
		} else if votes == most && sum != v.sum {
			v.tie = true
		}
	}
}

func (c *roomChecks) judge(m *member, b int) {
	v, r := c.blocks[b%remembered], m.room
	sum, voted := m.voted(b)
	if !voted || v.block != b || m.checks.differs != 0 || sum == v.sum && !v.tie {
		return
	}
	m.checks.differs, m.checks.since = b, r.relay.clock
	for i := range r.seats {
		if other := r.seats[i].member; other != nil {
			if theirs, voted := other.voted(b); voted && theirs != sum && (v.tie || theirs == v.sum) {
				m.checks.witness, m.checks.fetch = other, wire.NewFetch(wire.File{Sums: true, ID: b}, r.relay.clock)
			}
		}
	}
	r.log.Warn("a peer is out of step", "seat", m.seatName(), "by tick", b*block)
}

// explain lets a member find how it differs. It will then leave, so it is told once it has been a witness itself.
func (r *room) explain(m *member) {
	c, now := &m.checks, r.relay.clock
	if c.fetch == nil || now-c.since > 3*donorTime {
		m.refuse(fmt.Sprintf("this peer's world differs from the others' by tick %d", c.differs*block))
		return
	}
	if want := new(wire.Want); c.witness.room == r && c.fetch.Want(want, now) {
		c.witness.send(want)
	}
	needed := slices.ContainsFunc(r.members, func(o *member) bool { return o.checks.witness == m && o.checks.fetch.Data() == nil })
	if c.fetch.Data() != nil && !needed {
		m.down.Differs = c.differs
	}
}
