package ecs_test

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// A topic is a list of hooks that is the world's or a relation's.
const (
	spawnTopic = iota
	despawnTopic
	parentTopic
	linkTopic   // and one more for each further relation
	unlinkTopic = linkTopic + relationKinds
	topics      = unlinkTopic + relationKinds
	ears        = 2 // hooks for each topic
)

// An ear is a scripted hook, which is told the entities of one change.
type ear func(entities ...int)

// subscribeTo scripts one hook of a topic. Each has another of the entities as its focus.
func (p *player) subscribeTo(topic, slot int, fn func(string, int)) {
	if fn == nil {
		p.subscribe(topic, slot, nil)
		return
	}
	p.subscribe(topic, slot, func(entities ...int) {
		fn(fmt.Sprint("topic ", topic, slot, entities), entities[slot*(len(entities)-1)])
	})
}

func (s *worldSubject) subscribe(topic, slot int, fn ear) {
	key := fmt.Sprint("topic", topic, slot)
	if s.stopListening(key); fn == nil {
		return
	}
	hear := func(entities ...ecs.Entity) {
		var numbers []int
		for _, e := range entities {
			numbers = append(numbers, s.number(e))
		}
		s.asHook(func() { fn(numbers...) })
	}
	one, two := func(e ecs.Entity) { hear(e) }, func(a, b ecs.Entity) { hear(a, b) }
	add := func() []func() {
		switch {
		case topic == spawnTopic:
			return []func(){s.w.OnSpawn(one)}
		case topic == despawnTopic:
			return []func(){s.w.OnDespawn(one)}
		case topic == parentTopic:
			return []func(){s.w.OnParent(func(child, before, now ecs.Entity) { hear(child, before, now) })}
		case topic < unlinkTopic:
			return []func(){s.relations[topic-linkTopic].onLink(two)}
		}
		return []func(){s.relations[topic-unlinkTopic].onUnlink(two)}
	}
	s.listeners = append(s.listeners, listener{key, add, add()})
}

type modelEar struct {
	slot int
	fn   ear // nil once it is cancelled
}

func (m *model) subscribe(topic, slot int, fn ear) {
	m.ears[topic] = slices.DeleteFunc(m.ears[topic], func(e *modelEar) bool {
		if e.slot == slot {
			e.fn = nil
		}
		return e.fn == nil
	})
	if fn != nil {
		m.ears[topic] = append(m.ears[topic], &modelEar{slot, fn})
	}
}

// modelCalls is the calls of hooks that are owed, oldest first.
type modelCalls []func()

// calls returns a call of each hook that a topic has now.
func (m *model) calls(topic int, entities ...int) (calls modelCalls) {
	for _, e := range m.ears[topic] {
		calls = append(calls, func() {
			if e.fn != nil {
				e.fn(entities...)
			}
		})
	}
	return calls
}

// tellAs makes the calls as hooks of e's pool.
func (m *model) tellAs(e int, calls *modelCalls) {
	m.inHook(m.entities[e].pool, func() { calls.tell() })
}

// tell reports whether any call was owed. The hooks may add more, or make the rest.
func (c *modelCalls) tell() (told bool) {
	for ; len(*c) > 0; told = true {
		call := (*c)[0]
		*c = (*c)[1:]
		call()
	}
	return told
}
