// Package hook holds lists of callbacks that may change while they are being
// run. It may not know what the callbacks are told, or when they run.
package hook

import "slices"

// Hook is one callback, of a func type F.
type Hook[F any] struct {
	Call      F
	Cancelled bool
}

// List is replaced, never written, so one that is being run stays as it was. Its
// runner skips the hooks that have been cancelled meanwhile.
type List[F any] []*Hook[F]

// Add puts call last.
func (l *List[F]) Add(call F) *Hook[F] {
	h := &Hook[F]{Call: call}
	*l = append(slices.Clip(*l), h)
	return h
}

// Cancel takes h out, and reports whether it was still in.
func (l *List[F]) Cancel(h *Hook[F]) bool {
	if h.Cancelled {
		return false
	}
	*h = Hook[F]{Cancelled: true}
	*l = slices.DeleteFunc(slices.Clone(*l), func(other *Hook[F]) bool { return other == h })
	return true
}
