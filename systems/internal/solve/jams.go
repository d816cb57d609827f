package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// A game that sets velocities afresh in each tick undoes the braking of a crowd, and
// no number of pushes would stop its middle from collapsing. So a mover that is still
// squeezed after the first pushes gives up some of its path, like a car in a queue.

const (
	// jamPass is the pass of pushes before which that happens.
	jamPass = 3
	// Overlaps of up to this share of two radii do not count.
	slight = 0.02
)

// A mover keeps its path until it is squeezed by one share of its width, and has lost it all by another.
const unhindered, jammed = 0.05, 0.2

// holdJammed counts only the pairs that are closing, so that a burst can fly apart.
func (s *Step) holdJammed() {
	members, squeezed := s.members, false
	for i := range s.pairs {
		p := &s.pairs[i]
		if depth := p.depth - float32(slight*p.reach); depth > 0 && p.closing(s.velocities) > 0 {
			members[p.a].squeeze += float32(depth * p.shareA)
			members[p.b].squeeze += float32(depth * p.shareB)
			squeezed = true
		}
	}
	for i := 0; squeezed && i < len(members); i++ {
		e := &members[i]
		if !(float64(e.squeeze) > max(0, float64(unhindered*float64(s.discs[i].radius)))) {
			continue
		}
		m := &s.Movers[i]
		reach := m.Reach()
		if lost := (float64(e.squeeze)/min(reach.X, reach.Y) - unhindered) / (jammed - unhindered); lost > 0 && m.down == (space.Vec{}) {
			s.places[i] = s.places[i].Sub(e.unpushed.Sub(m.start).Scale(min(lost, 1)))
		}
	}
}
