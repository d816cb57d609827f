package ecs

import "github.com/respawn-ecs/respawn/ecs/internal/hook"

// news is changes that hooks of type F are to hear of in the order that they
// happened. When a hook makes another, the rest of the older ones are told first.
type news[F any] struct {
	items []newsItem[F]
	told  int // how many of those every hook has heard
}

type newsItem[F any] struct {
	entities [3]Entity
	unheard  hook.List[F]
}

func (n *news[F]) reserve() {
	if n.items == nil {
		n.items = make([]newsItem[F], 0, nestedDeaths)
	}
}

// add notes a change for a list of hooks, if there are any.
func (n *news[F]) add(hooks hook.List[F], a, b, c Entity) {
	if len(hooks) > 0 {
		n.items = append(n.items, newsItem[F]{[3]Entity{a, b, c}, hooks})
	}
}

// tell runs the hooks as those of p. A panic drops what is left.
func (n *news[F]) tell(p *Pool, call func(F, [3]Entity)) {
	defer func() { n.items, n.told = n.items[:0], 0 }()
	p.asHook(func() {
		for n.told < len(n.items) {
			item := &n.items[n.told]
			h := item.unheard[0]
			if item.unheard = item.unheard[1:]; len(item.unheard) == 0 {
				n.told++
			}
			if !h.Cancelled {
				call(h.Call, item.entities)
			}
		}
	})
}
