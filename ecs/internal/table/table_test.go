package table_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// plainMemory moves the rows at every call, and gives extra more than are asked for.
type plainMemory struct {
	extra int
	last  map[*table.Table]table.Arrays
}

func newMemory(extra int) *plainMemory { return &plainMemory{extra, map[*table.Table]table.Arrays{}} }

func (m *plainMemory) Extend(t *table.Table, rows int) table.Arrays {
	old := m.last[t]
	a := table.Arrays{Owners: make([]core.Handle, max(rows+m.extra, len(old.Owners)))}
	copy(a.Owners, old.Owners)
	for i, c := range t.Columns {
		if a.Bases = append(a.Bases, c.Alloc(len(a.Owners))); old.Bases != nil {
			c.Assign(a.Bases[i], old.Bases[i], len(old.Owners))
		}
	}
	m.last[t] = a
	return a
}

type deep struct{ items []int }

func (d *deep) CopyFrom(src *deep) { d.items = append(d.items[:0], src.items...) }

// kind is a component type whose values are made from numbers.
type kind struct {
	typ   reflect.Type
	put   func(*value.Type, unsafe.Pointer, int)
	holds func(unsafe.Pointer, int) bool
}

func kindOf[T any](of func(int) T) kind {
	return kind{
		reflect.TypeFor[T](),
		func(t *value.Type, p unsafe.Pointer, n int) { value.Put(t, p, of(n)) },
		func(p unsafe.Pointer, n int) bool { return reflect.DeepEqual(*(*T)(p), of(n)) },
	}
}

func bytesOf[T any](n int) (v T) {
	for i, b := 0, value.View[byte](unsafe.Pointer(&v), int(unsafe.Sizeof(v))); i < len(b); i++ { // T is a byte array
		b[i] = byte(n>>(i%2*8) + i)
	}
	return v
}

// kinds has one for each way in which a column is copied.
var kinds = []kind{
	kindOf(bytesOf[[4]byte]), kindOf(bytesOf[[8]byte]), kindOf(bytesOf[[16]byte]), kindOf(strconv.Itoa),
	kindOf(func(n int) deep { return deep{[]int{n}} }), kindOf(bytesOf[[0]byte]), kindOf(bytesOf[[3]byte]),
	kindOf(bytesOf[[6]byte]), kindOf(bytesOf[[12]byte]), kindOf(bytesOf[[24]byte]), kindOf(bytesOf[[40]byte]),
}

type entity struct {
	values   map[int]int // by kind
	disabled bool
}

// rig drives a store as a world does, beside a model of it.
type rig struct {
	*testing.T
	table.Store
	random  *rand.Rand
	filters []table.Filter
	live    []core.Handle
	model   map[core.Handle]*entity
	visible [][]core.Handle // by filter: what it had when the loop began
	staged  int             // spawns that went to a stage
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) mask(kinds ...int) (m table.Mask) {
	for _, k := range kinds {
		m.Add(r.Components[k])
	}
	return m
}

// newRig makes three pools, each with idle rows to spare.
func newRig(t *testing.T, seed uint64, idle int) *rig {
	r := &rig{T: t, random: rand.New(rand.NewPCG(seed, 0)), model: map[core.Handle]*entity{}}
	r.Init(newMemory(idle))
	r.Slots.Reserve(1000)
	for _, k := range kinds {
		typ, err := value.New(k.typ, new(value.Copier))
		r.must(err)
		r.AddComponent(typ)
	}
	for _, shape := range []table.Shape{
		{Columns: r.mask(0, 1, 2)},
		{Columns: r.mask(0, 1, 3, 4, 5), Spares: r.mask(1, 3, 4)},
		{Columns: r.mask(3, 6, 7, 8, 9, 10)},
	} {
		home, err := r.TableOf(shape)
		r.must(err)
		r.AddHome(home)
		home.Pooled += idle
		r.Warm(home)
	}
	r.filters = []table.Filter{{Disabled: true}, {}, {With: r.mask(1)}, {With: r.mask(0), Without: r.mask(3), Disabled: true}}
	return r
}

func (r *rig) write(h core.Handle, k int, dst unsafe.Pointer) {
	n := r.random.IntN(1 << 16)
	kinds[k].put(r.Components[k].Type, dst, n)
	r.model[h].values[k] = n
}

func (r *rig) spawn(pool uint16) {
	t := r.Homes[pool].Table
	t.Pooled++
	r.Claim(t)
	b, _ := r.BlockFor(t, 1, false)
	h, at := r.Slots.Take()
	*at = r.NewPlace(b, pool, 0)
	if at.Row = uint32(b.Rows.Take(h)); b == &t.Stage {
		r.staged++
	}
	r.live, r.model[h] = append(r.live, h), &entity{values: map[int]int{}}
	for _, c := range b.Columns {
		r.write(h, c.Index, c.Row(int(at.Row)))
	}
}

func (r *rig) despawn(h core.Handle, at *table.Place) {
	r.Hide(at)
	r.Vacate(at)
	r.Homes[at.Pool].Table.Pooled--
	r.Slots.Release(h)
	delete(r.model, h)
	r.live = slices.DeleteFunc(r.live, func(other core.Handle) bool { return other == h })
}

