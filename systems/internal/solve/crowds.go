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
	give, leeway  float64 // those of the mover
	leader, count int32
	against, push float64
}

// join makes it a crowd of one.
func (e *member) join(m *Mover, i int32) {
	e.unpushed, e.give, e.leeway, e.leader, e.count, e.against, e.push = m.At, m.give, m.leeway, i, 0, 0, 0
}

func (s *Step) leaderOf(i int32) int32 {
	for members := s.members; members[i].leader != i; i = members[i].leader {
		members[i].leader = members[members[i].leader].leader
	}
	return i
}

func (s *Step) brakeCrowds() {
	for i := range s.pairs {
		if p := &s.pairs[i]; !s.anyFalling || s.Movers[p.a].down == (space.Vec{}) && s.Movers[p.b].down == (space.Vec{}) {
			a, b := s.leaderOf(p.a), s.leaderOf(p.b)
			s.members[max(a, b)].leader = min(a, b)
		}
	}
	for i := range s.members {
		m := &s.members[i]
		m.leader = s.members[m.leader].leader // which is earlier, and so names the crowd's by now
		crowd, push := &s.members[m.leader], s.places[i].Sub(m.unpushed)
		crowd.count++
		crowd.against -= s.velocities[i].Dot(push) / m.give
		crowd.push += push.Dot(push) / m.give
	}
	for i := range s.members {
		m := &s.members[i]
		if crowd := &s.members[m.leader]; crowd.count >= leastCrowd && crowd.against > 0 && crowd.push > 0 {
			s.velocities[i] = s.velocities[i].Add(s.places[i].Sub(m.unpushed).Scale(crowd.against / crowd.push))
		}
	}
}
