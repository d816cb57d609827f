package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Prefab returns a copy of what the pool's entities start with, as it was given:
// with no defaults filled in.
func (p *Pool) Prefab() (prefab Prefab) {
	for i := range p.orPanic().prefab {
		c := &p.prefab[i]
		key, spare := reflectedKey{c.Reflect}, c.In[p.home.Index].Spare()
		if spare != 0 {
			prefab = append(prefab, ComponentValue{key: key})
		}
		if spare&p.absent == 0 {
			copied := c.Alloc(1)
			c.Roomily(func() { c.Clone(copied, c.Row(c.Form(value.AsGiven)), 1) })
			prefab = append(prefab, ComponentValue{key, copied})
		}
	}
	return prefab
}

// SetPrefab changes the values that later spawns get, by any call or spawner, and
// which spares they start with. The types, and which of them are spares, must be
// the pool's own. Live entities keep their values. It works inside loops and hooks,
// and after an error the pool is unchanged.
//
// A prefab is set-up, not state: snapshots, saves and checksums leave it out, and
// Restore and Load do not undo this call.
func (p *Pool) SetPrefab(prefab Prefab) error {
	w := p.writableWorld()
	if err := p.checkSameTypes(prefab); err != nil {
		return p.failed(err)
	}
	var r recipe
	row, err := r.resolveRow(w, prefab)
	if err != nil {
		return p.failed(err)
	}
	// Spawners point to these columns, and the table's models to the old values.
	for i := range row {
		p.prefab[i].Base = row[i].Base
	}
	p.fitBuffers()
	if r.absent != p.absent {
		p.absent = r.absent
		for _, s := range p.spawners { // so that no spawn has to ask
			s.plan(s.given)
		}
	}
	return nil
}

func (r *recipe) resolveRow(w *World, prefab Prefab) ([]table.Column, error) {
	if err := r.resolve(w, prefab); err != nil {
		return nil, err
	}
	return r.row(prefab)
}

// checkSameTypes goes by Go types, so that a refusal adds nothing to the world.
func (p *Pool) checkSameTypes(prefab Prefab) error {
	isSpare := map[reflect.Type]bool{}
	for _, v := range prefab {
		if v.key != nil { // resolve refuses the others
			isSpare[v.Type()] = isSpare[v.Type()] || v.value == nil
		}
	}
	var changes []string
	for _, c := range p.prefab {
		switch spare, listed := isSpare[c.Reflect]; {
		case !listed:
			changes = append(changes, fmt.Sprintf("lose %v", c.Reflect))
		case spare != p.home.Shape.Spares.Has(c.Component):
			changes = append(changes, fmt.Sprintf("change whether %v is a spare", c.Reflect))
		}
		delete(isSpare, c.Reflect)
	}
	for typ := range isSpare {
		changes = append(changes, fmt.Sprintf("gain %v", typ))
	}
	if slices.Sort(changes); len(changes) > 0 {
		return fmt.Errorf("its set of components is fixed, so it cannot %s; make a new pool", strings.Join(changes, " or "))
	}
	return nil
}

// fitBuffers gives the pool's rows, and Clone's copies, buffers as long as the prefab's.
func (p *Pool) fitBuffers() {
	p.home.AddModels(p.prefab)
	p.refitted = true
	for i := range p.prefab {
		if c := &p.prefab[i]; c.Deep {
			if originals := &p.world.types.inColumn(c).originals; originals.Len == 0 {
				c.Clone(originals.Base, c.Base, 1)
			}
		}
	}
}

// sharedSpawner stands for all of a pool's spawners that set the same types.
type sharedSpawner struct {
	spawner
	given []*component
}

func (p *Pool) spawnerOf(given ...*component) spawner {
	for _, s := range p.spawners {
		if slices.Equal(s.given, given) {
			return s.spawner
		}
	}
	s := spawner{pool: p, world: p.world, main: new(target), staged: new(target)}
	s.plan(given)
	p.spawners = append(p.spawners, sharedSpawner{s, given})
	return s
}