func (r *rig) change() {
	op := r.random.IntN(10)
	if op < 3 || len(r.live) == 0 {
		r.spawn(uint16(1 + op%3))
		return
	}
	// Half of the changes go to the newest few, so that they pile up on unseen rows.
	among := []int{len(r.live), min(4, len(r.live))}[r.random.IntN(2)]
	h, k := r.live[len(r.live)-1-r.random.IntN(among)], r.random.IntN(len(kinds))
	at, e := r.Slots.Get(h), r.model[h]
	_, had := e.values[k]
	switch op {
	case 3, 4:
		r.despawn(h, at)
	case 5, 6:
		dst, added := r.Add(h, at, r.Components[k])
		if r.write(h, k, dst); added == had {
			r.Fatalf("Add of %v reported %v", kinds[k].typ, added)
		}
	case 7, 8:
		if delete(e.values, k); r.Remove(h, at, r.Components[k]) != had {
			r.Fatalf("Remove of %v reported %v", kinds[k].typ, !had)
		}
	default:
		e.disabled = !e.disabled
		r.SetMarks(at, at.Flags.Marks()^table.Disabled)
	}
}

// rows returns what a loop over f visits, in order.
func (r *rig) rows(f table.Filter) (rows []core.Handle) {
	for _, v := range r.MatchOf(f).Views {
		for from, limit := 0, v.Table.Seen(); from < limit; {
			start, end := v.Run(from, limit, 7, 0)
			rows, from = append(rows, v.Table.Rows.Owners()[start:end]...), end
		}
	}
	return rows
}

func (r *rig) matches(f table.Filter, e *entity) bool {
	has := r.mask(slices.Collect(maps.Keys(e.values))...)
	return has.And(f.With) == f.With && has.And(f.Without) == table.Mask{} && (f.Disabled || !e.disabled)
}

// check holds accessors to the model at once, and queries once no loop is open.
// Until then they lose the despawned, and do not change otherwise.
func (r *rig) check() {
	r.must(r.Verify())
	for h, e := range r.model {
		for k, c := range r.Components {
			p := r.Find(h, r.Slots.Get(h), c)
			if n, has := e.values[k]; has != (p != nil) || has && !kinds[k].holds(p, n) {
				r.Fatalf("entity %x has the wrong %v; it should have one: %v", h, c.Reflect, has)
			}
		}
	}
	for i, f := range r.filters {
		got, want := r.rows(f), slices.Clone(r.live)
		if r.Loops.Any() {
			want = slices.DeleteFunc(slices.Clone(r.visible[i]), func(h core.Handle) bool { return r.model[h] == nil })
		} else {
			want = slices.DeleteFunc(want, func(h core.Handle) bool { return !r.matches(f, r.model[h]) })
			slices.Sort(got)
			slices.Sort(want)
		}
		if n := r.MatchOf(f).Count(); n != len(want) || !slices.Equal(got, want) {
			r.Fatalf("filter %d counts %d and visits %x, want %x", i, n, got, want)
		}
	}
}

// round makes some changes, more often than not inside a loop.
func (r *rig) round() {
	if r.random.IntN(3) > 0 {
		r.visible = nil
		for _, f := range r.filters {
			r.visible = append(r.visible, r.rows(f))
		}
		loop := r.Loops.Begin()
		defer func() {
			if r.Loops.End(loop); r.Unsettled && !r.Failed() {
				r.Settle()
				r.check()
			}
		}()
	}
	for range 3 {
		for range r.random.IntN(15) {
			r.change()
		}
		r.check()
	}
}

func eachSeed(t *testing.T, run func(*testing.T, uint64)) {
	for seed := range uint64(12) {
		t.Run("seed "+strconv.FormatUint(seed, 10), func(t *testing.T) { run(t, seed) })
	}
}

func TestAStoreFollowsItsModelWithRowsInTheSameOrderAtAnyCapacity(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		tight, middling, roomy := newRig(t, seed, 0), newRig(t, seed, 1), newRig(t, seed, 100)
		for round := range 25 {
			if round%8 == 7 {
				tight.Shrink(newMemory(0))
			}
			roomy.round()
			want := roomy.rows(roomy.filters[0])
			for _, r := range []*rig{tight, middling} {
				r.round()
				if got := r.rows(r.filters[0]); !slices.Equal(got, want) {
					t.Fatalf("after round %d the rows are %x, but with more room %x", round, got, want)
				}
			}
		}
		if tight.staged == 0 || roomy.staged > 0 {
			t.Errorf("%d and %d spawns were staged; the test needs some and none", tight.staged, roomy.staged)
		}
	})
}

func TestRestorePutsBackEveryRowValueAndMark(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		r := newRig(t, seed, 0)
		for range 6 {
			r.round()
		}
		var slots core.Slots[table.Place]
		slots.CopyFrom(&r.Slots)
		states, pooled := map[*table.Table]*table.State{}, map[*table.Table]int{}
		for _, tb := range r.Tables {
			states[tb], pooled[tb] = &table.State{}, tb.Pooled
			tb.Snapshot(states[tb])
		}
		order, model := r.rows(r.filters[0]), map[core.Handle]*entity{}
		for h, e := range r.model {
			model[h] = &entity{maps.Clone(e.values), e.disabled}
		}
		for range 6 {
			r.round()
		}
		r.Shrink(newMemory(0))
		r.Slots.CopyFrom(&slots)
		for _, tb := range r.Tables {
			tb.Pooled = pooled[tb]
			r.Restore(tb, cmp.Or(states[tb], &table.State{}))
		}
		r.live, r.model = order, model
		r.check()
		if got := r.rows(r.filters[0]); !slices.Equal(got, order) {
			t.Errorf("the rows are %x, want %x", got, order)
		}
	})
}
