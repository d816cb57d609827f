package saves

import (
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

type saver struct {
	world   *World
	names   names
	encoder *savefile.Encoder
	file    savefile.World
}

// Save returns the file for a world, which must stay as it is until that has been read.
func Save(w *World) (io.Reader, error) {
	s := &saver{world: w, names: newNames(w)}
	s.encoder = savefile.NewEncoder(&s.file, s.names.poolAddress)
	for _, r := range w.Resources {
		s.encoder.Exclude(r.At) // a pointer to one would load as a copy
	}
	for _, step := range []func() error{s.saveIDs, s.saveTables, s.saveLinked, s.saveEvents, s.saveSent, s.saveSchedules, s.saveResources} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	// Equal worlds give equal files, whichever type each used first.
	slices.SortFunc(s.file.Resources, func(a, b savefile.Values) int { return strings.Compare(a.Type, b.Type) })
	slices.SortFunc(s.file.Events, func(a, b savefile.Queue) int { return strings.Compare(a.Type, b.Type) })
	slices.SortFunc(s.file.Relations, func(a, b savefile.Relation) int { return strings.Compare(a.Type, b.Type) })
	return s.file.Encode()
}

func (s *saver) saveIDs() (err error) {
	s.file.Tick = s.world.Tick
	for _, p := range s.world.Pools[1:] {
		c, n := p.Budget.Config(), p.Budget.Stats()
		var prefab []string
		for _, column := range p.Prefab {
			prefab = append(prefab, column.Name)
		}
		s.file.Pools = append(s.file.Pools, savefile.Pool{
			Name: p.Name, Limits: [3]int64{int64(c.Warm), int64(c.Max), int64(c.MaxIdle)}, Changed: c != p.Created, Prefab: prefab,
			Idle: n.Idle, Peak: n.Peak, Counts: [5]uint64{n.Hits, n.Misses, n.Rejected, n.Evicted, n.Disposed},
		})
	}
	s.file.Slots.Bytes, err = s.world.Store.Slots.MarshalBinary()
	return err
}

func (s *saver) saveLinked() error {
	for _, state := range s.world.Linked {
		if err := state.Save(&s.file, s.linkValues); err != nil {
			return err
		}
	}
	return nil
}

func (s *saver) linkValues(t *value.Type, n int, at func(int) unsafe.Pointer) (savefile.Values, error) {
	return s.sizedValues(t, n, singly(n, at))
}

// singly lists n values that need not lie side by side.
func singly(n int, at func(int) unsafe.Pointer) iter.Seq[savefile.Run] {
	return func(yield func(savefile.Run) bool) {
		for i := 0; i < n && yield(savefile.Run{First: at(i), Len: 1}); {
			i++
		}
	}
}

func only(run savefile.Run) iter.Seq[savefile.Run] {
	return func(yield func(savefile.Run) bool) { yield(run) }
}

func (s *saver) saveTables() error {
	for _, v := range s.world.Store.Sorted() {
		if v.Table.Rows.Len() > 0 {
			if err := s.saveTable(v.Table); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *saver) saveTable(t *table.Table) error {
	saved := savefile.Table{Rows: savefile.Blob{Bytes: make([]byte, 8*t.Rows.Len())}}
	for row, h := range t.Rows.Owners() {
		at := s.world.Store.Slots.At(h.Index())
		binary.LittleEndian.PutUint64(saved.Rows.Bytes[8*row:], uint64(h.Index())|uint64(at.Pool)<<32)
		if at.Flags.Marks()&table.Disabled != 0 {
			if saved.Disabled.Bytes == nil {
				saved.Disabled.Bytes = savefile.NewBits(t.Rows.Len())
			}
			savefile.Bits(saved.Disabled.Bytes).Set(row)
		}
	}
	for _, c := range t.ByName {
		column, err := s.saveColumn(t, t.Column(c))
		if err != nil {
			return err
		}
		saved.Columns = append(saved.Columns, column)
	}
	s.file.Tables = append(s.file.Tables, saved)
	return nil
}

func (s *saver) saveColumn(t *table.Table, c *table.Column) (saved savefile.Column, err error) {
	rows, spare := t.Rows.Len(), c.In[t.Index].Spare()
	n := rows
	if spare != 0 {
		present := savefile.NewBits(rows)
		for row, marks := range t.Marks[:rows] {
			if marks&spare == 0 {
				present.Set(row)
			} else {
				n--
			}
		}
		saved.Present.Bytes = present
	}
	saved.Values, err = s.sizedValues(c.Type, n, func(yield func(savefile.Run) bool) {
		for row := 0; row < rows; {
			alike, absent := t.Alike(row, rows-row, spare)
			if absent == 0 && !yield(savefile.Run{First: c.Row(row), Len: alike}) {
				return
			}
			row += alike
		}
	})
	return saved, err
}

// sizedValues is values, but only the name for a type that is not saved or has no size.
func (s *saver) sizedValues(t *value.Type, n int, runs iter.Seq[savefile.Run]) (savefile.Values, error) {
	if t.Unsaved || t.Size == 0 {
		n = 0
	}
	return s.values(t, n, runs)
}

func (s *saver) saveResources() error {
	for _, r := range s.world.Resources {
		if r.Unsaved {
			continue
		}
		values, err := s.values(r.Type, 1, only(savefile.Run{First: r.At, Len: 1}))
		if err != nil {
			return err
		}
		values.Foreign, values.Zero = r.Foreign, r.IsZero(r.At)
		s.file.Resources = append(s.file.Resources, values)
	}
	return nil
}

func (s *saver) saveEvents() error {
	for _, q := range s.world.Queues {
		n := q.Pending()
		if q.Type.Unsaved || n == 0 {
			continue
		}
		values, err := s.values(q.Type, n, singly(n, q.At))
		if err != nil {
			return err
		}
		saved := savefile.Queue{Values: values, Count: n}
		for b := range q.Backlogs() {
			saved.Unread = append(saved.Unread, savefile.Unread{Reader: b.Reader, Count: b.Count})
		}
		s.file.Events = append(s.file.Events, saved)
	}
	return nil
}

func (s *saver) values(t *value.Type, n int, runs iter.Seq[savefile.Run]) (savefile.Values, error) {
	if _, err := s.names.findType(t.Name); err != nil || n == 0 {
		return savefile.Values{Type: t.Name, Omitted: true, Tag: !t.Unsaved, Local: t.Local}, err
	}
	return s.encoder.Encode(t.Layout, t.Name, n, runs)
}
