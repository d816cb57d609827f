package netplay

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// OnPredicted calls play for each event of type T as soon as a tick sends it, which suits the
// sound of a shot. A tick that is played again does not repeat an equal event, even if it
// now comes in another tick. So leave out of T what a rollback would change slightly, such as
// an exact position. An event that turns out not to happen has been played all the same.
//
// Call it before the first [Session.Advance]. play runs between ticks, and must not change the world.
func OnPredicted[T comparable](s *Session, play func(T)) {
	e := newEffects(s, play)
	e.repeats = func(a, b T) bool { return a == b }
}

// OnConfirmed is like [OnPredicted], but waits until the tick is confirmed, which takes about
// a round trip. So it plays exactly what happened, which suits a score or the end of a round.
// After a pause it plays all that was missed, but a latecomer hears nothing from before it came.
func OnConfirmed[T any](s *Session, play func(T)) { newEffects(s, play) }

// effects follows a timeline for one type of event.
type effects interface {
	begin()
	played(tick int, stale, witnessed bool)
	undo(from int)
	confirmed(tick int)
	close()
}

// reservedEffects is how many of one type may be unconfirmed before their list allocates.
const reservedEffects = 1024

type effectsOf[T any] struct {
	reader  *ecs.Reader[T]
	play    func(T)
	repeats func(a, b T) bool // nil if they wait for confirmation
	// pending has those of the unconfirmed ticks, and undone those that were played and then rolled back.
	pending, undone []effect[T]
}

type effect[T any] struct {
	tick  int
	event T
}

func newEffects[T any](s *Session, play func(T)) *effectsOf[T] {
	t := s.timeline
	e := &effectsOf[T]{
		reader: ecs.EventsOf[T](t.world).NewReader(fmt.Sprint("netplay ", len(t.effects))), play: play,
		pending: make([]effect[T], 0, reservedEffects), undone: make([]effect[T], 0, reservedEffects),
	}
	t.effects = append(t.effects, e)
	return e
}

func (e *effectsOf[T]) close() { e.reader.Close() }

func (e *effectsOf[T]) begin() {
	e.reader.Skip()
	e.pending, e.undone = e.pending[:0], e.undone[:0]
}

func (e *effectsOf[T]) played(tick int, stale, witnessed bool) {
	for event := range e.reader.All() {
		if !witnessed && e.repeats == nil {
			continue
		}
		if e.pending = append(e.pending, effect[T]{tick, event}); e.repeats == nil {
			continue
		}
		if i := slices.IndexFunc(e.undone, func(old effect[T]) bool { return e.repeats(old.event, event) }); i >= 0 {
			e.undone = slices.Delete(e.undone, i, i+1)
		} else if !stale {
			e.play(event)
		}
	}
}

func (e *effectsOf[T]) undo(from int) {
	kept := len(e.pending)
	for kept > 0 && e.pending[kept-1].tick >= from {
		kept--
	}
	if e.repeats != nil {
		e.undone = append(e.undone, e.pending[kept:]...)
	}
	e.pending = slices.Delete(e.pending, kept, len(e.pending))
}

func (e *effectsOf[T]) confirmed(tick int) {
	n := 0
	for ; n < len(e.pending) && e.pending[n].tick <= tick; n++ {
		if e.repeats == nil {
			e.play(e.pending[n].event)
		}
	}
	e.pending = slices.Delete(e.pending, 0, n)
	e.undone = slices.DeleteFunc(e.undone, func(old effect[T]) bool { return old.tick <= tick })
}
