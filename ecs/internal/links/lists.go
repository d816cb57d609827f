package links

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Lists is one ordered list of members for each owner, which can be walked while
// it changes. Owners and members are numbers from 1, and a member is in at most
// one list.
type Lists struct {
	ends  []core.List // by owner
	links []core.Link // by member

	walks   []walk   // walks[0] is not used
	walked  []uint32 // by owner: the latest open walk of its list
	vacancy uint32   // the first of the walks that are not in use
}

// walk is the members that one loop has yet to visit, from next to last. remove
// sees to it that both are still in the list.
type walk struct {
	owner, next, last uint32
	current           uint32 // the member that Next returned last
	sibling           uint32 // another open walk of the same list, or another vacant one
}

// Walk names a loop over one list.
type Walk uint32

// usualWalks is how many can be open before the first allocation.
const usualWalks = 64

func (l *Lists) fitOwners(n int) {
	if l.walks == nil {
		l.walks = make([]walk, 1, 1+usualWalks)
	}
	l.ends, l.walked = value.Resize(l.ends, n), value.Resize(l.walked, n)
}

func (l *Lists) fitMembers(n int) { l.links = value.Resize(l.links, n) }

// Started reports whether the lists have their memory, which Begin needs.
func (l *Lists) Started() bool { return len(l.ends) > 0 }

// First returns owner's first member, or 0. The lists need not have memory yet.
func (l *Lists) First(owner uint32) uint32 {
	if int(owner) < len(l.ends) {
		return l.ends[owner].Front()
	}
	return 0
}

func (l *Lists) after(member uint32) uint32 { return l.links[member].Next() }

// has reports whether a member that can be in no other list is in owner's.
func (l *Lists) has(owner, member uint32) bool {
	return l.links[member] != core.Link{} || l.First(owner) == member
}

// all lists each owner with each of its members, in order. The lists must not change meanwhile.
func (l *Lists) all(yield func(owner, member uint32) bool) {
	for owner := range uint32(len(l.ends)) {
		for member := l.First(owner); member != 0; member = l.after(member) {
			if !yield(owner, member) {
				return
			}
		}
	}
}

func (l *Lists) push(owner, member uint32) { l.ends[owner].PushBack(l.links, member) }

func (l *Lists) remove(owner, member uint32) {
	for i := l.walked[owner]; i != 0; i = l.walks[i].sibling {
		l.skip(&l.walks[i], member)
	}
	l.cut(owner, member)
}

// cut is remove for a list that no walk is on.
func (l *Lists) cut(owner, member uint32) {
	l.ends[owner].Remove(l.links, member)
	l.links[member] = core.Link{}
}

// skip moves an end of w that is at member past it.
func (l *Lists) skip(w *walk, member uint32) {
	switch {
	case w.next == member && w.last == member:
		w.next, w.last = 0, 0
	case w.next == member:
		w.next = l.links[member].Next()
	case w.last == member:
		w.last = l.links[member].Previous()
	}
}

// Begin starts a walk of the members that owner has now.
func (l *Lists) Begin(owner uint32) Walk {
	i := l.vacancy
	if i == 0 {
		i, l.walks = uint32(len(l.walks)), append(l.walks, walk{})
	}
	l.vacancy = l.walks[i].sibling
	l.walks[i] = walk{owner: owner, next: l.ends[owner].Front(), last: l.ends[owner].Back(), sibling: l.walked[owner]}
	l.walked[owner] = i
	return Walk(i)
}

// Next returns the next member that has stayed in the list, or 0.
func (l *Lists) Next(w Walk) uint32 {
	at := &l.walks[w]
	if at.current = at.next; at.next == at.last {
		at.next, at.last = 0, 0
	} else {
		at.next = l.links[at.next].Next()
	}
	return at.current
}

// After returns the member that follows another in owner's list, or 0. The first follows 0.
func (l *Lists) After(owner, member uint32) uint32 {
	switch member {
	case 0:
		return l.ends[owner].Front()
	case l.ends[owner].Back():
		return 0
	}
	return l.links[member].Next()
}

// visiting reports whether a walk of owner's list is at member.
func (l *Lists) visiting(owner, member uint32) bool {
	i := l.walked[owner]
	for i != 0 && l.walks[i].current != member {
		i = l.walks[i].sibling
	}
	return i != 0
}

// End finishes a walk. Walks may end in any order.
func (l *Lists) End(w Walk) {
	at := &l.walked[l.walks[w].owner]
	for *at != uint32(w) {
		at = &l.walks[*at].sibling
	}
	*at = l.walks[w].sibling
	l.walks[w].sibling, l.vacancy = l.vacancy, uint32(w)
}

func (l *Lists) snapshot(into *Lists, owners, members int) {
	into.ends, into.links = value.Copy(into.ends, l.ends, owners), value.Copy(into.links, l.links, members)
}

func (l *Lists) restore(from *Lists, owners, members int) {
	overwrite(l.ends, from.ends, owners)
	overwrite(l.links, from.links, members)
}

// hash digests the order of lists whose members are IDs below span.
func (l *Lists) hash(span int) uint64 {
	// A Link is two uint32.
	return digest.Words(value.View[uint32](unsafe.Pointer(unsafe.SliceData(l.links)), 2*min(span, len(l.links))))
}

// verify checks that the lists hold want members, each where it belongs.
func (l *Lists) verify(name string, want int, belongs func(owner, member uint32) bool) error {
	listed := 0
	for owner, member := range l.all {
		if listed++; listed > want || !belongs(owner, member) {
			return fmt.Errorf("in %s, %d should not be on the list of %d", name, member, owner)
		}
	}
	if listed != want {
		return fmt.Errorf("%s lists %d, but should list %d", name, listed, want)
	}
	return nil
}
