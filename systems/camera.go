package systems

import (
	"fmt"
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// CameraFollow centres a camera on the entity that has a CameraTarget, as far as its
// Bounds allow, and shakes it. Of several it takes the lowest [ecs.Entity.Index], and
// with none the camera stays. Run it after everything that moves the target.
//
// It writes only to the camera, so each peer of an online game may set its fields differently.
type CameraFollow struct {
	// Only, if set, says which of the targets count.
	Only func(ecs.Entity) bool
	// Ease is the seconds in which the camera goes half of the way that is left. It
	// goes at once to a first target, and after a [components.Teleported] event.
	Ease float32
	// DeadWidth and DeadHeight are the size of a box in the middle of the view, in
	// world units, within which the target moves without moving the camera.
	DeadWidth, DeadHeight float32
	// With a MaxZoom it frames all the targets, and sets the camera's Zoom to the largest
	// within these limits that leaves Margin world units around them.
	MinZoom, MaxZoom, Margin float32
	// WholeZoom has framing step between whole zooms from 1 up, for pixel art.
	WholeZoom bool

	camera    *components.Camera
	query     *ecs.Query2[components.Position, components.CameraTarget]
	teleports *ecs.Reader[components.Teleported]
}

// NewCameraFollow returns the system for a camera, which is usually
// ecs.Resource[components.Camera](w). For a split screen, make one for each camera,
// with options that pick its target.
func NewCameraFollow(w *ecs.World, camera *components.Camera, options ...ecs.QueryOption) *CameraFollow {
	if camera == nil {
		panic("systems: CameraFollow needs a camera; pass ecs.Resource[components.Camera](w)")
	}
	f := &CameraFollow{camera: camera, query: ecs.NewQuery2[components.Position, components.CameraTarget](w, options...)}
	queue := ecs.EventsOf[components.Teleported](w)
	queue.Reserve(usualEvents)
	f.teleports = queue.NewReader(fmt.Sprintf("camera %p", f))
	return f
}

// Update moves the camera, except to a place that is not finite.
func (f *CameraFollow) Update(t ecs.Tick) {
	c := f.camera
	steady(c)
	subject, found := f.subject()
	if eases := !f.teleported() && c.Motion.Following; found {
		f.follow(subject, eases, t.Dt)
	}
	c.Motion.Following = found && (f.Ease > 0 || f.DeadWidth > 0 || f.DeadHeight > 0 || f.MaxZoom > 0)
	shake(c, subject.CameraTarget, t.Dt)
}

// subject is what a camera looks at: the first target, and the box round all that it frames.
type subject struct {
	components.CameraTarget
	box components.Rect
}

func (f *CameraFollow) counts(e ecs.Entity) bool { return f.Only == nil || f.Only(e) }

func (f *CameraFollow) subject() (s subject, found bool) {
	lowest := math.MaxInt
	for e, row := range f.query.All() {
		at, target := row.Get()
		if !fitFloat32(float64(at.X), float64(at.Y)) || !fitFloat32(float64(target.Width), float64(target.Height)) || !f.counts(e) {
			continue
		}
		if b := s.box; found && f.MaxZoom > 0 {
			s.box = components.Rect{MinX: min(b.MinX, at.X), MinY: min(b.MinY, at.Y), MaxX: max(b.MaxX, at.X), MaxY: max(b.MaxY, at.Y)}
		} else if e.Index() < lowest {
			s.box = components.Rect{MinX: at.X, MinY: at.Y, MaxX: at.X, MaxY: at.Y}
		}
		if found = true; e.Index() < lowest {
			lowest, s.CameraTarget = e.Index(), *target
		}
	}
	return s, found
}

// teleported reads the events, and reports whether one is for this camera.
func (f *CameraFollow) teleported() (is bool) {
	for t := range f.teleports.All() {
		is = is || t.Entity.IsZero()
		for e := range f.query.All() {
			is = is || e == t.Entity && f.counts(e)
		}
	}
	return is
}

func (f *CameraFollow) follow(s subject, eases bool, dt float64) {
	c, kept := f.camera, 0.0 // the share of the way that is still left after this tick
	if eases && f.Ease > 0 {
		kept = halved(dt / float64(f.Ease))
	}
	before := zoomOf(c)
	zoom := before
	if f.MaxZoom > 0 {
		if zoom = f.framingZoom(s, before, eases); !f.WholeZoom {
			zoom = approach(before, zoom, kept, zoom/4096)
		}
		zoom = float64(float32(zoom))
	}
	along := func(start, pixels, dead, first, last, low, high float32) float64 {
		length := float64(pixels) / zoom
		half := float64(length / 2)
		goal := float64((float64(first)+float64(last))/2) - half
		// A change of zoom keeps the middle of the view.
		if at := float64(start) + (float64(float64(pixels)/before/2) - half); eases && fitFloat32(at, 0) {
			if slack := float64(float64(dead) / 2); slack > 0 {
				goal = min(max(at, goal-slack), goal+slack)
			}
			goal = approach(at, viewStart(goal, length, low, high), kept, closeEnough/zoom)
		}
		return viewStart(goal, length, low, high)
	}
	x := along(c.X, s.Width, f.DeadWidth, s.box.MinX, s.box.MaxX, s.Bounds.MinX, s.Bounds.MaxX)
	y := along(c.Y, s.Height, f.DeadHeight, s.box.MinY, s.box.MaxY, s.Bounds.MinY, s.Bounds.MaxY)
	if !fitFloat32(x, y) {
		return
	}
	if c.X, c.Y = float32(x), float32(y); f.MaxZoom > 0 {
		c.Zoom = float32(zoom)
	}
}

const (
	// closeEnough is the pixels from its goal at which easing ends.
	closeEnough = 1.0 / 16
	// roomToZoomIn is how much more than enough room a whole zoom waits
	// for, so that targets at the limit do not flip it to and fro.
	roomToZoomIn = 1.15
)

func (f *CameraFollow) framingZoom(s subject, now float64, eases bool) float64 {
	fits := func(pixels, first, last, dead float32) float64 {
		if needed := float64(last) - float64(first) + float64(2*float64(f.Margin)) + float64(dead); needed > 0 && pixels > 0 {
			return float64(pixels) / needed
		}
		return math.MaxFloat32
	}
	zoom := min(fits(s.Width, s.box.MinX, s.box.MaxX, f.DeadWidth), fits(s.Height, s.box.MinY, s.box.MaxY, f.DeadHeight))
	low, high := float64(f.MinZoom), float64(f.MaxZoom)
	if f.WholeZoom {
		if eases && zoom > now {
			zoom = max(now, zoom/roomToZoomIn)
		}
		zoom, low, high = math.Floor(zoom), max(1, math.Ceil(low)), max(1, math.Floor(high))
	}
	return min(max(zoom, low), high)
}

func zoomOf(c *components.Camera) float64 {
	if c.Zoom == 0 {
		return 1
	}
	return float64(c.Zoom)
}

func fitFloat32(x, y float64) bool {
	return math.Abs(x) <= math.MaxFloat32 && math.Abs(y) <= math.MaxFloat32
}

// approach returns where a value is when it has kept a share of its way to a goal, or the goal if that is near.
func approach(from, goal, kept, near float64) float64 {
	if left := float64((from - goal) * kept); math.Abs(left) > near {
		return goal + left
	}
	return goal
}

// halved returns a half to the power of times. Unlike math.Exp2, it is the same on every platform.
func halved(times float64) float64 {
	if !(times < 64) {
		return 0
	}
	whole, part := math.Modf(max(times, 0))
	sum := 1.0
	for n := 12.0; n > 0; n-- { // the series for the exponential
		sum = 1 - float64(sum*part*math.Ln2)/n
	}
	return math.Ldexp(sum, -int(whole))
}

// viewStart returns the nearest start for a view of the given length that keeps it within bounds, along one axis.
func viewStart(start, length float64, low, high float32) float64 {
	first, last := float64(low), float64(high)-length
	switch {
	case !(low < high):
		return start
	case last < first:
		return float64((first + last) / 2)
	}
	return min(max(start, first), last)
}
