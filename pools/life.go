package pools

// This file is the life of an object when hooks, eviction or the budget have a
// say. A hook may call the pool, so each step leaves the pool consistent before
// it runs one: the object in hand is then in no list and has no Ref.

func (p *Pool[T]) getSlowly() (Ref[T], bool) {
	var i uint32
	switch {
	case p.budget.Hit():
		i = popBack(&p.idle, p.links)
	case p.budget.Room(1+p.users.leaving()) > p.users.leaving():
		if p.room() > 0 {
			p.budget.Miss(1)
			i = p.place()
			p.run(p.hooks.New, i, true)
		}
	// A Sync cannot tell a hook's Get from another goroutine's.
	case p.evicts && (p.inHook == 0 || p.users != nil):
		i = p.evict()
	}
	if i == 0 {
		p.budget.Reject(1)
		return Ref[T]{}, false
	}
	return p.handOut(i), true
}

func (p *Pool[T]) handOut(i uint32) Ref[T] {
	p.run(p.hooks.OnGet, i, true)
	r := Ref[T]{p, p.issue(i)}
	if p.evicts {
		p.live.PushBack(p.links, i)
	}
	if p.leaks != nil {
		p.leaks.Add(r, 3)
	}
	return r
}

// evict readies the longest-lived object for a new holder, or returns 0. Its
// place stays counted as live throughout, so that no hook can take it.
func (p *Pool[T]) evict() uint32 {
	i := front(&p.live)
	for p.users.busy(i) {
		i = p.links[i].Next()
	}
	if i == 0 {
		return 0
	}
	p.budget.Evict()
	p.endLife(i)
	p.run(p.hooks.OnRecycle, i, true)
	if !p.retired(i) {
		p.reset(i, true)
		return i
	}
	p.run(p.hooks.OnDispose, i, true)
	p.discard(i)
	i = p.place()
	p.run(p.hooks.New, i, true)
	return i
}

func (p *Pool[T]) endLife(i uint32) {
	if p.leaks != nil {
		p.leaks.Remove(Ref[T]{p, p.slots.Handle(i)})
	}
	if p.evicts {
		p.live.Remove(p.links, i)
	}
	p.revoke(i)
}

// takeBack frees the live object's place at once, then cleans it up.
func (p *Pool[T]) takeBack(i uint32, dispose bool) {
	p.endLife(i)
	p.leave(i)
	if p.users == nil {
		p.cleanUp(i, dispose)
	} else if p.users.cleaning++; !p.users.postpone(i, dispose) {
		p.finishLeaving(i, dispose)
	}
}

// leave takes a live object off the books.
func (p *Pool[T]) leave(i uint32) {
	p.budget.Resize(-1, 0)
	if p.kinds != nil {
		p.kinds.of(i).stats.Live--
	}
}

func (p *Pool[T]) cleanUp(i uint32, dispose bool) {
	if !dispose {
		p.run(p.hooks.OnRecycle, i, false)
	}
	if dispose || p.retired(i) || p.budget.Full() {
		p.run(p.hooks.OnDispose, i, false)
		p.discard(i)
		return
	}
	p.reset(i, false)
	p.park(i)
}

func (p *Pool[T]) reset(i uint32, live bool) {
	if p.hooks.Reset != nil {
		p.run(p.hooks.Reset, i, live)
		return
	}
	wipe(*p.slots.At(i))
}

func (p *Pool[T]) park(i uint32) {
	p.budget.Warm(1)
	p.idle.PushBack(p.links, i)
	if p.kinds != nil {
		p.kinds.park(i)
	}
	p.shed()
}

func (p *Pool[T]) unpark(i uint32) {
	p.idle.Remove(p.links, i)
	if p.kinds != nil {
		p.kinds.unpark(i)
	}
}

func (p *Pool[T]) shed() {
	for p.budget.Excess() > 0 {
		p.disposeLongestIdle()
	}
}

func (p *Pool[T]) disposeLongestIdle() {
	i := front(&p.idle)
	p.unpark(i)
	p.budget.Resize(-1, -1)
	p.run(p.hooks.OnDispose, i, false)
	p.discard(i)
}

func (p *Pool[T]) discard(i uint32) {
	p.budget.Dispose()
	if p.kinds != nil {
		p.kinds.lose(i)
	}
	p.vacate(i)
	if p.kinds != nil {
		p.kinds.fit(p.slots.Cap())
	}
}

// run calls hook, if there is one, on the object in hand. live says whether
// the budget counts that object.
func (p *Pool[T]) run(hook func(*T), i uint32, live bool) {
	if hook != nil {
		p.guard(hook, i, live)
	}
}

func (p *Pool[T]) guard(hook func(*T), i uint32, live bool) {
	p.inHook++
	returned := false
	defer func() {
		p.inHook--
		if !returned {
			if live {
				p.leave(i)
			}
			p.discard(i)
		}
	}()
	hook(*p.slots.At(i))
	returned = true
}
