package inspect

import (
	"fmt"
	"log"
	"runtime/debug"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
)

const (
	// suspectTicks is how long after a change a panic is put down to it.
	suspectTicks = 3600
	// maxSnapshots bounds the memory. The oldest suspect and the newest ones keep theirs.
	maxSnapshots = 4
)

// suspect is a recent change, and the ways to undo it. Either may be nil.
type suspect struct {
	what   string
	tick   uint64
	before *ecs.Snapshot
	// putBack is for a field that no snapshot has, as in a world that cannot be copied.
	putBack func()
}

// undoable makes a change that Guard can undo. One that fails must change nothing.
func (in *Inspector) undoable(what string, change func() error, putBack func()) error {
	s := suspect{what, in.world.Tick(), new(ecs.Snapshot), putBack}
	if in.world.Snapshot(s.before) != nil {
		s.before = nil
	}
	if err := change(); err != nil {
		return err
	}
	in.suspects = append(in.suspects, s)
	bridge.GuardTicks(in.schedule, in.guardTick)
	if i := len(in.suspects) - maxSnapshots; i > 0 {
		in.suspects[i].before = nil
	}
	return nil
}

// acquit forgets the changes that are old, that the game has rewound past, or that cannot be undone.
func (in *Inspector) acquit() {
	now := in.world.Tick()
	in.suspects = slices.DeleteFunc(in.suspects, func(s suspect) bool {
		return now < s.tick || now-s.tick > suspectTicks || s.before == nil && s.putBack == nil
	})
	if len(in.suspects) == 0 {
		bridge.GuardTicks(in.schedule, nil)
	}
}

// guardTick leaves a panic to the game's own Guard, if there is one, so that it hears of the undo.
func (in *Inspector) guardTick(tick func()) {
	if in.guards > 0 {
		tick()
	} else {
		in.Guard(tick)
	}
}

// Guard calls fn, such as one that draws the game; the schedule's ticks are guarded without it. If that panics within 3,600 ticks of
// an edit, despawn, clone, enabling or disabling, the world goes back to just before
// the latest of those, the page and the log say so, and Guard returns true. Each
// further panic undoes one more, and with none left it is an ordinary panic.
//
// In a world that [ecs.World.Snapshot] refuses, only an edit is undone, by putting its
// field back, and the systems that had run in the broken tick run again.
func (in *Inspector) Guard(fn func()) (undone bool) {
	in.guards++
	defer func() {
		in.guards--
		if in.acquit(); len(in.suspects) == 0 {
			return
		}
		if cause := recover(); cause != nil {
			in.undo(cause)
			undone = true
		}
	}()
	in.world.Guard(fn)
	return false
}

func (in *Inspector) undo(cause any) {
	last := len(in.suspects) - 1
	s := in.suspects[last]
	in.suspects, in.steps = slices.Delete(in.suspects, last, last+1), 0
	if s.before != nil && in.world.Restore(s.before) != nil { // Guard was called inside a loop
		panic(cause)
	}
	if s.putBack != nil {
		s.putBack()
	}
	in.undone.Count++
	in.undone.Message = fmt.Sprintf("%s was undone, since the game then panicked: %s", s.what, clip(fmt.Sprint(cause)))
	go log.Printf("inspect: %s\n%s", in.undone.Message, debug.Stack()) // the log may block
}
