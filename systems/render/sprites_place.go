package render

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// This file works out where on screen each sprite goes.

// place fills placed and visible, and counts the sprites of each layer.
func (s *Sprites) place(c *Canvas, counts *[256]uint32) {
	// The loop's body loads each variable that it uses for every sprite, so these are one.
	var screen struct {
		width, height float32
		left, top     float64          // in pixels from the world's origin
		image         components.Image // of the last sprite, and its frames
		frames        strip
		filled        components.Sprite
	}
	screen.width, screen.height = c.Size()
	screen.left, screen.top = pixelOf(s.view.X, s.view.Zoom), pixelOf(s.view.Y, s.view.Zoom)
	stripOf := func(image components.Image) strip {
		frames := c.atlas.strip(image)
		frames.shifted = frames.shifted || len(s.parallax.heirs) > 0 // so a plain sprite has one thing less to test
		return frames
	}
	screen.frames = stripOf(0)
	clear(s.visible)
	for e, row := range s.query.All() {
		at, sprite, rotation := row.Get()
		if !sprite.Filled { // drawing must not change the world
			screen.filled, sprite = *sprite, &screen.filled
			sprite.FillDefaults()
		}
		if unseen(sprite) {
			continue
		}
		i, now := e.Index(), poseOf(at, rotation)
		if n := s.riders.reached(i); n != nil {
			if now = n.shown; rotation == nil {
				now.angle = 0
			}
		} else if i < len(s.tracks) && s.tracks[i].follows(e, s.riders.updates) && s.tracks[i].glides(now, s.view.leap) {
			now = s.tracks[i].back(1 - s.alpha) // between is too long to inline
		}
		if sprite.Image != screen.image {
			screen.image, screen.frames = sprite.Image, stripOf(sprite.Image)
		}
		zoom := s.view.Zoom
		frame, half := screen.frames.pick(sprite.Frame), sprite.Scale*zoom/2
		f := &c.atlas.frames[frame]
		x, y, halfWidth, halfHeight := (now.x-s.view.X)*zoom, (now.y-s.view.Y)*zoom, f.width*half, f.height*half
		if sprite.FlipX {
			halfWidth = -halfWidth
		}
		if sprite.FlipY {
			halfHeight = -halfHeight
		}
		var dx, dy float32
		if screen.frames.shifted || shaped(sprite) || now.angle != 0 && square(now.angle) {
			x, y, halfWidth, halfHeight, dx, dy = s.shape(c.atlas, e, sprite, frame, now)
		} else if now.angle == 0 && whole(half+half) && s.view.steady {
			x, y = float32(pixelOf(now.x, zoom)-screen.left), float32(pixelOf(now.y, zoom)-screen.top)
			dx, dy = odd(halfWidth), odd(halfHeight)
		}
		// Written so that a NaN or an infinity anywhere leaves the sprite out.
		if x, y, reach := x+dx, y+dy, abs(halfWidth)+abs(halfHeight)+now.angle*0; !(x+reach > 0 && x-reach < screen.width && y+reach > 0 && y-reach < screen.height && reach <= math.MaxFloat32) &&
			(s.parallax.repeats(e) == repeats{} || !finite(x+reach, y)) {
			continue
		}
		if i >= len(s.placed) {
			s.grow(i + i/4 + 64)
		}
		p := &s.placed[i]
		p.entity, p.pose, p.halfWidth, p.halfHeight = e, pose{x, y, now.angle}, halfWidth, halfHeight
		p.frame, p.tint, p.flash, p.layer = frame, sprite.Tint, sprite.Flash, rank(sprite.Layer)
		p.dx, p.dy, p.worldY, p.additive = dx, dy, now.y, sprite.Additive
		s.visible[uint(i)/64] |= 1 << (uint(i) % 64)
		counts[p.layer]++
	}
	if p := s.find(s.view.hero); p != nil && !p.entity.IsZero() { // crisp or not; see pins
		at, _ := s.glided(p.entity)
		camera := s.parallax.camera(p.entity)
		p.x, p.y = pixel(&camera, poseOf(&at, nil))
	}
}

// shape gives any sprite's pivot on screen, and then what [Atlas.shape] does, in pixels.
func (s *Sprites) shape(atlas *Atlas, e ecs.Entity, sprite *components.Sprite, frame uint32, at pose) (x, y, halfWidth, halfHeight, dx, dy float32) {
	camera := &s.view.Camera
	if len(s.parallax.heirs) > 0 {
		own := s.parallax.camera(e)
		camera = &own
	}
	zoom := camera.Zoom
	halfWidth, halfHeight, dx, dy = atlas.shape(sprite, frame, sprite.Scale*zoom, at.angle)
	if !s.view.steady || !crisp(sprite, zoom, at.angle) {
		return (at.x - camera.X) * zoom, (at.y - camera.Y) * zoom, halfWidth, halfHeight, dx, dy
	}
	x, y = pixel(camera, at)
	dx, dy = cornered(dx, dy, halfWidth, halfHeight, at.angle)
	return x, y, halfWidth, halfHeight, dx, dy
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
