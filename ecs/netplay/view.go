package netplay

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
)

// view looks after the cameras. They are rolled back, since ticks ease and shake them, but they
// are each player's own too. So what the game writes to one between ticks is written again when
// those ticks are played again, and only what ticks have moved passes from one peer to another.
type view struct {
	world     *ecs.World
	resources int // how many had been searched for words
	words     []word
	edits     []edit // before the unconfirmed ticks
	add       func(at *uint32)
}

// word is four bytes of a camera.
type word struct {
	at    *uint32
	left  uint32 // as it was last seen
	moved bool   // by a tick, or the save that the match began with
}

type edit struct {
	tick  int
	at    *uint32
	value uint32
}

func newView(w *ecs.World) *view {
	v := &view{world: w}
	v.add = func(at *uint32) {
		v.words, v.edits = append(v.words, word{at, *at, *at != 0 && w.Tick() > 0}), slices.Grow(v.edits, 64*len(v.words)+64)
	}
	v.look(0)
	return v
}

// look notes what the game has written since the last tick, as coming before the next.
func (v *view) look(next int) {
	for _, w := range v.words {
		if *w.at != w.left {
			v.edits = slices.DeleteFunc(v.edits, func(e edit) bool { return e.tick == next && e.at == w.at })
			v.edits = append(v.edits, edit{next, w.at, *w.at})
		}
	}
	v.settle()
	v.resources = bridge.OwnWords(v.world, v.resources, v.add)
}

// settle takes the cameras as they are.
func (v *view) settle() {
	for i := range v.words {
		v.words[i].left = *v.words[i].at
	}
}

// redo writes again what came before a tick.
func (v *view) redo(next int) {
	for _, e := range v.edits {
		if e.tick == next {
			*e.at = e.value
		}
	}
	v.settle()
}

func (v *view) played() {
	for i := range v.words {
		w := &v.words[i]
		w.left, w.moved = *w.at, w.moved || *w.at != w.left
	}
}

func (v *view) confirmed(tick int) {
	v.edits = slices.DeleteFunc(v.edits, func(e edit) bool { return e.tick <= tick })
}

// share calls save while what is only this player's is zero.
func (v *view) share(save func() error) error {
	kept := slices.Clone(v.words)
	for i, w := range kept {
		if kept[i].left = *w.at; !w.moved {
			*w.at = 0
		}
	}
	err := save()
	for _, w := range kept {
		*w.at = w.left
	}
	return err
}

// replace calls a load of what was shared, or a restore, and keeps what is only this player's.
func (v *view) replace(shared bool, load func() error) error {
	v.look(0)
	err := load()
	for i := range v.words {
		w := &v.words[i]
		if w.moved = w.moved || shared && *w.at != 0 && *w.at != w.left; !w.moved {
			*w.at = w.left
		}
	}
	v.edits = v.edits[:0]
	v.settle()
	return err
}
