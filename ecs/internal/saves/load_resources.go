package saves

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// loadResources comes last, since it adds to the world those that it lacks.
func (l *loader) loadResources() error {
	own, states := map[*value.Type]*Resource{}, map[*value.Type]value.Array{}
	for _, r := range l.world.Resources {
		own[r.Type] = r
	}
	var added []*value.Type
	for _, saved := range l.file.Resources {
		// Arche code may not have run yet, and so not have shown its types. And a resource that
		// was only looked at, as a renderer does its camera, need not be known to a headless loader.
		r := own[l.TypeOf(saved)]
		if saved.Foreign && len(l.names.types[saved.Type]) == 0 || saved.Zero && r == nil {
			continue
		}
		var model unsafe.Pointer
		if r != nil {
			model = r.At
		}
		t, values, err := l.values(saved, 1, model)
		if err != nil {
			return err
		}
		if _, twice := states[t]; twice {
			return fault.Corrupt("it lists the resource %q twice", saved.Type)
		}
		if states[t] = values; r == nil {
			added = append(added, t)
		}
	}
	for _, t := range added {
		r, err := l.world.AsResource(t)
		if err != nil {
			return err
		}
		l.world.Resources = append(l.world.Resources, r)
	}
	for _, r := range l.world.Resources {
		state := ResourceState{Value: states[r.Type], Removed: r.Removed}
		// One that the save lacks is new to the game, and keeps its value. But formats 1 and 2
		// leave out what is zero, and one that is made in play was zero until then.
		if state.Value.Len == 0 && !r.Unsaved && (l.file.Version < 3 || r.MadeInPlay) {
			state.Value.SetLen(r.Type, 1)
		}
		if state.Value.Len > 0 {
			r.TakeShared(state.Value.Base, r.At)
		}
		l.state.Resources = append(l.state.Resources, state)
	}
	return nil
}
