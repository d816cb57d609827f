package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// Edit adds, overwrites and removes several components at once. Make it once and keep it.
type Edit struct {
	world  *World
	change table.Change
	losses []*component
	gains  []gain
}

type gain struct {
	*component
	value unsafe.Pointer
}

// Lose tells [NewEdit] to remove the T of an entity that has one. Anywhere else it is an error.
func Lose[T any]() ComponentValue { return ComponentValue{key: lostKey{keyOf[T]{}}} }

// lostKey matches no component, so whatever does not look for it gets its error.
type lostKey struct{ of typeKey }

func (lostKey) reflected() reflect.Type { return reflect.TypeFor[lostKey]() }

func (k lostKey) component(*World) (*component, error) {
	return nil, fmt.Errorf("ecs.Lose[%v] is only for ecs.NewEdit; leave it out, or call Remove", k.of.reflected())
}

// NewEdit returns an edit that adds or overwrites a copy of each [Value], and removes
// each [Lose]. A later entry for a type overrides an earlier one. It panics on
// a [Spare], and on a value that a [Prefab] would refuse.
func NewEdit(w *World, values ...ComponentValue) *Edit {
	w.mustBeWritable()
	ed := &Edit{world: w}
	for i, v := range values {
		lost, isLoss := v.key.(lostKey)
		switch {
		case !isLoss && v.value == nil:
			panic("ecs: NewEdit was given a spare or a zero ComponentValue; make it with ecs.Value or ecs.Lose")
		case slices.ContainsFunc(values[i+1:], func(later ComponentValue) bool { return later.Type() == v.Type() }):
		case isLoss:
			c := must(lost.of.component(w))
			ed.losses = append(ed.losses, c)
			ed.change.Lose(c.Component)
		default:
			c := must(v.key.component(w))
			g := must(gain{c, c.Alloc(1)}, c.CheckClonable(v.value, 1))
			c.PutFrom(g.value, v.value)
			ed.gains = append(ed.gains, g)
		}
	}
	for _, g := range ed.gains {
		ed.change.Gain(g.Component, g.value)
	}
	return ed
}

// Apply edits e, and returns false if it is dead. The losses come first, each as
// by [Accessor.Remove]. The observers of the additions run last, and see the end result.
// Inside a loop, accessors see it all at once, and queries when the outermost loop ends.
func (ed *Edit) Apply(e Entity) bool {
	w := ed.world
	w.mustBeWritable()
	at := w.store.Slots.Get(e.handle)
	if at == nil || at.Flags&table.Dying != 0 {
		return false
	}
	if ed.mustWait() {
		ed.applyInSteps(e)
	} else {
		w.store.Apply(e.handle, at, &ed.change)
	}
	w.changed()
	return true
}

// mustWait reports whether the rows have to stay in place for a loop or an observer.
func (ed *Edit) mustWait() bool {
	return ed.world.store.Loops.Any() || ed.world.hookCount > 0 && ed.change.Observed()
}

func (ed *Edit) applyInSteps(e Entity) {
	w := ed.world
	w.poolOf(e).asHook(func() {
		for _, c := range ed.losses {
			c.remove(w, e)
		}
		first := len(w.notices.stack)
		for _, g := range ed.gains {
			dst, added := g.add(w, e)
			if dst == nil {
				break
			}
			if g.CloneOne(dst, g.value); added && len(g.onAdd) > 0 {
				w.notices.push(e, g.component, g.onAdd, false)
			}
		}
		for i := first; i < len(w.notices.stack); i++ {
			w.notices.tell(i)
		}
	})
}

// ApplyAll is Apply for each entity that q would visit now, and is a loop over them. Outside
// other loops, and if none of its types has observers, it moves whole columns at a time.
func (ed *Edit) ApplyAll(q Query) {
	w := ed.world
	core := coreOf(w, q)
	if ed.mustWait() {
		core.each(func(e Entity) { ed.Apply(e) })
		return
	}
	w.store.ApplyAll(core.match, &ed.change)
	w.changed()
}

// Reserve is [Accessor.Reserve] for an edit. For one that undoes another, call
// it after the other's.
func (ed *Edit) Reserve(p *Pool, n int) error {
	return ed.world.reserveMoves(p, n, func() error { return ed.world.store.ReserveChange(p.index, &ed.change, n) })
}
