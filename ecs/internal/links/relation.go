package links

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Relation is links from source entities to target entities, each with a value.
// A link is a number from 1, and is on two lists: its source's and its target's.
type Relation struct {
	// Out lists each source's links, and In each target's, in the order made.
	Out, In Lists
	Type    *value.Type
	Packer  *digest.Packer // of Type
	// Exclusive allows a source only one link.
	Exclusive bool

	links  []link // up to the highest that has been used; links[0] is not
	firsts []ends // by ID: those of its first link out, so that FirstTarget is one load
	// pages hold the values. They never move, so that a loop's pointers stay good.
	pages    []unsafe.Pointer
	pageBits uint8  // of pageSize, once there are pages
	vacancy  uint32 // the first link that is not in use
	held     []heldLink
	count    int
	serial   uint64
	reserved int
	ids      int
}

type ends struct{ source, target core.Handle }

type link struct {
	ends          // zero if it is not in use
	serial uint64 // its place in the order made, or else the next vacancy
}

// heldLink was removed while a walk was at it, and is not reused until that moves on.
type heldLink struct{ link, source, target uint32 }

// pageSize is the values in a page, which is a power of two.
func (r *Relation) pageSize() int { return r.Type.Batch(64) }

// withSpares is the links to make room for, so that n fit beside link 0 and those that walks hold.
func (r *Relation) withSpares(n int) int { return 1 + n + r.Type.Batch(usualWalks) }

// started reports whether the relation has taken its memory.
func (r *Relation) started() bool { return len(r.links) > 0 }

// Reserve starts the relation, with room for n links, which Shrink leaves.
func (r *Relation) Reserve(n int) {
	r.reserved = max(r.reserved, n)
	if need, room := r.withSpares(n), r.room(); need > room {
		r.grow(max(need, min(room+room/4, r.Type.MaxCount())))
	}
}

// room is the links that the pages have values for.
func (r *Relation) room() int { return len(r.pages) << r.pageBits }

// grow makes room for the links below n.
func (r *Relation) grow(n int) {
	if !r.started() {
		r.links, r.held = []link{{}}, make([]heldLink, 0, usualWalks)
		r.Fit(r.ids)
	}
	if r.growPages(n) {
		size := r.room()
		r.links = append(make([]link, 0, size), r.links...)
		r.Out.fitMembers(size)
		r.In.fitMembers(size)
	}
}

func (r *Relation) growPages(n int) bool {
	pageSize := r.pageSize()
	r.pageBits = uint8(bits.TrailingZeros(uint(pageSize)))
	more := (n+pageSize-1)/pageSize - len(r.pages)
	if more <= 0 {
		return false
	}
	slab := r.Type.Alloc(more * pageSize)
	for i := range more {
		r.pages = append(r.pages, r.Type.At(slab, i*pageSize))
	}
	return true
}

// Len returns the number of links.
func (r *Relation) Len() int { return r.count }

// Full reports whether Add may have to allocate.
func (r *Relation) Full() bool { return r.vacancy == 0 && len(r.links) >= r.room() }

// Ends returns a link's entities.
func (r *Relation) Ends(link uint32) (source, target core.Handle) {
	return r.links[link].source, r.links[link].target
}

// FirstTarget returns the target of source's first link, or 0. Any handle will do.
func (r *Relation) FirstTarget(source core.Handle) core.Handle {
	if id := uint(source.Index()); id < uint(len(r.firsts)) && r.firsts[id].source == source {
		return r.firsts[id].target
	}
	return 0
}

// OtherEnd returns the end of a link that is not the given one, or that too if the ends are the same.
func (r *Relation) OtherEnd(link uint32, end core.Handle) core.Handle {
	return r.links[link].source ^ r.links[link].target ^ end
}

// Value returns a link's value.
func (r *Relation) Value(link uint32) unsafe.Pointer {
	return r.Type.At(r.pages[link>>(r.pageBits&31)], int(link&(1<<(r.pageBits&31)-1)))
}

// Any returns some link that has id at either end, or 0.
func (r *Relation) Any(id uint32) uint32 {
	if link := r.Out.First(id); link != 0 {
		return link
	}
	return r.In.First(id)
}

// Find returns the link between two IDs, or 0. It looks along both lists in step,
// so it takes no longer than the shorter one.
func (r *Relation) Find(source, target uint32) uint32 {
	for out, in := r.Out.First(source), r.In.First(target); out != 0 && in != 0; out, in = r.Out.after(out), r.In.after(in) {
		if r.links[out].target.Index() == target {
			return out
		}
		if r.links[in].source.Index() == source {
			return in
		}
	}
	return 0
}

// Add makes a link that does not exist yet, whose value the caller then writes.
func (r *Relation) Add(source, target core.Handle) uint32 {
	if r.vacancy == 0 && len(r.held) > 0 {
		r.Release()
	}
	i := r.vacancy
	if i != 0 {
		r.vacancy = uint32(r.links[i].serial)
	} else {
		if r.Full() {
			r.grow(2 * max(1, len(r.links)))
		}
		i, r.links = uint32(len(r.links)), r.links[:len(r.links)+1]
	}
	r.serial++
	r.count++
	r.links[i] = link{ends{source, target}, r.serial}
	if first := &r.firsts[source.Index()]; first.source == 0 {
		*first = ends{source, target}
	}
	r.Out.push(source.Index(), i)
	r.In.push(target.Index(), i)
	return i
}

// Redirect is Remove and Add for a source's only link, which keeps its number. It does
// nothing, and returns false, if the target is the same or a walk could tell the difference.
func (r *Relation) Redirect(link uint32, target core.Handle) bool {
	l := &r.links[link]
	source, old := l.source.Index(), l.target.Index()
	if l.target == target || r.Out.walked[source] != 0 || r.Type.Size != 0 && r.In.visiting(old, link) {
		return false
	}
	r.In.remove(old, link)
	r.In.push(target.Index(), link)
	r.serial++
	l.target, l.serial, r.firsts[source].target = target, r.serial, target
	return true
}

// Remove takes a link away. A walk that is at it can still use its value.
func (r *Relation) Remove(link uint32) {
	l := &r.links[link]
	gone := heldLink{link, l.source.Index(), l.target.Index()}
	r.Out.remove(gone.source, link)
	r.In.remove(gone.target, link)
	l.ends = ends{}
	r.firsts[gone.source] = r.links[r.Out.First(gone.source)].ends
	if r.count--; r.visited(gone) {
		r.Release()
		r.held = append(r.held, gone)
	} else {
		r.vacate(link)
	}
}

func (r *Relation) visited(h heldLink) bool {
	return r.Out.visiting(h.source, h.link) || r.In.visiting(h.target, h.link)
}

func (r *Relation) vacate(link uint32) {
	if r.Type.Pointers {
		r.Type.Park(r.Value(link), 0, 1)
	}
	r.links[link].serial, r.vacancy = uint64(r.vacancy), link
}

// Release lets go of the removed links that walks have moved on from. It must
// follow the end of each walk.
func (r *Relation) Release() {
	for i := len(r.held) - 1; i >= 0; i-- {
		if h := r.held[i]; !r.visited(h) {
			r.vacate(h.link)
			r.held = slices.Delete(r.held, i, i+1)
		}
	}
}
