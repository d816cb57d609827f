package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// Sharing velocities pair by pair reaches only a few movers deep in a tick, so the
// outside of a large crowd would keep pressing on until its middle collapsed. But
// the pushes that have just parted a crowd show where its pressure is. So each mover
// is also sped up along its push, by one factor for the whole crowd: that which
// leaves it the least energy. It is zero for a crowd at rest.

// leastCrowd is the fewest movers that need this.
const leastCrowd = 16

// member is a mover's part in a crowd, which is the movers with no gravity that
// touch each other. Its leader holds the sums.
type member struct {
	unpushed      space.Vec
	leader, count int32
	against, push float64
}

func (s *Step) noteUnpushed() {
	s.members = space.WithRoom(s.members[:0], len(s.Movers))[:len(s.Movers)]
	for i := range s.Movers {
		s.members[i] = member{unpushed: s.Movers[i].At, leader: int32(i)}
	}
}

func (s *Step) leaderOf(i int32) int32 {
	for members := s.members; members[i].leader != i; i = members[i].leader {
		members[i].leader = members[members[i].leader].leader
	}
	return i
}

func (s *Step) brakeCrowds() {
	for i := range s.pairs {
		if p := &s.pairs[i]; s.Movers[p.a].down == (space.Vec{}) && s.Movers[p.b].down == (space.Vec{}) {
			a, b := s.leaderOf(p.a), s.leaderOf(p.b)
			s.members[max(a, b)].leader = min(a, b)
		}
	}
	for i := range s.Movers {
		m, crowd := &s.Movers[i], &s.members[s.leaderOf(int32(i))]
		push := m.At.Sub(s.members[i].unpushed)
		crowd.count++
		crowd.against -= m.Velocity.Dot(push) / m.give
		crowd.push += push.Dot(push) / m.give
	}
	for i := range s.Movers {
		if m, crowd := &s.Movers[i], &s.members[s.leaderOf(int32(i))]; crowd.count >= leastCrowd && crowd.against > 0 && crowd.push > 0 {
			m.Velocity = m.Velocity.Add(m.At.Sub(s.members[i].unpushed).Scale(crowd.against / crowd.push))
		}
	}
}
