package saves

import (
	"io"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// loader turns a save into a state, trusting nothing in it. The most that a
// failure leaves in the world is registered types and empty tables.
type loader struct {
	world     *World
	file      *savefile.World
	names     names
	decoder   *savefile.Decoder
	state     *State
	pools     []*Pool      // by their number in the save
	gained    []table.Mask // likewise: the components that a prefab has gained
	live      []int        // by the pool's index in the world
	placed    []bool       // by ID
	allowance int64        // what is left of idleAllowance
}

// Load reads one save, and returns it as a state of w.
func Load(w *World, r io.Reader) (*State, error) {
	file, err := savefile.Read(r)
	if err != nil {
		return nil, err
	}
	l := &loader{
		world: w, file: file, names: newNames(w), state: &State{Tick: file.Tick},
		pools: w.Pools[:1:1], gained: make([]table.Mask, 1), live: make([]int, len(w.Pools)), allowance: idleAllowance,
	}
	l.decoder = savefile.NewDecoder(file, l.names.poolAddress, new(value.Copier).CloneAs)
	for _, step := range []func() error{l.loadIDs, l.findPools, l.loadTables, l.loadBudgets, l.loadLinked, l.loadEvents, l.loadSent, l.loadSchedules, l.loadResources} {
		if err := step(); fault.HasKind(err) {
			return nil, err
		} else if err != nil { // all else is a type that is not as the save knew it
			return nil, fault.New(fault.ErrUnknownType, "%w", err)
		}
	}
	return l.state, nil
}

func (l *loader) loadIDs() error {
	if err := l.state.Slots.UnmarshalBinary(l.file.Slots.Bytes); err != nil {
		return fault.Corrupt("%w", err)
	}
	l.placed = make([]bool, l.state.Slots.Span())
	return nil
}

func (l *loader) loadLinked() error {
	for _, saved := range l.file.Relations {
		k, err := l.names.findType(saved.Type)
		if (err != nil || !l.world.IsRelation(k)) && !saved.Local {
			return fault.New(fault.ErrUnknownType, "unknown relation %q; call ecs.RelationOf for it before loading", saved.Type)
		}
	}
	for _, state := range l.world.Linked {
		loaded, err := state.Load(l.file, table.IDs{Slots: &l.state.Slots}, l)
		if err != nil {
			return err
		}
		l.state.Linked = append(l.state.Linked, loaded)
	}
	return nil
}

// TypeOf is part of links.Decoder.
func (l *loader) TypeOf(saved savefile.Values) *value.Type {
	t, _ := l.names.findType(saved.Type)
	return t
}

// Decode is part of links.Decoder.
func (l *loader) Decode(saved savefile.Values, n int) (value.Array, error) {
	_, values, err := l.values(saved, n, nil)
	return values, err
}

func (l *loader) loadEvents() error {
	states := map[*value.Type]queue.State{}
	for _, saved := range l.file.Events {
		k, values, err := l.values(saved.Values, saved.Count, nil)
		if err != nil {
			return err
		}
		if _, twice := states[k]; twice {
			return fault.Corrupt("the events of %q are listed twice", saved.Type)
		}
		state := queue.State{Events: values}
		for _, u := range saved.Unread {
			if u.Count < 0 || u.Count > saved.Count {
				return fault.Corrupt("the counts of the events of %q disagree", saved.Type)
			}
			if values.Len > 0 {
				state.Backlogs = append(state.Backlogs, queue.Backlog{Reader: u.Reader, Count: u.Count})
			}
		}
		states[k] = state
	}
	for _, q := range l.world.Queues {
		l.state.Queues = append(l.state.Queues, states[q.Type])
	}
	return nil
}

// values decodes n values. It returns none if the save omits them, or if this
// world does not save the type.
func (l *loader) values(saved savefile.Values, n int, model unsafe.Pointer) (k *value.Type, values value.Array, err error) {
	if k, err = l.names.findType(saved.Type); err != nil || saved.Omitted || k.Unsaved {
		return k, values, err
	}
	if err := checkCount(k, saved, n); err != nil {
		return k, values, err
	}
	base := k.Alloc(n)
	err = l.decoder.Decode(k.Layout, saved, n, only(savefile.Run{First: base, Len: n, Model: model}))
	return k, value.Array{Base: base, Len: n, Cap: n}, err
}

// checkCount comes before any memory is taken for n saved values.
func checkCount(k *value.Type, saved savefile.Values, n int) error {
	if n < 0 || n > len(saved.Data.Bytes) || n > k.MaxCount() {
		return fault.Corrupt("%d values of %q are claimed in %d bytes", n, saved.Type, len(saved.Data.Bytes))
	}
	return nil
}
