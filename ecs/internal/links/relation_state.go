package links

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Fit is part of [State].
func (r *Relation) Fit(n int) {
	if r.ids = n; r.started() {
		r.Out.fitOwners(n)
		r.In.fitOwners(n)
		r.firsts = value.Resize(r.firsts, n)
	}
}

// Shrink is part of [State].
func (r *Relation) Shrink() {
	if !r.started() {
		return
	}
	old := *r
	*r = Relation{Type: r.Type, Packer: r.Packer, Exclusive: r.Exclusive, reserved: r.reserved, ids: r.ids}
	r.grow(r.withSpares(max(old.count, r.reserved)))
	for _, link := range old.inOrder() {
		r.Type.Assign(r.Value(r.Add(old.Ends(link))), old.Value(link), 1)
	}
}

// inOrder returns the links in the order made.
func (r *Relation) inOrder() (list []uint32) {
	for i, l := range r.links {
		if l.source != 0 {
			list = append(list, uint32(i))
		}
	}
	slices.SortFunc(list, func(a, b uint32) int { return cmp.Compare(r.links[a].serial, r.links[b].serial) })
	return list
}

// Dependent is part of [State]. No death has to come before that of a link's end.
func (r *Relation) Dependent(uint32) uint32 { return 0 }

// Drop is part of [State].
func (r *Relation) Drop(id uint32, _ int) {
	for link := r.Any(id); link != 0; link = r.Any(id) {
		r.Remove(link)
	}
}

// eachPage calls fn with each page that has values below n, and how many.
func (r *Relation) eachPage(n int, fn func(page, values int)) {
	pageSize := r.pageSize()
	for page := 0; page*pageSize < n; page++ {
		fn(page, min(pageSize, n-page*pageSize))
	}
}

// CheckClonable is part of [State].
func (r *Relation) CheckClonable() (err error) {
	r.eachPage(len(r.links), func(page, n int) { err = cmp.Or(err, r.Type.CheckClonable(r.pages[page], n)) })
	return err
}

// Blank is part of [State].
func (r *Relation) Blank() State { return &Relation{Type: r.Type, Exclusive: r.Exclusive} }

// Snapshot is part of [State].
func (r *Relation) Snapshot(into State, span int) {
	s := into.(*Relation)
	s.growPages(len(r.links))
	s.copyValues(r)
	s.links = value.Copy(s.links, r.links, len(r.links))
	s.firsts = value.Copy(s.firsts, r.firsts, span)
	r.Out.snapshot(&s.Out, span, len(r.links))
	r.In.snapshot(&s.In, span, len(r.links))
}

// copyValues copies all but the lists, before r.links is replaced.
func (r *Relation) copyValues(from *Relation) {
	r.eachPage(len(r.links), func(page, n int) { r.Type.Park(r.pages[page], 0, n) })
	r.eachPage(len(from.links), func(page, n int) { r.Type.Clone(r.pages[page], from.pages[page], n) })
	r.vacancy, r.count, r.serial = from.vacancy, from.count, from.serial
}

// Restore is part of [State].
func (r *Relation) Restore(from State, span int) {
	s := orEmpty[Relation](from)
	if !s.started() && !r.started() {
		return
	}
	r.grow(max(1, len(s.links)))
	r.copyValues(s)
	overwrite(r.firsts, s.firsts, span)
	r.Out.restore(&s.Out, span, len(r.links))
	r.In.restore(&s.In, span, len(r.links))
	r.links, r.held = r.links[:max(1, len(s.links))], r.held[:0]
	copy(r.links, s.links)
}

// Save is part of [State].
func (r *Relation) Save(file *savefile.World, encode Encoder) (err error) {
	order := r.inOrder()
	if len(order) == 0 {
		return nil
	}
	var saved savefile.Relation
	for _, link := range order {
		saved.Ends.Bytes = savefile.AppendWords(saved.Ends.Bytes, r.links[link].source.Index(), r.links[link].target.Index())
	}
	saved.Values, err = encode(r.Type, len(order), func(i int) unsafe.Pointer { return r.Value(order[i]) })
	file.Relations = append(file.Relations, saved)
	return err
}

// Load is part of [State].
func (r *Relation) Load(file *savefile.World, entities Entities, decoder Decoder) (State, error) {
	s := &Relation{Type: r.Type, Exclusive: r.Exclusive, ids: entities.Span()}
	for _, saved := range file.Relations {
		if decoder.TypeOf(saved.Values) != r.Type {
			continue
		}
		ends := savefile.Words(saved.Ends.Bytes)
		if s.started() || len(ends) == 0 {
			return nil, fault.Corrupt("the links of %q are listed twice, or cut short", saved.Type)
		}
		if err := markPairs(ends, strconv.Quote(saved.Type), entities); err != nil {
			return nil, err
		}
		values, err := decoder.Decode(saved.Values, ends.Len()/2)
		if err == nil {
			err = s.addSaved(saved.Type, ends, values, entities)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// addSaved leaves the values zero if there are none.
func (r *Relation) addSaved(name string, ends savefile.Words, values value.Array, entities Entities) error {
	n := ends.Len() / 2
	if n > r.Type.MaxCount() {
		return fault.Limit("%d links of %q are past the limit of %d", n, name, r.Type.MaxCount())
	}
	r.grow(1 + n)
	pairs := make([]uint64, n) // Find would take too long where every entity has many
	for i := range n {
		source, target := ends.At(2*i), ends.At(2*i+1)
		if r.Exclusive && r.Out.First(source) != 0 {
			return fmt.Errorf("ID %d has several links of %q, which is now exclusive; drop ecs.Exclusive to load this save", source, name)
		}
		link := r.Add(entities.Handle(source), entities.Handle(target))
		if pairs[i] = uint64(source)<<32 | uint64(target); values.Len > 0 {
			r.Type.Assign(r.Value(link), r.Type.At(values.Base, i), 1)
		}
	}
	if slices.Sort(pairs); len(slices.Compact(pairs)) < n {
		return fault.Corrupt("a link of %q is listed twice", name)
	}
	return nil
}

// Checksum is part of [State]. The number of a link is no part of it, but the
// links that follow it are.
func (r *Relation) Checksum(int) (name string, sum uint64) {
	for i, l := range r.links {
		if link := uint32(i); l.source != 0 {
			ends := digest.Mix(uint64(l.source), uint64(l.target), uint64(r.links[r.Out.after(link)].target), uint64(r.links[r.In.after(link)].source))
			sum += r.Packer.Hash(r.Value(link), 1, ends)
		}
	}
	return r.Type.Reflect.String(), sum
}

// Verify is part of [State].
func (r *Relation) Verify(entities Entities) error {
	vacant := len(r.held)
	for link := r.vacancy; link != 0 && vacant < len(r.links); link = uint32(r.links[link].serial) {
		vacant++
	}
	if r.started() && 1+r.count+vacant != len(r.links) {
		return fmt.Errorf("of %d links, %d are counted and %d are vacant", len(r.links)-1, r.count, vacant)
	}
	for id, first := range r.firsts {
		if first != r.links[r.Out.First(uint32(id))].ends {
			return fmt.Errorf("the first target that is noted for ID %d is not that of its first link", id)
		}
	}
	is := func(id uint32, end core.Handle) bool { return end != 0 && end == entities.Handle(id) }
	return cmp.Or(
		r.Out.verify("a relation's sources", r.count, func(id, link uint32) bool {
			return is(id, r.links[link].source) && (!r.Exclusive || link == r.Out.First(id))
		}),
		r.In.verify("a relation's targets", r.count, func(id, link uint32) bool { return is(id, r.links[link].target) }),
	)
}
