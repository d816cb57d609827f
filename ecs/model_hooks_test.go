package ecs_test

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// listener is a hook or two, and the way to add them to another world.
type listener struct {
	key     string
	add     func() (cancels []func())
	cancels []func()
}

func (s *worldSubject) listening(key string) int {
	return slices.IndexFunc(s.listeners, func(l listener) bool { return l.key == key })
}

func (s *worldSubject) stopListening(key string) {
	if i := s.listening(key); i >= 0 {
		for _, cancel := range s.listeners[i].cancels {
			cancel()
		}
		s.listeners = slices.Delete(s.listeners, i, i+1)
	}
}

func (s *worldSubject) listen(key string, fn func(string, int), add func(in, out func(ecs.Entity)) []func()) {
	if s.stopListening(key); fn != nil {
		tell := func(what string) func(ecs.Entity) {
			return func(e ecs.Entity) { s.asHook(func() { fn(key+what, s.number(e)) }) }
		}
		both := func() []func() { return add(tell(" in"), tell(" out")) }
		s.listeners = append(s.listeners, listener{key, both, both()})
	}
}

func (s *worldSubject) hook(pool int, fn func(string, int)) {
	if key := fmt.Sprint("pool", pool); (fn == nil) != (s.listening(key) < 0) {
		s.listen(key, fn, func(in, out func(ecs.Entity)) []func() {
			return []func(){s.pools[pool].OnSpawn(in), s.pools[pool].OnDespawn(out)}
		})
	}
}

// pairing checks a pair of observers without the model: for each entity they
// alternate from the add, see the value, and are up to date once no hook runs.
type pairing struct {
	kind
	holders map[ecs.Entity]bool // as the pair has heard
}

func (p *pairing) hear(gained bool, then func(ecs.Entity)) func(ecs.Entity) {
	return func(e ecs.Entity) {
		if _, has := p.get(e); !has || p.holders[e] == gained {
			panic(fmt.Sprintf("an observer is out of turn for %v: gained %t, readable %t", e, gained, has))
		}
		p.holders[e] = gained
		then(e)
	}
}

func (s *worldSubject) observe(pair, k int, fn func(string, int)) {
	s.pairs[pair] = nil
	s.listen(fmt.Sprint("pair", pair), fn, func(in, out func(ecs.Entity)) []func() {
		p := &pairing{kind: s.kinds[k]}
		s.pairs[pair] = p
		s.catchUp(p)
		return p.observe(p.hear(true, func(e ecs.Entity) {
			if !s.w.Alive(e) {
				panic("an add observer ran for the dead")
			}
			in(e)
		}), p.hear(false, out))
	})
}

// catchUp is for changes that observers do not hear of.
func (s *worldSubject) catchUp(pairs ...*pairing) {
	for _, p := range pairs {
		if p != nil {
			p.holders = map[ecs.Entity]bool{}
			for _, e := range s.handles {
				_, p.holders[e] = p.get(e)
			}
		}
	}
}

func (s *worldSubject) checkPairs() {
	for _, p := range s.pairs {
		for i := 0; p != nil && s.inHooks == 0 && i < len(s.handles); i++ {
			if _, has := p.get(s.handles[i]); has != p.holders[s.handles[i]] {
				panic(fmt.Sprint("an observer has missed a change to ", i))
			}
		}
	}
}
