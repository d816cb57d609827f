package ecs_test

import (
	"fmt"
	"slices"
)

// kindsByName is the order in which the observers of a spawn or a death run.
var kindsByName = [kinds]int{5, 1, 2, 4, 0, 3}

const (
	anyKind     = -1
	spawnItself = -2 // the kind of the news that World.OnSpawn hears
)

type modelObserver struct {
	pair, kind int
	fn         func(string, int)
}

// modelNews is a gain or loss, and the observers that have yet to hear of it.
type modelNews struct {
	kind int
	modelCalls
}

func (m *model) observe(pair, k int, fn func(string, int)) {
	m.observers = slices.DeleteFunc(m.observers, func(o modelObserver) bool { return o.pair == pair })
	if fn != nil {
		m.observers = append(m.observers, modelObserver{pair, k, fn})
	}
}

func (m *model) news(e, k int, what string) *modelNews {
	news := &modelNews{kind: k}
	for _, o := range m.observers {
		if o.kind == k {
			news.modelCalls = append(news.modelCalls, func() { o.fn(fmt.Sprint("pair", o.pair, " ", what), e) })
		}
	}
	return news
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
