package core

// Link is one index's place in a [List].
type Link struct{ prev, next uint32 }

// Next returns the index that follows, or 0 at the end.
func (l Link) Next() uint32 { return l.next }

// Previous returns the index that goes before, or 0 at the front.
func (l Link) Previous() uint32 { return l.prev }

// List is a doubly linked list of slot indices, which start at 1. Its links lie
// in a slice beside the slots, which lists with no member in common can share.
// The zero value is empty.
type List struct{ front, back uint32 }

// Front returns the index that has been in the list longest, or 0.
func (l *List) Front() uint32 { return l.front }

// Back returns the index that was added last, or 0.
func (l *List) Back() uint32 { return l.back }

// PushBack adds i, which must be in no list that uses links.
func (l *List) PushBack(links []Link, i uint32) {
	links[i] = Link{prev: l.back}
	if l.back == 0 {
		l.front = i
	} else {
		links[l.back].next = i
	}
	l.back = i
}

// Remove takes out i, which must be in the list.
func (l *List) Remove(links []Link, i uint32) {
	at := links[i]
	if at.prev == 0 {
		l.front = at.next
	} else {
		links[at.prev].next = at.next
	}
	if at.next == 0 {
		l.back = at.prev
	} else {
		links[at.next].prev = at.prev
	}
}

// PopBack takes out the newest index, of which there must be one.
func (l *List) PopBack(links []Link) uint32 {
	i := l.back
	l.back = links[i].prev
	if l.back == 0 {
		l.front = 0
	} else {
		links[l.back].next = 0
	}
	return i
}
