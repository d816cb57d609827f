package render

import (
	"image/color"
	"math/bits"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Sprites draws every entity that has a Position and a Sprite, as the world's
// [components.Camera] sees it: lowest Layer first, then by [ecs.Entity.Index],
// which does not change when rows move. It draws each [components.TileLayer]
// under the sprites of the same Layer.
//
// It is also a system. Last in the schedule, it notes where each tick leaves
// things, so that Draw can show them between ticks. A [Game] sets that up.
type Sprites struct {
	query     *ecs.Query3[components.Position, components.Sprite, components.Rotation]
	tiles     tiles
	targets   *ecs.Accessor[components.CameraTarget]
	heroes    *ecs.Query1[components.Position]   // of those
	teleports *ecs.Reader[components.Teleported] // nil while another Game has its place in the schedule
	seated    bool                               // a Game has put it in the schedule

	tracks   []track       // by entity index
	cameras  []cameraTrack // the world's is first
	riders   riders
	parallax parallax
	blends   inherited[components.Blend]
	byY      []uint8 // the layers that are sorted
	alpha    float32 // of the last Draw
	view     shot    // likewise

	sighting
	order []uint32
	keys  []uint64 // for sorting by Y
}

// sighting is what a Draw has found on screen.
type sighting struct {
	placed  []placed // by entity index
	visible []uint64 // a bit for each entity index
}

// grow makes room for n entity indexes.
func (s *sighting) grow(n int) {
	if n > len(s.placed) {
		s.placed = append(s.placed, make([]placed, n-len(s.placed))...)
		s.visible = reaching(s.visible, n/64)
	}
}

// find returns nil if e was not drawn.
func (s *sighting) find(e ecs.Entity) *placed {
	if i := e.Index(); i >= 0 && i < len(s.placed) && s.placed[i].entity == e && s.visible[i/64]>>(i%64)&1 != 0 {
		return &s.placed[i]
	}
	return nil
}

type placed struct {
	entity                ecs.Entity
	pose                          // of its pivot, on screen
	dx, dy                float32 // from there to its centre
	worldY                float32
	halfWidth, halfHeight float32
	frame                 uint32
	tint, flash           color.NRGBA
	layer                 uint8
	additive              bool
}

// NewSprites returns the renderer for a world.
func NewSprites(w *ecs.World) *Sprites {
	s := &Sprites{
		query: ecs.NewQuery3[components.Position, components.Sprite, components.Rotation](w, ecs.Optional[components.Rotation]()),
		tiles: newTiles(w), targets: ecs.NewAccessor[components.CameraTarget](w),
		heroes: ecs.NewQuery1[components.Position](w, ecs.With[components.CameraTarget]()),
		riders: newRiders(w), parallax: parallax{inherited: newInherited[components.Parallax](w)}, blends: newInherited[components.Blend](w),
	}
	s.listen(w)
	s.trackOf(ecs.Resource[components.Camera](w))
	return s
}

// Draw paints the sprites alpha of the way, from 0 to 1, between the last two
// ticks; [ecs.Schedule.Advance] returns that. A sprite that moved more than a
// quarter of the canvas's shorter side in one tick, as by wrapping, does not glide.
// A child with an Attachment stays on its parent, wherever that is drawn.
//
// If the child was attached, or its parent leapt, after the Follow system ran, it is drawn
// where Follow is going to put it.
//
// Pixel art is drawn on whole pixels, as are a canvas's sprites and text. So is the camera
// unless it is zooming, so still things move as one, and attached sprites step with their
// parent. The CameraTarget nearest the middle of a view keeps its pixel while the camera keeps
// pace with it. The Camera resource is never rounded.
func (s *Sprites) Draw(c *Canvas, alpha float64) {
	c.mustBeDrawing()
	s.readTeleports()
	s.aim(c, s.shoot(&s.cameras[0], c.target.Bounds(), alpha), alpha)
	s.draw(c)
}

// aim starts a view, and sets how far through the last tick things are shown.
func (s *Sprites) aim(c *Canvas, view shot, alpha float64) {
	width, height := c.Size()
	s.parallax.aim(view, width, height)
	s.alpha, s.view = share(alpha), view
	s.riders.place(s.tracks, s.alpha, &s.view)
}

func share(alpha float64) float32 { return float32(min(max(alpha, 0), 1)) }

// draw comes after aim.
func (s *Sprites) draw(c *Canvas) {
	defer c.look(c.look(components.Camera{}))
	var starts [256]uint32 // counts at first, and ends at last
	s.place(c, &starts)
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
	startOf := func(layer uint8) uint32 {
		if layer == 0 {
			return 0
		}
		return starts[layer-1]
	}
	for _, layer := range s.byY {
		s.sortByY(s.order[startOf(layer):starts[layer]])
	}
	s.blends.read()
	var done uint32
	for i, l := range s.tiles.gather() {
		next := startOf(rank(l.Layer))
		s.paint(c, s.order[done:next])
		done = next
		at, _ := s.glided(l.entity)
		c.blend(s.modeOf(l.entity))
		s.tiles.paint(c, i, at, s.parallax.camera(l.entity), s.parallax.repeats(l.entity))
		c.blend(components.BlendNormal)
	}
	clear(s.tiles.layers) // they point into the world's columns
	s.paint(c, s.order[done:])
}

func rank(layer int8) uint8 { return uint8(int(layer) + 128) }

func (s *Sprites) paint(c *Canvas, order []uint32) {
	if len(s.blends.heirs)+len(s.parallax.heirs) == 0 {
		s.paintPlain(c, order)
		return
	}
	for n, i := range order {
		p, mode := &s.placed[i], components.BlendNormal
		if !p.additive {
			mode = s.modeOf(p.entity)
		}
		c.blend(mode)
		if repeat := s.parallax.repeats(p.entity); repeat != (repeats{}) {
			paintCopies(c, p, repeat)
		} else {
			s.paintPlain(c, order[n:n+1])
		}
	}
	c.blend(components.BlendNormal)
}

func (s *Sprites) paintPlain(c *Canvas, order []uint32) {
	frames, placed := c.atlas.frames, s.placed
	for _, i := range order {
		p := &placed[i]
		c.quad(&frames[p.frame], p.x+p.dx, p.y+p.dy, p.halfWidth, p.halfHeight, p.angle, p.tint, p.additive)
		if p.flash.A != 0 {
			c.flash(p.flash, p.tint.A)
		}
	}
}

func (s *Sprites) modeOf(e ecs.Entity) components.BlendMode {
	if found := s.blends.of(e); found != nil {
		return found.value.Mode
	}
	return components.BlendNormal
}

// OnScreen returns the pixel on which the last Draw put e's sprite's pivot, or
// false if it drew none. A health bar that is drawn there glides with the sprite.
func (s *Sprites) OnScreen(e ecs.Entity) (x, y float32, ok bool) {
	if p := s.find(e); p != nil {
		return p.x, p.y, true
	}
	return 0, 0, false
}
