package ecs

// Resource returns the world's one T, which is zero at first and never moves.
// Snapshots and saves include it.
func Resource[T any](w *World) *T {
	v := typeOf[T](w)
	must(v, w.addResource(v))
	return (*T)(v.resource) // allocated as a T
}

func (w *World) addResource(v *valueType) (err error) {
	if v.resource != nil {
		return nil
	}
	w.mustBeThawed()
	if v.resource, err = w.storage.resource(v); err == nil {
		w.resources = append(w.resources, v)
	}
	return err
}
