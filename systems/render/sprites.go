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

type pose struct{ x, y, angle float32 }

// track is where the last two ticks left an entity.
type track struct {
	entity       ecs.Entity
	before, last pose
	update       uint64 // the one that last found it, counted from 1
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

func poseOf(at *components.Position, rotation *components.Rotation) pose {
	if rotation == nil {
		return pose{x: at.X, y: at.Y}
	}
	return pose{at.X, at.Y, rotation.Angle}
}

// Update notes where this tick has left each sprite.
func (s *Sprites) Update(tick ecs.Tick) {
	s.readTeleports()
	for i := range s.cameras {
		s.cameras[i].note()
	}
	for e, row := range s.query.All() {
		at, _, rotation := row.Get()
		s.tracks = reaching(s.tracks, e.Index())
		t, now := &s.tracks[e.Index()], poseOf(at, rotation)
		if !t.follows(e, s.riders.updates) {
			t.entity, t.last = e, now
		}
		t.before, t.last, t.update = t.last, now, s.riders.updates+1
	}
	s.tiles.step = tick.Dt
	for e, row := range s.tiles.query.All() {
		at, _ := row.Get()
		s.tracks = reaching(s.tracks, e.Index())
		t, now := &s.tracks[e.Index()], poseOf(at, nil)
		if t.follows(e, s.riders.updates+1) { // it has a sprite too
			continue
		}
		if !t.follows(e, s.riders.updates) {
			t.entity, t.last = e, now
		}
		t.before, t.last, t.update = t.last, now, s.riders.updates+1
	}
	s.riders.update()
}

// Position returns where in the world the last Draw showed e, even if that was off
// screen, or false if e has no Position. Only sprites and tile layers glide.
func (s *Sprites) Position(e ecs.Entity) (components.Position, bool) {
	at, ok := s.glided(e)
	if ok && s.parallax.of(e) != nil {
		own := s.parallax.camera(e)
		at.X, at.Y = at.X+(s.parallax.view.X-own.X), at.Y+(s.parallax.view.Y-own.Y)
	}
	return at, ok
}

// glided is Position without parallax.
func (s *Sprites) glided(e ecs.Entity) (components.Position, bool) {
	at := s.riders.Positions.Get(e)
	if at == nil {
		return components.Position{}, false
	}
	i, now := e.Index(), poseOf(at, s.riders.Rotations.Get(e))
	if n := s.riders.reached(i); n != nil && n.now.x == now.x && n.now.y == now.y {
		now = n.shown
	} else if i < len(s.tracks) && s.tracks[i].follows(e, s.riders.updates) {
		if !s.riders.sprites.Has(e) {
			now.angle = 0
		}
		now = s.tracks[i].between(now, s.alpha, s.view.leap)
		if s.view.pins(e, s.riders.sprites.Get(e), now.angle) {
			now = now.onPixel(s.view.Zoom)
		}
	}
	return components.Position{X: now.x, Y: now.y}, true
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
	if !t.glides(now, leap) {
		return now
	}
	return t.back(1 - alpha)
}

// back returns the pose a share of the way from the last to the one before. It turns the short way round.
func (t *track) back(by float32) pose {
	return pose{
		t.last.x - (t.last.x-t.before.x)*by, t.last.y - (t.last.y-t.before.y)*by,
		t.last.angle - fraction((t.last.angle-t.before.angle)*(0.5/math.Pi))*(2*math.Pi)*by,
	}
}

func (t *track) glides(now pose, leap float32) bool { return t.last == now && !t.leapt(leap) }

// leapt reports whether the last tick moved it further than leap.
func (t *track) leapt(leap float32) bool {
	dx, dy := t.last.x-t.before.x, t.last.y-t.before.y
	return !(dx*dx+dy*dy <= leap*leap)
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
