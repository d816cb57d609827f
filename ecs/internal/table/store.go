package table

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/loops"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// MaxTables is the most tables in a store.
const MaxTables = 1 << 15

// Store is the tables of one world.
type Store struct {
	Slots core.Slots[Place]
	Loops loops.Open
	// Unsettled is set while something waits for the loops to end.
	Unsettled bool
	// Tables and Components are by index, which is the order of first use.
	Tables     []*Table
	Components []*Component
	// Homes is by pool. Pool 0 stands for none, and has no table.
	Homes []Home

	dirty []*Table // has room for every table
	edits editLog

	memory    Memory
	marksAll  bool
	renamed   bool // Renamed waits for the loops to end
	byShape   map[Shape]*Table
	matches   []*Match // matches[0] has every table
	byFilter  map[Filter]*Match
	published int // the tables before this index are in the matches
}

// Home is the table of a pool's prefab.
type Home struct {
	Table *Table
	bit   uint64 // stands for the pool, and for every 64th beside it
}

// Init readies an empty store.
func (s *Store) Init(memory Memory) {
	s.memory, s.Homes = memory, []Home{{}}
	s.byShape, s.byFilter = map[Shape]*Table{}, map[Filter]*Match{}
	s.MatchOf(Filter{Disabled: true})
	s.Loops.Reserve(64)
}

// AddComponent makes a type a component. A [Mask] has room for 256.
func (s *Store) AddComponent(t *value.Type) *Component {
	c := &Component{Type: t, Index: len(s.Components), Simple: !t.Deep && !t.HasDefaults, sortedAs: t.Name, In: slices.Repeat([]Entry{noColumn}, len(s.Tables))}
	s.Components = append(s.Components, c)
	return c
}

var noColumn = Entry{Unless: Placed, column: -1}

// AddHome notes the table of the next pool.
func (s *Store) AddHome(t *Table) { s.Homes = append(s.Homes, Home{t, 1 << (len(s.Homes) % 64)}) }

// MayHold reports whether t may have a row of the pool's.
func (s *Store) MayHold(t *Table, pool uint16) bool {
	home := &s.Homes[pool]
	return t == home.Table || t.Guests > 0 && t.visitors&home.bit != 0
}

// TableOf returns the table of a shape. Queries see a new one once no loop is open.
func (s *Store) TableOf(shape Shape) (*Table, error) {
	if t := s.byShape[shape]; t != nil {
		return t, nil
	}
	if len(s.Tables) == MaxTables {
		return nil, fault.Limit("past the limit of %d archetypes in a world; use fields or spares in place of some tags", MaxTables)
	}
	spares := 0
	for _, word := range shape.Spares {
		spares += bits.OnesCount64(word)
	}
	if spares > MaxSpares {
		return nil, fault.Limit("%d spares are past the limit of %d in a prefab; merge some", spares, MaxSpares)
	}
	t := s.newTable(shape)
	if spares > 0 || s.marksAll {
		t.startMarks()
	}
	s.Tables, s.byShape[shape] = append(s.Tables, t), t
	s.dirty = slices.Grow(s.dirty, len(s.Tables))
	if s.Loops.Any() {
		s.Unsettled = true
	} else {
		s.publish()
	}
	return t, nil
}

func (s *Store) newTable(shape Shape) *Table {
	t := &Table{Index: uint16(len(s.Tables)), Shape: shape, Limit: pools.MaxSize}
	var components []*Component
	for _, c := range s.Components {
		if c.In = append(c.In, noColumn); shape.Columns.Has(c) {
			components = append(components, c)
		}
	}
	slices.SortFunc(components, compareColumns)
	mark := Marks(1)
	for i, c := range components {
		entry := &c.In[t.Index]
		if entry.column, entry.Unless = int16(i), Edited|Staged; shape.Spares.Has(c) {
			entry.Unless, mark = entry.Unless|mark.Flags(), mark<<1
		}
		t.Limit, t.Deep, t.Observed = min(t.Limit, c.MaxCount()), t.Deep || c.Deep, t.Observed || c.observed
	}
	t.ByName = slices.SortedFunc(slices.Values(components), compareComponents)
	t.init(t, components)
	t.Stage.init(t, components)
	return t
}

// Observe notes whether c has observers, in the tables that have it.
func (s *Store) Observe(c *Component, observed bool) {
	c.observed, c.Simple = observed, !observed && !c.Deep && !c.HasDefaults
	for _, t := range s.Tables {
		t.Observed = slices.ContainsFunc(t.Columns, func(c Column) bool { return c.observed })
	}
}

// Find returns the entity's value of c as accessors see it, or nil.
func (s *Store) Find(h core.Handle, at *Place, c *Component) unsafe.Pointer {
	if at.Flags&Edited != 0 {
		if e := s.edits.find(h, c); e != nil {
			return s.editedValue(e, at, c)
		}
	}
	if entry := c.EntryFor(at); entry.column < 0 || at.Flags.Marks()&entry.Spare() != 0 {
		return nil
	}
	return s.cell(at, c)
}

// cell returns where the entity's row has room for c, which its table has.
func (s *Store) cell(at *Place, c *Component) unsafe.Pointer {
	if at.Flags&Staged != 0 {
		return s.Tables[at.Table].Stage.Column(c).Row(int(at.Row))
	}
	return c.At(c.EntryFor(at).Base, int(at.Row))
}

// Seen reports whether loops can see the entity's row.
func (s *Store) Seen(at *Place) bool {
	return at.Flags&Staged == 0 && int(at.Row) < s.Tables[at.Table].Seen()
}
