package ecs_test

import (
	"slices"
	"strconv"

	"github.com/respawn-ecs/respawn/pools"
)

// description is the state after a step, as text. There is one for every step, so
// it reuses its memory and avoids fmt, which would be most of the cost of a script.
type description []byte

func (d *description) add(label string, numbers ...int) {
	*d = append(*d, label...)
	for _, n := range numbers {
		*d = strconv.AppendInt(append(*d, ' '), int64(n), 10)
	}
}

// entityFacts is all that can be read of an entity. Those of one that has gone are noFacts.
type entityFacts struct {
	alive, enabled bool
	pool, parent   int
	values         [kinds]int
}

const noValue = -1

var noFacts = entityFacts{pool: noPool, parent: nobody, values: [kinds]int(slices.Repeat([]int{noValue}, kinds))}

func (d *description) entity(e int, f entityFacts) {
	if f == noFacts {
		return
	}
	if d.add("\nentity", e); !f.alive {
		d.add(" dying")
	}
	if !f.enabled {
		d.add(" disabled")
	}
	d.add(" pool", f.pool)
	d.add(" parent", f.parent)
	d.add(" values", f.values[:]...)
}

func (d *description) pool(s pools.Stats) {
	d.add("\nlive, idle, peak", s.Live, s.Idle, s.Peak)
	d.add(" hits, misses, rejected, evicted, disposed", int(s.Hits), int(s.Misses), int(s.Rejected), int(s.Evicted), int(s.Disposed))
}

func (s *worldSubject) describe() []byte {
	check(s.w.CheckInvariants())
	s.checkPairs()
	s.text = s.text[:0]
	d := &s.text
	for i, e := range s.handles {
		f := noFacts
		f.alive, f.pool, f.parent = s.w.Alive(e), slices.Index(s.pools, s.w.PoolOf(e)), s.number(s.w.Parent(e))
		f.enabled = s.w.Enabled(e)
		for k := range s.kinds {
			if v, has := s.kinds[k].get(e); has {
				f.values[k] = v
			}
		}
		d.entity(i, f)
		s.describeLinks(d, i)
	}
	for _, p := range s.pools {
		d.pool(p.Stats())
	}
	d.add("\nalive, then by filter", s.w.Len())
	for _, q := range s.queries {
		d.add("", q.count())
	}
	return *d
}

func (m *model) describe() []byte {
	m.text = m.text[:0]
	d, counts := &m.text, make([]int, 1+len(filters))
	for n, e := range m.entities {
		if e.gone {
			continue
		}
		f := noFacts
		f.alive, f.enabled, f.pool, f.parent = m.alive(n), !e.disabled, e.pool, e.parent
		for k, v := range e.values {
			f.values[k] = v
		}
		d.entity(n, f)
		if m.describeLinks(d, n); f.alive {
			counts[0]++
		}
		for f := range filters {
			if m.matches(n, f) {
				counts[1+f]++
			}
		}
	}
	for _, p := range m.pools {
		d.pool(p.stats)
	}
	d.add("\nalive, then by filter", counts...)
	return *d
}
