package ecs

import "runtime/pprof"

// leaks is a pool's share of a pprof profile.
type leaks struct {
	profile *pprof.Profile
	out     map[Entity]struct{}
	cancel  [2]func()
}

type leakKey struct {
	world  *World
	entity Entity
}

// TrackLeaks records in profile, from now on, the stack that spawned each
// entity that is still alive. It is [pools.Pool.TrackLeaks] for entities.
// Restore and Load forget the records.
func (p *Pool) TrackLeaks(profile *pprof.Profile) {
	if l := p.orPanic().leaks; l != nil {
		p.forgetLeaks()
		l.cancel[0]()
		l.cancel[1]()
		p.leaks = nil
	}
	if profile == nil {
		return
	}
	l := &leaks{profile: profile, out: map[Entity]struct{}{}}
	l.cancel[0] = p.OnSpawn(func(e Entity) {
		l.out[e] = struct{}{}
		profile.Add(leakKey{p.world, e}, 3)
	})
	l.cancel[1] = p.OnDespawn(func(e Entity) {
		delete(l.out, e)
		profile.Remove(leakKey{p.world, e})
	})
	p.leaks = l
}

func (p *Pool) forgetLeaks() {
	if l := p.leaks; l != nil {
		for e := range l.out {
			l.profile.Remove(leakKey{p.world, e})
		}
		clear(l.out)
	}
}
