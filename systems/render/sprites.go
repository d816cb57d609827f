package render

import (
	"image/color"
	"math"
	"math/bits"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Sprites draws every entity that has a Position and a Sprite, as the world's
// [components.Camera] sees it: lowest Layer first, then by [ecs.Entity.Index],
// which does not change when rows move.
//
// It is also a system. Last in the schedule, it notes where each tick leaves
// things, so that Draw can show them between ticks. A [Game] sets that up.
type Sprites struct {
	query  *ecs.Query3[components.Position, components.Sprite, components.Rotation]
	camera *components.Camera

	tracks      []track // by entity index
	cameraTrack track   // its angle stands for the zoom
	riders      riders

	// What a Draw has found on screen.
	placed  []placed // by entity index
	visible []uint64 // a bit for each entity index
	order   []uint32
}

type pose struct{ x, y, angle float32 }

// track is where the last two ticks left an entity.
type track struct {
	entity       ecs.Entity
	before, last pose
	update       uint64 // the one that last found it, counted from 1
}

type placed struct {
	entity ecs.Entity
	pose
	halfWidth, halfHeight float32
	frame                 uint32
	tint                  color.NRGBA
	layer                 uint8
}

// NewSprites returns the renderer for a world.
func NewSprites(w *ecs.World) *Sprites {
	s := &Sprites{
		query:  ecs.NewQuery3[components.Position, components.Sprite, components.Rotation](w, ecs.Optional[components.Rotation]()),
		camera: ecs.Resource[components.Camera](w),
		riders: newRiders(w),
	}
	s.cameraTrack = track{before: s.view(), last: s.view()}
	return s
}

func (s *Sprites) view() pose { return pose{s.camera.X, s.camera.Y, orOne(s.camera.Zoom)} }

func poseOf(at *components.Position, rotation *components.Rotation) pose {
	if rotation == nil {
		return pose{x: at.X, y: at.Y}
	}
	return pose{at.X, at.Y, rotation.Angle}
}

// Update notes where this tick has left each sprite.
func (s *Sprites) Update(ecs.Tick) {
	s.cameraTrack.before, s.cameraTrack.last = s.cameraTrack.last, s.view()
	for e, row := range s.query.All() {
		at, _, rotation := row.Get()
		s.tracks = reaching(s.tracks, e.Index())
		t, now := &s.tracks[e.Index()], poseOf(at, rotation)
		if !t.follows(e, s.riders.updates) {
			t.entity, t.last = e, now
		}
		t.before, t.last, t.update = t.last, now, s.riders.updates+1
	}
	s.riders.update()
}

// follows reports whether the given update found e. None does while e is disabled.
func (t *track) follows(e ecs.Entity, update uint64) bool { return t.entity == e && t.update == update }

// reaching returns list with an element i.
func reaching[T any](list []T, i int) []T {
	if i < len(list) {
		return list
	}
	return append(list, make([]T, i+i/4+64-len(list))...)
}

// between returns the pose alpha of the way through the last tick. It is now
// itself for a thing that leapt, or that has been moved since that tick.
func (t *track) between(now pose, alpha, leap float32) pose {
	dx, dy, turn := now.x-t.before.x, now.y-t.before.y, now.angle-t.before.angle
	if t.last != now || t.leapt(leap) {
		return now
	}
	if turn > math.Pi || turn < -math.Pi { // the short way round
		turn = float32(math.Remainder(float64(turn), 2*math.Pi))
	}
	back := 1 - alpha
	return pose{now.x - dx*back, now.y - dy*back, now.angle - turn*back}
}

// leapt reports whether the last tick moved it further than leap.
func (t *track) leapt(leap float32) bool {
	dx, dy := t.last.x-t.before.x, t.last.y-t.before.y
	return !(dx*dx+dy*dy <= leap*leap)
}

// Draw paints the sprites alpha of the way, from 0 to 1, between the last two
// ticks; [ecs.Schedule.Advance] returns that. A sprite that moved more than a
// quarter of the canvas's shorter side in one tick, as by wrapping, does not glide.
// A child with an Attachment stays on its parent, wherever that is drawn.
func (s *Sprites) Draw(c *Canvas, alpha float64) {
	var starts [256]uint32 // counts at first
	s.place(c, float32(min(max(alpha, 0), 1)), &starts)
	var total uint32
	for layer, count := range starts {
		starts[layer] = total
		total += count
	}
	s.order = slices.Grow(s.order[:0], int(total))[:total]
	for word, set := range s.visible {
		for ; set != 0; set &= set - 1 {
			i := 64*word + bits.TrailingZeros64(set)
			next := &starts[s.placed[i].layer]
			s.order[*next] = uint32(i)
			*next++
		}
	}
	for _, i := range s.order {
		p := &s.placed[i]
		c.quad(&c.atlas.frames[p.frame], p.x, p.y, p.halfWidth, p.halfHeight, p.angle, p.tint)
	}
}

// OnScreen returns the pixel on which the last Draw centred e's sprite, or false
// if it drew none. A health bar that is drawn there glides with the sprite.
func (s *Sprites) OnScreen(e ecs.Entity) (x, y float32, ok bool) {
	if i := e.Index(); i >= 0 && i < len(s.placed) && s.placed[i].entity == e && s.visible[i/64]>>(i%64)&1 != 0 {
		return s.placed[i].x, s.placed[i].y, true
	}
	return 0, 0, false
}

// place fills placed and visible, and counts the sprites of each layer.
func (s *Sprites) place(c *Canvas, alpha float32, counts *[256]uint32) {
	width, height := c.Size()
	leap := min(width, height) / 4 / abs(orOne(s.camera.Zoom))
	view := s.cameraTrack.between(s.view(), alpha, leap)
	zoom := view.angle
	image, frames := components.Image(0), c.atlas.strip(0)
	clear(s.visible)
	s.riders.place(s.tracks, alpha, leap)
	for e, row := range s.query.All() {
		at, sprite, rotation := row.Get()
		i, now := e.Index(), poseOf(at, rotation)
		if n := s.riders.reached(i); n != nil {
			if now = n.shown; rotation == nil {
				now.angle = 0
			}
		} else if i < len(s.tracks) && s.tracks[i].follows(e, s.riders.updates) {
			now = s.tracks[i].between(now, alpha, leap)
		}
		if sprite.Image != image {
			image, frames = sprite.Image, c.atlas.strip(sprite.Image)
		}
		frame, half := frames.pick(sprite.Frame), orOne(sprite.Scale)*zoom/2
		x, y, halfWidth, halfHeight := (now.x-view.x)*zoom, (now.y-view.y)*zoom, c.atlas.frames[frame].width*half, c.atlas.frames[frame].height*half
		// Written so that a NaN or an infinity anywhere leaves the sprite out.
		if reach := abs(halfWidth+halfHeight) + now.angle*0; !(x+reach > 0 && x-reach < width && y+reach > 0 && y-reach < height && reach <= math.MaxFloat32) {
			continue
		}
		if i >= len(s.placed) {
			s.placed = reaching(s.placed, i)
			s.visible = reaching(s.visible, len(s.placed)/64)
		}
		p := &s.placed[i]
		p.entity, p.pose, p.halfWidth, p.halfHeight = e, pose{x, y, now.angle}, halfWidth, halfHeight
		p.frame, p.tint, p.layer = frame, orWhite(sprite.Tint), uint8(int(sprite.Layer)+128)
		s.visible[uint(i)/64] |= 1 << (uint(i) % 64)
		counts[p.layer]++
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
