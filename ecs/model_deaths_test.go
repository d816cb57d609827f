package ecs_test

import (
	"fmt"
	"slices"
)

func (m *model) despawn(e int) bool {
	if !m.alive(e) {
		return false
	}
	if m.tellGains(e, anyKind); m.alive(e) {
		m.kill(e, false)
	}
	return true
}

func (m *model) kill(e int, evicted bool) {
	m.inLoop(func() {
		m.condemn(e, evicted)
		m.finish(e)
	})
}

func without(list []int, e int) []int {
	return slices.DeleteFunc(list, func(o int) bool { return o == e })
}

func (m *model) condemn(e int, evicted bool) {
	m.entities[e].dying = true
	if pool := m.entities[e].pool; pool != noPool {
		p := &m.pools[pool]
		if p.order = without(p.order, e); !evicted {
			p.stats.Live--
			p.stats.Idle++
			p.shed()
		}
	}
}

func (m *model) finish(n int) {
	e := m.entities[n]
	for len(e.children) > 0 {
		child := e.children[0]
		if m.entities[child].mourned {
			m.attach(child, nobody)
			continue
		}
		if m.tellGains(child, anyKind) {
			continue // they may have moved or killed it
		}
		if m.alive(child) {
			m.condemn(child, false)
		}
		m.finish(child)
	}
	if !e.mourned {
		e.mourned = true
		m.inHook(e.pool, func() {
			if fn := m.hooks[e.pool]; fn != nil {
				(*fn)(fmt.Sprint("pool", e.pool, " out"), n)
			}
			calls := m.calls(despawnTopic, n)
			calls.tell()
			for _, k := range kindsByName {
				if news := e.leaving[k]; news != nil {
					news.tell()
				} else if _, has := e.values[k]; has {
					m.news(n, k, "out").tell()
				}
			}
		})
	}
	m.attach(n, nobody)
	sources := m.dropLinks(n)
	e.gone = true
	clear(e.values)
	for _, source := range slices.Backward(sources) {
		m.finish(source)
	}
}

func (m *model) clear(pool int) {
	m.inLoop(func() {
		for n, e := range m.entities {
			if pool == noPool || e.pool == pool {
				m.despawn(n)
			}
		}
	})
}
