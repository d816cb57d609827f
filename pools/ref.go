package pools

import "github.com/respawn-ecs/respawn/pools/core"

// Ref is a small, comparable claim on one life of one pooled object. It goes
// stale when the object is recycled, evicted or disposed of, and a stale or
// zero Ref reaches nothing.
type Ref[T any] struct {
	pool   *Pool[T]
	handle core.Handle
}

// Value returns the object, or nil when r is zero or stale. Keep the Ref rather
// than the pointer, which cannot tell when the object has a new holder.
func (r Ref[T]) Value() *T {
	if r.pool != nil {
		if object := r.pool.slots.Get(r.handle); object != nil {
			return *object
		}
	}
	return nil
}

// Recycle is [Pool.Recycle] on the pool that r came from.
func (r Ref[T]) Recycle() bool { return r.pool.Recycle(r) }

// Dispose is [Pool.Dispose] on the pool that r came from.
func (r Ref[T]) Dispose() bool { return r.pool.Dispose(r) }

// Pool returns the pool that r came from, or nil for the zero Ref.
func (r Ref[T]) Pool() *Pool[T] { return r.pool }
