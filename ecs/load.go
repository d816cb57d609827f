package ecs

import (
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Load replaces the world's state with one save read from r, as
// [World.Restore] does with a snapshot. First set the world up as for a new
// game: pools, types and event readers are matched by name against those that
// it knows. Fields that the save lacks come out zero, and fields that the type
// lacks are ignored. A pool gets the budget that it was made or tuned with here,
// unless the saving game had changed its own with Configure.
//
// If it fails it changes nothing, and [errors.Is] tells the cause: [ErrInLoop],
// [ErrUnknownType], [ErrUnknownPool], [ErrCorruptSave], [ErrNewerSave] or [ErrLimit].
func (w *World) Load(r io.Reader) error {
	if err := w.checkOutsideLoop("it"); err != nil {
		return failed("Load", err)
	}
	file, err := savefile.Read(r)
	if err == nil {
		err = load(w, file)
	}
	return failed("Load", err)
}

// LoadFile is Load from a file.
func (w *World) LoadFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return failed("Load", err)
	}
	defer func() { _ = f.Close() }()
	if err := w.Load(f); err != nil {
		return fmt.Errorf("%w (in %s)", err, path)
	}
	return nil
}

// loader turns a save into a snapshot, trusting nothing in it. The most that a
// failure leaves in the world is registered types and empty tables.
type loader struct {
	world     *World
	file      *savefile.World
	names     typeNames
	decoder   *savefile.Decoder
	snapshot  Snapshot
	pools     []*Pool // by their number in the save
	live      []int   // by the pool's index in the world
	placed    []bool  // by ID
	allowance int64   // what is left of idleAllowance
}

func load(w *World, file *savefile.World) error {
	l := &loader{
		world: w, file: file, names: w.types.names(), decoder: savefile.NewDecoder(poolsByName(w)),
		pools: w.pools[:1:1], live: make([]int, len(w.pools)), allowance: idleAllowance,
	}
	l.snapshot.world, l.snapshot.tick = w, file.Tick
	for _, step := range []func() error{l.loadIDs, l.findPools, l.loadTables, l.loadBudgets, l.loadLinked, l.loadEvents, l.loadResources} {
		if err := step(); err != nil {
			return err
		}
	}
	for p := range w.Pools() { // the file does not say which of the idle were warmed
		s := l.snapshot.budgets[p.index].Stats()
		p.warmed = max(p.warmed, s.Live+s.Idle)
	}
	l.snapshot.restore()
	for _, t := range w.store.Tables {
		w.store.Claim(t)
	}
	return nil
}

func (l *loader) loadIDs() error {
	if err := l.snapshot.slots.UnmarshalBinary(l.file.Slots.Bytes); err != nil {
		return fault.Corrupt("%w", err)
	}
	l.placed = make([]bool, l.snapshot.slots.Span())
	return nil
}

func (l *loader) loadLinked() error {
	for _, saved := range l.file.Relations {
		k, err := l.names.find(saved.Type)
		if err != nil || k.relation == nil {
			return fault.New(ErrUnknownType, "unknown relation %q; call ecs.RelationOf for it before loading", saved.Type)
		}
	}
	for _, state := range l.world.linked {
		loaded, err := state.Load(l.file, idView{&l.snapshot.slots}, l)
		if err != nil {
			return err
		}
		l.snapshot.linked = append(l.snapshot.linked, loaded)
	}
	return nil
}

// TypeOf is part of links.Decoder.
func (l *loader) TypeOf(saved savefile.Values) *value.Type {
	return must(l.names.find(saved.Type)).Type
}

// Decode is part of links.Decoder.
func (l *loader) Decode(saved savefile.Values, n int) (value.Array, error) {
	_, values, err := l.values(saved, n)
	return values, err
}

func (l *loader) loadEvents() error {
	states := map[*knownType]queue.State{}
	for _, saved := range l.file.Events {
		k, values, err := l.values(saved.Values, saved.Count)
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
				state.Backlogs = append(state.Backlogs, queue.Backlog(u))
			}
		}
		states[k] = state
	}
	for _, k := range l.world.queues {
		l.snapshot.queues = append(l.snapshot.queues, states[k])
	}
	return nil
}

// loadResources comes last, since it adds to the world those that it lacks.
func (l *loader) loadResources() error {
	rs, states := &l.world.resources, map[*knownType]value.Array{}
	// Arche code may not have run yet, and so not have shown its types.
	l.file.Resources = slices.DeleteFunc(l.file.Resources, func(saved savefile.Values) bool { return saved.Foreign && len(l.names[saved.Type]) == 0 })
	for _, saved := range l.file.Resources {
		k, values, err := l.values(saved, 1)
		if err != nil {
			return err
		}
		if _, twice := states[k]; twice {
			return fault.Corrupt("it lists the resource %q twice", saved.Type)
		}
		states[k] = values
	}
	for _, saved := range l.file.Resources {
		if _, err := rs.of(must(l.names.find(saved.Type))); err != nil {
			return err
		}
	}
	for _, r := range rs.list {
		state := resourceState{value: states[r.knownType], removed: r.removed}
		if state.value.Len == 0 && l.wouldBeSaved(r) {
			state.value.SetLen(r.Type, 1)
		}
		l.snapshot.resources = append(l.snapshot.resources, state)
	}
	return nil
}

func (l *loader) wouldBeSaved(r *resource) bool {
	if r.foreign && !r.unsaved {
		_, err := newSaver(l.world).resource(r)
		return err == nil
	}
	return !r.unsaved
}

// values decodes n values. It returns none if the save omits them, or if this
// world does not save the type.
func (l *loader) values(saved savefile.Values, n int) (k *knownType, values value.Array, err error) {
	if k, err = l.names.find(saved.Type); err != nil || saved.Omitted || k.unsaved {
		return k, values, err
	}
	if err := checkCount(k, saved, n); err != nil {
		return k, values, err
	}
	base := k.Alloc(n)
	err = l.decoder.Decode(k.Reflect, saved.Type, saved.Data.Bytes, n, func(i int) unsafe.Pointer { return k.At(base, i) })
	return k, value.Array{Base: base, Len: n, Cap: n}, err
}

// checkCount comes before any memory is taken for n saved values.
func checkCount(k *knownType, saved savefile.Values, n int) error {
	if n < 0 || n > len(saved.Data.Bytes) || n > k.MaxCount() {
		return fault.Corrupt("%d values of %q are claimed in %d bytes", n, saved.Type, len(saved.Data.Bytes))
	}
	return nil
}
