package ecs_test

import (
	"iter"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
)

// The relations, in the order that a world makes them, which is that of a death's unlinking.
const (
	plainRelation = iota // its type has CopyFrom, and is a component too
	exclusiveRelation
	fatalRelation // DespawnWithTarget
	relationKinds
)

type (
	modelAim   struct{ N int }
	modelLeash struct{ Text string }
)

type relationSubject interface {
	link(relation, source, target, value int) bool
	unlink(relation, source, target int) bool
	target(relation, source int) int
	links(relation, e int, sources bool, body func(other int, value reader) bool)
}

func relationActions() []action {
	link := func(p *player, source, target int) {
		r := p.relation()
		p.note("link", r, source, target, p.link(r, source, target, p.next(100)))
	}
	return []action{
		{often{3, 2, 1, 10, 1}, func(p *player, _ int) { link(p, p.entity(), p.entity()) }},
		{often{1, 1, 0, 5, 0}, func(p *player, _ int) { link(p, p.entity(), p.hub()) }},
		{often{1, 0, 0, 4, 0}, func(p *player, _ int) { link(p, p.hub(), p.entity()) }},
		{often{1, 0, 0, 2, 0}, func(p *player, _ int) { p.note("unlink", p.unlink(p.relation(), p.entity(), p.linked())) }},
		{often{1, 0, 0, 2, 0}, func(p *player, _ int) { p.note("unlink", p.unlink(p.relation(), p.linked(), p.entity())) }},
		{often{1, 1, 1, 2, 0}, func(p *player, _ int) {
			r, e := p.relation(), p.linked()
			p.note("unlink first", p.unlink(r, e, p.target(r, e)))
		}},
		{often{1, 1, 0, 2, 0}, func(p *player, _ int) { p.note("despawn target", p.despawn(p.target(p.relation(), p.entity()))) }},
		// In a hook, this kills a source that other hooks have yet to hear of.
		{often{1, 3, 0, 1, 0}, func(p *player, _ int) {
			source, target := p.entity(), p.entity()
			p.note("tie", p.link(fatalRelation, source, target, 1))
			p.note("despawn target", p.despawn(target))
		}},
		{often{1, 0, 1, 6, 0}, func(p *player, _ int) {
			p.eachLink(p.relation(), p.linked(), p.next(2) == 0, p.body)
			p.note("links")
		}},
	}
}

func (p *player) relation() int { return p.next(relationKinds) }
func (p *player) hub() int      { return p.born()/8*8 - 1 }

// linked favours those that are likely to have links.
func (p *player) linked() int {
	if p.next(2) == 0 {
		return p.hub()
	}
	return p.entity()
}

// eachLink reads each value before and after its turn, in which the link may go.
func (p *player) eachLink(relation, e int, sources bool, body func(int) bool) {
	p.links(relation, e, sources, func(other int, value reader) bool {
		p.note("link of", e, other, value())
		more := body(other)
		p.note("link was", value())
		return more
	})
}

// worldRelation lets the script treat a relation's values as numbers.
type worldRelation struct {
	link             func(source, target ecs.Entity, value int) bool
	unlink           func(source, target ecs.Entity) bool
	get              func(source, target ecs.Entity) int
	target           func(source ecs.Entity) ecs.Entity
	links            func(e ecs.Entity, sources bool) iter.Seq2[ecs.Entity, reader]
	onLink, onUnlink func(func(source, target ecs.Entity)) func()
}

func worldRelationOf[T any](r *ecs.Relation[T], from func(int) T, to func(*T) int) worldRelation {
	return worldRelation{
		link: func(source, target ecs.Entity, n int) bool { return r.Link(source, target, from(n)) },
		get: func(source, target ecs.Entity) int {
			if v := r.Get(source, target); v != nil {
				return to(v)
			}
			return noValue
		},
		links: func(e ecs.Entity, sources bool) iter.Seq2[ecs.Entity, reader] {
			list := r.Targets(e)
			if sources {
				list = r.Sources(e)
			}
			return func(yield func(ecs.Entity, reader) bool) {
				list(func(other ecs.Entity, v *T) bool { return yield(other, func() int { return to(v) }) })
			}
		},
		unlink: r.Unlink, target: r.Target, onLink: r.OnLink, onUnlink: r.OnUnlink,
	}
}

func worldRelations[Aim ~struct{ N int }, Leash ~struct{ Text string }](w *ecs.World) [relationKinds]worldRelation {
	return [...]worldRelation{
		worldRelationOf(ecs.RelationOf[Trail](w), func(n int) Trail { return Trail{Points: []int{n}} }, func(v *Trail) int { return v.Points[0] }),
		worldRelationOf(ecs.RelationOf[Aim](w, ecs.Exclusive()), func(n int) Aim { return Aim{n} }, func(v *Aim) int { return modelAim(*v).N }),
		worldRelationOf(ecs.RelationOf[Leash](w, ecs.DespawnWithTarget()),
			func(n int) Leash { return Leash{strings.Repeat("x", n)} }, func(v *Leash) int { return len(modelLeash(*v).Text) }),
	}
}

