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
	squeeze       float32 // see holdJammed
	count         int32
	against, push float64
}

// join makes it a crowd of one.
func (e *member) join(m *Mover) {
	e.unpushed, e.give, e.leeway, e.count, e.against, e.push = m.At, m.give, m.leeway, 0, 0, 0
	e.squeeze = 0
}

func leaderOf(leaders []int32, i int32) int32 {
	for ; leaders[i] != i; i = leaders[i] {
		leaders[i] = leaders[leaders[i]]
	}
	return i
}

// findLeaders gives each mover one that is earlier in its crowd, or itself if it is the first.
func (s *Step) findLeaders() []int32 {
	s.leaders = space.WithRoom(s.leaders[:0], len(s.members))[:len(s.members)]
	leaders := s.leaders
	for i := range leaders {
		leaders[i] = int32(i)
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		if leaders[leaders[p.a]] == leaders[leaders[p.b]] || p.touches == 0 {
			continue
		}
		if !s.anyFalling || s.Movers[p.a].down == (space.Vec{}) && s.Movers[p.b].down == (space.Vec{}) {
			a, b := leaderOf(leaders, p.a), leaderOf(leaders, p.b)
			leaders[max(a, b)] = min(a, b)
		}
	}
	return leaders
}

func (s *Step) brakeCrowds() {
	leaders, members := s.findLeaders(), s.members
	for i := range leaders {
		leaders[i] = leaders[leaders[i]] // which is earlier, and so names the crowd's by now
	}
	for i, leader := range leaders {
		m := &members[i]
		crowd, push, mass := &members[leader], s.places[i].Sub(m.unpushed), 1/m.give
		crowd.count++
		crowd.against -= float64(s.velocities[i].Dot(push) * mass)
		crowd.push += float64(push.Dot(push) * mass)
	}
	s.Crew.Each(s, len(leaders), (*Step).brakeSome)
}

func (s *Step) brakeSome(from, to int) {
	for i := from; i < to; i++ {
		if crowd := &s.members[s.leaders[i]]; crowd.count >= leastCrowd && crowd.against > 0 && crowd.push > 0 {
			s.velocities[i] = s.velocities[i].Add(s.places[i].Sub(s.members[i].unpushed).Scale(crowd.against / crowd.push))
		}
	}
}
