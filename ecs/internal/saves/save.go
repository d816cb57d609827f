package saves

import (
	"io"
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

func newSaver(w *World) *saver {
	s := &saver{world: w, names: newNames(w)}
	s.encoder = savefile.NewEncoder(s.names.poolAddress)
	for _, r := range w.Resources {
		if !r.Foreign {
			s.encoder.Exclude(r.At) // a pointer to one would load as a copy
		}
	}
	return s
}

// Save returns the file for a world, which must stay as it is until that has been read.
func Save(w *World) (io.Reader, error) {
	s := newSaver(w)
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
		s.file.Pools = append(s.file.Pools, savefile.Pool{
			Name: p.Name, Limits: [3]int64{int64(c.Warm), int64(c.Max), int64(c.MaxIdle)}, Changed: c != p.Created,
			Idle: n.Idle, Peak: n.Peak, Counts: [5]uint64{n.Hits, n.Misses, n.Rejected, n.Evicted, n.Disposed},
		})
	}
	s.file.Slots.Bytes, err = s.world.Store.Slots.MarshalBinary()
	return err
}

func (s *saver) saveLinked() error {
	for _, state := range s.world.Linked {
		if err := state.Save(&s.file, s.sizedValues); err != nil {
			return err
		}
	}
	return nil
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
	saved := savefile.Table{Rows: savefile.Blob{Bytes: make([]byte, 0, 8*t.Rows.Len())}}
	for row, h := range t.Rows.Owners() {
		at := s.world.Store.Slots.At(h.Index())
		saved.Rows.Bytes = savefile.AppendWords(saved.Rows.Bytes, h.Index(), uint32(at.Pool))
		if at.Flags.Marks()&table.Disabled != 0 {
			if saved.Disabled.Bytes == nil {
				saved.Disabled.Bytes = savefile.NewBits(t.Rows.Len())
			}
			savefile.Bits(saved.Disabled.Bytes).Set(row)
		}
	}
	for i := range t.Columns {
		column, err := s.saveColumn(t, &t.Columns[i])
		if err != nil {
			return err
		}
		saved.Columns = append(saved.Columns, column)
	}
	s.file.Tables = append(s.file.Tables, saved)
	return nil
}

func (s *saver) saveColumn(t *table.Table, c *table.Column) (saved savefile.Column, err error) {
	k, n, at := c.Type, t.Rows.Len(), c.Row
	if spare := c.In[t.Index].Spare(); spare != 0 {
		present, rows := savefile.NewBits(n), []int32{}
		for row, marks := range t.Marks[:n] {
			if marks&spare == 0 {
				present.Set(row)
				rows = append(rows, int32(row))
			}
		}
		saved.Present.Bytes, n, at = present, len(rows), func(i int) unsafe.Pointer { return c.Row(int(rows[i])) }
	}
	saved.Values, err = s.sizedValues(k, n, at)
	return saved, err
}

// sizedValues is values, but only the name for a type that is not saved or has no size.
func (s *saver) sizedValues(k *value.Type, n int, at func(int) unsafe.Pointer) (savefile.Values, error) {
	if k.Unsaved || k.Size == 0 {
		n = 0
	}
	return s.values(k, n, at)
}

// saveResources leaves the foreign ones until last, so that they cannot make another fail.
func (s *saver) saveResources() error {
	for _, foreign := range []bool{false, true} {
		for _, r := range s.world.Resources {
			if r.Unsaved || r.Foreign != foreign {
				continue
			}
			values, err := s.resource(r)
			if err != nil && !foreign {
				return err
			}
			// Load zeroes a resource that the save lacks. So one that was only looked
			// at, as a renderer does its camera, need not be known to a headless loader.
			if values.Foreign = foreign; err == nil && !r.IsZero(r.At) {
				s.file.Resources = append(s.file.Resources, values)
			}
		}
	}
	return nil
}

func (s *saver) resource(r *Resource) (savefile.Values, error) {
	return s.values(r.Type, 1, func(int) unsafe.Pointer { return r.At })
}

func (s *saver) saveEvents() error {
	for _, q := range s.world.Queues {
		n := q.Pending()
		if q.Type.Unsaved || n == 0 {
			continue
		}
		values, err := s.values(q.Type, n, q.At)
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

func (s *saver) values(k *value.Type, n int, at func(int) unsafe.Pointer) (saved savefile.Values, err error) {
	saved = savefile.Values{Type: k.Name, Omitted: n == 0, Tag: n == 0 && !k.Unsaved}
	if _, err = s.names.findType(k.Name); err == nil && n > 0 {
		saved.Data.Bytes, err = s.encoder.Encode(k.Layout, n, at)
	}
	return saved, err
}
