package ecs_test

import (
	"fmt"
	"slices"
)

// kindsByName is the order in which the observers of a spawn or a death run.
var kindsByName = [kinds]int{5, 1, 2, 4, 0, 3}

const anyKind = -1

type modelObserver struct {
	pair, kind int
	fn         func(string, int)
}

// modelNews is a gain or loss, and the observers that have yet to hear of it.
type modelNews struct {
	entity, kind int
	what         string
	unheard      []modelObserver
}

func (m *model) observe(pair, k int, fn func(string, int)) {
	m.observers = slices.DeleteFunc(m.observers, func(o modelObserver) bool { return o.pair == pair })
	if fn != nil {
		m.observers = append(m.observers, modelObserver{pair, k, fn})
	}
}

func (m *model) news(e, k int, what string) *modelNews {
	return &modelNews{e, k, what, slices.DeleteFunc(slices.Clone(m.observers), func(o modelObserver) bool { return o.kind != k })}
}

// tell reports whether any observer had yet to hear.
func (n *modelNews) tell() (told bool) {
	for ; len(n.unheard) > 0; told = true {
		o := n.unheard[0]
		n.unheard = n.unheard[1:]
		o.fn(fmt.Sprint("pair", o.pair, " ", n.what), n.entity)
	}
	return told
}

func (m *model) gain(e, k int) *modelNews {
	news := m.news(e, k, "in")
	m.entities[e].gains = append(m.entities[e].gains, news)
	return news
}

// tellGains comes before e dies or loses k.
func (m *model) tellGains(e, k int) (told bool) {
	for _, news := range m.entities[e].gains {
		if k == anyKind || news.kind == k {
			told = news.tell() || told
		}
	}
	return told
}
