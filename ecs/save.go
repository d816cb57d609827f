package ecs

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/natefinch/atomic"
)

// Save writes what [World.Snapshot] copies, in a versioned, checksummed format
// that is the same on every platform. Values are saved by their exported fields
// or their own marshallers. What could not be loaded again as it is gives an
// error that names the field, and then nothing is written; see [NotSaved].
func (w *World) Save(out io.Writer) error {
	file, err := w.encode()
	if err != nil {
		return err
	}
	if _, err := io.Copy(out, file); err != nil {
		return fmt.Errorf("ecs: Save: %w", err)
	}
	return nil
}

// SaveFile is Save to a file, which is replaced whole or not at all.
func (w *World) SaveFile(path string) error {
	file, err := w.encode()
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(path, file); err != nil {
		return fmt.Errorf("ecs: Save: %s: %w", path, err)
	}
	return nil
}

func (w *World) encode() (io.Reader, error) {
	if err := w.checkOutsideLoop("Save"); err != nil {
		return nil, err
	}
	s := saver{walker: walker{world: w, shapes: shapes{}, seen: map[uintptr]bool{}}, names: w.typeNames()}
	if err := s.saveWorld(); err != nil {
		return nil, fmt.Errorf("ecs: Save: %w", err)
	}
	parts, err := s.saved.encode()
	if err != nil {
		return nil, fmt.Errorf("ecs: Save: %w", err)
	}
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(part)
	}
	return io.MultiReader(readers...), nil
}

type saver struct {
	walker
	names typeNames
	saved savedWorld
	size  int
}

func (s *saver) saveWorld() (err error) {
	w := s.world
	s.saved.Tick = w.tick
	for _, v := range w.resources {
		s.seen[uintptr(v.resource)] = true // a pointer to one would load as a copy
	}
	if s.saved.Slots.bytes, err = w.slots.MarshalBinary(); err != nil {
		return err
	}
	for p := range w.Pools() {
		s.saved.Pools = append(s.saved.Pools, p.saved())
	}
	for _, t := range w.archetypes() {
		if err := s.saveTable(t); err != nil {
			return err
		}
	}
	for parent, children := range w.family.children {
		for child := children.Front(); child != 0; child = w.family.siblings[child].Next() {
			s.saved.Links.bytes = appendWords(s.saved.Links.bytes, child, uint32(parent))
		}
	}
	for _, v := range w.resources {
		if v.unsaved {
			continue
		}
		values, err := s.values(v, 1, func(int) unsafe.Pointer { return v.resource })
		if err != nil {
			return err
		}
		// Load zeroes a resource that the save lacks. So one that was only looked
		// at, as a renderer does its camera, need not be known to a headless loader.
		if !v.isZero(v.resource) {
			s.saved.Resources = append(s.saved.Resources, values)
		}
	}
	for _, q := range w.queues {
		if q.unsaved || q.len() == 0 {
			continue
		}
		values, err := s.values(q.valueType, q.len(), func(i int) unsafe.Pointer { return q.cell(q.head + uint64(i)) })
		if err != nil {
			return err
		}
		s.saved.Events = append(s.saved.Events, savedQueue{values, q.len(), q.appendUnread(nil)})
	}
	// Equal worlds give equal files, whichever type each used first.
	slices.SortFunc(s.saved.Resources, func(a, b savedValues) int { return strings.Compare(a.Type, b.Type) })
	slices.SortFunc(s.saved.Events, func(a, b savedQueue) int { return strings.Compare(a.Type, b.Type) })
	return nil
}

func (p *Pool) saved() savedPool {
	c, s := p.Config(), p.Stats()
	saved := savedPool{
		Name: p.name, Limits: [3]int64{int64(c.Warm), int64(c.Max), int64(c.MaxIdle)}, Changed: c != p.created,
		Idle: s.Idle, Peak: s.Peak, Counts: [5]uint64{s.Hits, s.Misses, s.Rejected, s.Evicted, s.Disposed},
	}
	for id := p.ages.Front(); id != 0; id = p.world.ages[id].Next() {
		saved.Ages.bytes = appendWords(saved.Ages.bytes, id)
	}
	return saved
}

func (s *saver) saveTable(t *table) error {
	if t.rows.Len() == 0 {
		return nil
	}
	saved := savedTable{Rows: blob{bytes: make([]byte, 0, 8*t.rows.Len())}}
	for _, e := range t.rows.Owners() {
		id := e.handle.Index()
		saved.Rows.bytes = appendWords(saved.Rows.bytes, id, uint32(s.world.slots.At(id).pool))
	}
	for i := range t.columns {
		c, n := &t.columns[i], t.rows.Len()
		if c.unsaved || c.size == 0 {
			n = 0
		}
		values, err := s.values(c.valueType, n, c.row)
		if err != nil {
			return err
		}
		saved.Columns = append(saved.Columns, values)
	}
	s.saved.Tables = append(s.saved.Tables, saved)
	return nil
}

func (s *saver) values(v *valueType, n int, at func(int) unsafe.Pointer) (savedValues, error) {
	saved := savedValues{Type: v.name, Omitted: n == 0, Tag: n == 0 && !v.unsaved}
	if _, err := s.names.find(v.name); err != nil || n == 0 {
		return saved, err
	}
	path := v.typ.String()
	walk, err := s.shapes.check(v.typ, path)
	if err != nil {
		return saved, err
	}
	var out bytes.Buffer
	for i, mode := 0, encodingMode(); i < n; i++ {
		value := v.reflected(at(i))
		if walk {
			if err := s.walk(value, path, 0); err != nil {
				return saved, err
			}
		}
		if err := mode.MarshalToBuffer(value.Addr().Interface(), &out); err != nil {
			return saved, fmt.Errorf("%s: %w", path, err)
		}
		if i == 255 { // by now the size of a value is known well enough
			out.Grow(int(min(int64(out.Len())*int64(n)/240, 64<<20)))
		}
		if s.size+out.Len() > MaxSaveSize {
			return saved, fmt.Errorf("the save is past the limit of %d bytes", MaxSaveSize)
		}
	}
	s.size += out.Len()
	saved.Values.bytes = out.Bytes()
	return saved, nil
}
