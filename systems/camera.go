package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// CameraFollow centres a camera on the entity that has a CameraTarget, as far as
// its Bounds allow. Of several it takes the lowest [ecs.Entity.Index], and with
// none the camera stays. Run it after everything that moves the target.
type CameraFollow struct {
	camera *components.Camera
	query  *ecs.Query2[components.Position, components.CameraTarget]
}

// NewCameraFollow returns the system for a camera, which is usually
// ecs.Resource[components.Camera](w). For a split screen, make one for each camera,
// with options that pick its target.
func NewCameraFollow(w *ecs.World, camera *components.Camera, options ...ecs.QueryOption) *CameraFollow {
	if camera == nil {
		panic("systems: CameraFollow needs a camera; pass ecs.Resource[components.Camera](w)")
	}
	return &CameraFollow{camera, ecs.NewQuery2[components.Position, components.CameraTarget](w, options...)}
}

// Update moves the camera, except to a place that is not finite.
func (f *CameraFollow) Update(ecs.Tick) {
	zoom, lowest := float64(f.camera.Zoom), math.MaxInt
	if zoom == 0 {
		zoom = 1
	}
	for e, row := range f.query.All() {
		at, t := row.Get()
		x := viewStart(at.X, float64(t.Width)/zoom, t.Bounds.MinX, t.Bounds.MaxX)
		y := viewStart(at.Y, float64(t.Height)/zoom, t.Bounds.MinY, t.Bounds.MaxY)
		if e.Index() < lowest && math.Abs(x) <= math.MaxFloat32 && math.Abs(y) <= math.MaxFloat32 {
			lowest, f.camera.X, f.camera.Y = e.Index(), float32(x), float32(y)
		}
	}
}

// viewStart returns where a view of the given length begins, along one axis.
func viewStart(centre float32, length float64, low, high float32) float64 {
	start, first, last := float64(centre)-float64(length/2), float64(low), float64(high)-length
	switch {
	case !(low < high):
		return start
	case last < first:
		return float64((first + last) / 2)
	}
	return min(max(start, first), last)
}
