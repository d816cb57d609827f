package render

import (
	"image"
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Pixel art is kept steady by three roundings, each to whole pixels of the screen
// and each made by itself: of the camera, of a pivot's place in the world, and of
// the way from there to the picture's corner. Rounding their sum instead would
// move things against each other whenever one of the three changed.

// nearest rounds to a whole number. It turns just past the half, since things often
// lie on a half exactly, give or take an error that would send them either way.
func nearest(x float64) float64 {
	const large = 3 << 51 // a sum with this has no bits for a fraction, which is quicker than math.Floor
	return float64(x-0.013+large) - large
}

// fraction returns the way to x from the nearest whole number, in the same manner.
func fraction(x float32) float32 {
	const large = 3 << 22
	return x - (float32(x+large) - large)
}

func whole(x float32) bool { return fraction(x) == 0 }

// onPixel returns the nearest place, along one axis of the world, that is between two pixels.
func onPixel(x, zoom float32) float32 { return float32(pixelOf(x, zoom) / float64(zoom)) }

// pixelOf counts the whole pixels from the world's origin to x.
func pixelOf(x, zoom float32) float64 { return nearest(float64(x) * float64(zoom)) }

func (p pose) onPixel(zoom float32) pose {
	return pose{onPixel(p.x, zoom), onPixel(p.y, zoom), p.angle}
}

// square reports whether an angle is a whole number of quarter turns.
func square(angle float32) bool {
	off := fraction(angle * (2 / math.Pi))
	return off*off < 1e-10
}

// crisp reports whether each of a sprite's pixels can cover whole pixels of the screen.
func crisp(s *components.Sprite, zoom, angle float32) bool {
	return square(angle) && whole(s.Scale*zoom*s.ScaleX) && whole(s.Scale*zoom*s.ScaleY)
}

// cornered moves the centre of a crisp picture, given in pixels from its pivot, so
// that its corners are whole pixels from there. It rounds the way back from the
// corner, so that a picture whose corner is on a pixel already stays there.
func cornered(dx, dy, halfWidth, halfHeight, angle float32) (x, y float32) {
	across, down := abs(halfWidth), abs(halfHeight)
	if int32(abs(angle)*(2/math.Pi)+0.5)&1 != 0 {
		across, down = down, across
	}
	return across - float32(nearest(float64(across-dx))), down - float32(nearest(float64(down-dy)))
}

// odd is what cornered gives along one axis for a picture that is upright and centred.
func odd(half float32) float32 {
	off := fraction(half) // 0, or a half either way
	return 2 * off * off
}

// shot is a camera as one frame shows it.
type shot struct {
	components.Camera
	leap float32 // the longest move that glides
	// steady is set if it is on a whole pixel, which it is unless it is zooming.
	steady bool
	// hero is what it seems to follow, or zero.
	hero ecs.Entity
}

// rounding is how a camera was last rounded along one axis, in pixels.
type rounding struct{ exact, rounded float64 }

// round keeps the hero on one pixel of the screen while the camera keeps pace with
// it. For the rest of the time, the picture at least never goes against the camera.
func (r *rounding) round(camera, hero float64) float64 {
	rounded := nearest(hero) - nearest(hero-camera)
	if moved := camera - r.exact; math.Abs(r.rounded-camera) < 1 && (moved == 0 || moved*(rounded-r.rounded) < 0) {
		rounded = r.rounded
	}
	*r = rounding{camera, rounded}
	return rounded
}

// shoot returns what a camera shows in an area, alpha of the way through the last tick.
func (s *Sprites) shoot(t *cameraTrack, area image.Rectangle, alpha float64) shot {
	var v shot
	v.Camera, v.leap = t.shown(area, alpha)
	zooming := t.before.angle != v.Zoom || t.last.angle != v.Zoom
	if v.steady = v.Zoom > 0 && finite(v.X*v.Zoom, v.Y*v.Zoom) && (whole(v.Zoom) || !zooming); !v.steady {
		return v
	}
	zoom := float64(v.Zoom)
	x, y := float64(v.X)*zoom, float64(v.Y)*zoom
	heroX, heroY := x, y
	if v.hero = s.heroNear(v.ToWorld(float32(area.Dx())/2, float32(area.Dy())/2)); !v.hero.IsZero() {
		now := poseOf(s.riders.Positions.Get(v.hero), s.riders.Rotations.Get(v.hero))
		if glide := s.riders.rootTrack(s.tracks, v.hero); glide != nil {
			now = glide.between(now, share(alpha), v.leap)
		}
		if finite(now.x, now.y) {
			heroX, heroY = float64(now.x)*zoom, float64(now.y)*zoom
		}
	}
	v.X, v.Y = float32(t.across.round(x, heroX)/zoom), float32(t.down.round(y, heroY)/zoom)
	return v
}

// heroNear returns the camera target nearest to a point, or what that is attached to.
func (s *Sprites) heroNear(middle components.Position) (hero ecs.Entity) {
	best := float32(math.Inf(1))
	for e, row := range s.heroes.All() {
		// The margin keeps to one of two that the camera is midway between.
		if at := row.Get(); abs(at.X-middle.X)+abs(at.Y-middle.Y) < 0.9*best {
			hero, best = e, abs(at.X-middle.X)+abs(at.Y-middle.Y)
		}
	}
	for !hero.IsZero() && s.riders.Follows(hero) {
		hero = s.riders.World.Parent(hero)
	}
	return hero
}

// pins reports whether a view rounds the place of e, which has the given sprite or none.
// A hero's is rounded even if it is not crisp, or the rounded camera would shake it.
func (v *shot) pins(e ecs.Entity, sprite *components.Sprite, angle float32) bool {
	if !v.steady || e == v.hero {
		return v.steady
	}
	if sprite == nil {
		return square(angle)
	}
	filled := *sprite
	filled.FillDefaults()
	return crisp(&filled, v.Zoom, angle)
}

// pixel returns the whole pixel on which a rounded camera shows a place.
func pixel(camera *components.Camera, at pose) (x, y float32) {
	zoom := camera.Zoom
	return float32(pixelOf(at.x, zoom) - pixelOf(camera.X, zoom)), float32(pixelOf(at.y, zoom) - pixelOf(camera.Y, zoom))
}
