package render

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// View is one part of a split screen, or a minimap.
type View struct {
	_ struct{}
	// Area is its part of the screen, in pixels.
	Area image.Rectangle
	// Camera is what it shows; nil is the world's. Keep another in a resource of
	// your own, so that its address lasts and saves include it.
	Camera *components.Camera
}

// shownView is a View as one frame shows it.
type shownView struct {
	area   image.Rectangle
	target *ebiten.Image // nil if none of it is on screen
	shot
}

// cameraTrack is where the last two ticks left a camera. Its angle stands for the zoom.
type cameraTrack struct {
	track
	camera       *components.Camera
	snapped      bool
	across, down rounding
}

func (t *cameraTrack) now() pose { return pose{t.camera.X, t.camera.Y, orOne(t.camera.Zoom)} }

func (t *cameraTrack) note() {
	if t.snapped {
		t.last, t.snapped = t.now(), false
	}
	t.before, t.last = t.last, t.now()
}

// shown returns the camera between ticks, and the longest move that glides in its view.
func (t *cameraTrack) shown(area image.Rectangle, alpha float64) (camera components.Camera, leap float32) {
	view := t.now()
	leap = float32(min(area.Dx(), area.Dy())) / 4 / abs(view.angle)
	if !t.snapped && t.glides(view, leap) {
		zoom := view.angle - (view.angle-t.before.angle)*(1-share(alpha)) // unlike an angle, it has no short way round
		view = t.between(view, share(alpha), leap)
		view.angle = zoom
	}
	return components.Camera{X: view.x, Y: view.y, Zoom: view.angle}, leap
}

// trackOf returns a camera's track, which it starts if need be. Nil is the world's camera.
func (s *Sprites) trackOf(camera *components.Camera) *cameraTrack {
	for i := range s.cameras {
		if camera == nil || s.cameras[i].camera == camera {
			return &s.cameras[i]
		}
	}
	t := cameraTrack{camera: camera}
	t.before, t.last = t.now(), t.now()
	s.cameras = append(s.cameras, t)
	return &s.cameras[len(s.cameras)-1]
}

// trackOnly tracks the world's camera and those of the views.
func (s *Sprites) trackOnly(views []View) {
	kept := slices.DeleteFunc(s.cameras[1:], func(t cameraTrack) bool {
		return !slices.ContainsFunc(views, func(v View) bool { return v.Camera == t.camera })
	})
	s.cameras = s.cameras[:1+len(kept)]
	for _, v := range views {
		s.trackOf(v.Camera)
	}
}

// Camera returns the camera that Draw uses with the same arguments: the world's,
// between the last two ticks. Give it to [Canvas.Through], and keep it for the cursor.
func (s *Sprites) Camera(c *Canvas, alpha float64) components.Camera {
	c.mustBeDrawing()
	s.readTeleports()
	return s.shoot(&s.cameras[0], c.target.Bounds(), alpha).Camera
}

// Camera returns the camera of the frame that is being drawn, or else of the one on
// screen. Unlike the world's, it glides between ticks, as the sprites do, and is on
// a whole pixel. With Views, it is that of the one being drawn, or else of the first.
func (g *Game) Camera() components.Camera {
	if len(g.shown) == 0 {
		return *g.sprites.cameras[0].camera
	}
	return g.shown[g.current].Camera
}

// ToWorld returns the point of the world that the last frame showed at a pixel:
//
//	at := game.ToWorld(ebiten.CursorPosition())
//
// It goes through the topmost view that holds the pixel, or else the first.
func (g *Game) ToWorld(x, y int) components.Position {
	at := image.Pt(x, y).Sub(g.origin)
	for i, v := range slices.Backward(g.shown) {
		if i == 0 || at.In(v.area) {
			return v.ToWorld(float32(at.X-v.area.Min.X), float32(at.Y-v.area.Min.Y))
		}
	}
	return g.Camera().ToWorld(float32(x), float32(y))
}

// aim fixes the views and their cameras for a frame.
func (g *Game) aim(screen *ebiten.Image) {
	g.sprites.readTeleports()
	g.shown, g.current, g.origin = g.shown[:0], 0, screen.Bounds().Min
	whole, views := screen.Bounds().Sub(g.origin), g.Views
	if len(views) == 0 {
		views = []View{{Area: whole}}
	}
	for _, view := range views {
		v := shownView{area: view.Area.Intersect(whole)}
		if v.area == whole {
			v.target = screen
		} else if !v.area.Empty() {
			v.target = screen.SubImage(v.area.Add(g.origin)).(*ebiten.Image)
		}
		v.shot = g.sprites.shoot(g.sprites.trackOf(view.Camera), v.area, g.alpha)
		if g.shown = append(g.shown, v); len(g.sightings) < len(g.shown) {
			g.sightings = append(g.sightings, sighting{})
		}
	}
}

func (g *Game) paintView(c *Canvas) {
	v := g.shown[g.current]
	g.sprites.sighting = g.sightings[g.current]
	g.sprites.aim(c, v.shot, g.alpha)
	if g.WorldUnder != nil {
		c.Through(v.Camera, g.WorldUnder)
	}
	g.sprites.draw(c)
	g.sightings[g.current] = g.sprites.sighting
	for i := range g.sightings { // so that a sprite can pass to another view with no allocation
		g.sightings[i].grow(len(g.sprites.placed))
	}
	if g.WorldOver != nil {
		c.Through(v.Camera, g.WorldOver)
	}
}

// OnScreen is [Sprites.OnScreen]. Call it in Over. With Views it gives a pixel of the
// whole screen, in the first view that holds the pivot, or else that drew any of the
// sprite. While a view is being painted, it tells only of that one.
func (g *Game) OnScreen(e ecs.Entity) (x, y float32, ok bool) {
	for i, v := range g.shown {
		if v.target == nil || g.inView && i != g.current {
			continue
		}
		p := g.sightings[i].find(e)
		if p == nil {
			continue
		}
		inside := p.x >= 0 && p.y >= 0 && p.x < float32(v.area.Dx()) && p.y < float32(v.area.Dy())
		if inside || !ok {
			x, y, ok = p.x+float32(v.area.Min.X), p.y+float32(v.area.Min.Y), true
		}
		if inside {
			break
		}
	}
	return x, y, ok
}
