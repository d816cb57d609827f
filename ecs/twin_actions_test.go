package ecs_test

// twinActions are runs of calls with no step between them. The fast paths differ
// most from the general ones in a crowded world, which single steps seldom reach.
func twinActions() []action {
	return []action{
		{often{6, 2, 12, 4, 4}, func(p *player, _ int) {
			p.crowd()
			p.sweep()
			p.note("crowd")
		}},
		{often{6, 2, 12, 4, 4}, func(p *player, _ int) {
			p.loop(p.filter(), false, func(int) bool {
				p.crowd()
				p.sweep()
				return false
			})
			p.note("crowd in a loop")
		}},
	}
}

// crowd makes some entities, and makes them unlike each other.
func (p *player) crowd() {
	for range p.next(8) {
		switch pool := p.next(len(modelPools)); p.next(6) {
		case 0, 1:
			p.batch(pool, p.next(20), 1)
		case 2, 3:
			p.clone(p.entity())
		case 4:
			p.set(p.entity(), p.kind(), 1)
		default:
			p.setEnabled(p.entity(), false)
		}
	}
}

// sweep makes one call that acts on many, or none.
func (p *player) sweep() {
	switch p.next(11) {
	case 8, 9:
		p.editAll(p.filter(), p.anyEdit())
	case 10:
		p.sort(p.filter(), p.kind())
	case 0, 1:
		p.setAll(p.filter(), p.kind(), 1)
	case 2:
		p.removeAll(p.filter(), p.kind())
	case 3:
		p.despawnAll(p.filter())
	case 4:
		p.clear(p.next(len(modelPools)))
	case 5:
		p.clear(noPool)
	}
}
