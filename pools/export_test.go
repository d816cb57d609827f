package pools

import "math"

// Age moves the live object of r to the last life but n of its slot.
func (r Ref[T]) Age(n uint32) Ref[T] {
	i := r.handle.Index()
	*r.pool.slots.Generation(i) = math.MaxUint32 - 2*n
	return Ref[T]{r.pool, r.pool.slots.Handle(i)}
}