func (s *worldSubject) link(r, source, target, v int) bool {
	return s.relations[r].link(s.handle(source), s.handle(target), v)
}

func (s *worldSubject) unlink(r, source, target int) bool {
	return s.relations[r].unlink(s.handle(source), s.handle(target))
}

func (s *worldSubject) target(r, e int) int { return s.number(s.relations[r].target(s.handle(e))) }

func (s *worldSubject) links(r, e int, sources bool, body func(int, reader) bool) {
	s.relations[r].links(s.handle(e), sources)(func(other ecs.Entity, value reader) bool { return body(s.number(other), value) })
}

// describeLinks opens no loop, since the end of one would tidy the world.
func (s *worldSubject) describeLinks(d *description, source int) {
	for r := range s.relations {
		if first := s.target(r, source); first != nobody {
			d.add(" relation, first", r, first)
			for target, e := range s.handles {
				if v := s.relations[r].get(s.handles[source], e); v != noValue {
					d.add(" to", target, v)
				}
			}
		}
	}
}

type modelLink struct{ source, target, value int }

func (m *model) describeLinks(d *description, source int) {
	for r := range relationKinds {
		if first := m.target(r, source); first != nobody {
			d.add(" relation, first", r, first)
			list := m.linksOf(r, source, false)
			slices.SortFunc(list, func(a, b *modelLink) int { return a.target - b.target })
			for _, l := range list {
				d.add(" to", l.target, l.value)
			}
		}
	}
}

// linksOf lists the links from e, or those to it, in the order made.
func (m *model) linksOf(r, e int, sources bool) (list []*modelLink) {
	for _, l := range m.relations[r] {
		if sources && l.target == e || !sources && l.source == e {
			list = append(list, l)
		}
	}
	return list
}

func (m *model) findLink(r, source, target int) *modelLink {
	for _, l := range m.linksOf(r, source, false) {
		if l.target == target {
			return l
		}
	}
	return nil
}

func (m *model) target(r, source int) int {
	if list := m.linksOf(r, source, false); len(list) > 0 {
		return list[0].target
	}
	return nobody
}

func (m *model) link(r, source, target, value int) bool {
	if !m.alive(source) || !m.alive(target) {
		return false
	}
	if l := m.findLink(r, source, target); l != nil {
		l.value = value
	} else {
		if old := m.linksOf(r, source, false); r == exclusiveRelation && len(old) > 0 {
			m.cutLink(r, old[0])
		}
		m.relations[r] = append(m.relations[r], &modelLink{source, target, value})
		m.linkNews[r] = append(m.linkNews[r], m.calls(linkTopic+r, source, target)...)
	}
	m.tellAs(source, &m.linkNews[r])
	return true
}

func (m *model) unlink(r, source, target int) bool {
	l := m.findLink(r, source, target)
	if l == nil || !m.alive(source) || !m.alive(target) {
		return false
	}
	m.cutLink(r, l)
	m.tellAs(source, &m.linkNews[r])
	return true
}

func (m *model) cutLink(r int, l *modelLink) {
	m.relations[r] = slices.DeleteFunc(m.relations[r], func(o *modelLink) bool { return o == l })
	m.linkNews[r] = append(m.linkNews[r], m.calls(unlinkTopic+r, l.source, l.target)...)
}

// dropLinks follows the hooks of e's death, and returns the sources that it has condemned.
func (m *model) dropLinks(e int) (condemned []int) {
	for r := range relationKinds {
		for {
			list := append(m.linksOf(r, e, false), m.linksOf(r, e, true)...)
			if len(list) == 0 {
				break
			}
			l := list[0]
			if r == fatalRelation && m.alive(l.source) {
				if m.tellGains(l.source, anyKind) {
					continue // they may have killed it
				}
				m.condemn(l.source, false)
				condemned = append(condemned, l.source)
			}
			m.cutLink(r, l)
			m.tellAs(e, &m.linkNews[r])
		}
	}
	return condemned
}

func (m *model) links(r, e int, sources bool, body func(int, reader) bool) {
	m.inLoop(func() {
		for _, l := range m.linksOf(r, e, sources) {
			other := l.target
			if sources {
				other = l.source
			}
			if slices.Contains(m.relations[r], l) && m.alive(other) && !body(other, func() int { return l.value }) {
				return
			}
		}
	})
}
