package render

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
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
	camera components.Camera
	leap   float32
}

// cameraTrack is where the last two ticks left a camera. Its angle stands for the zoom.
type cameraTrack struct {
	track
	camera  *components.Camera
	snapped bool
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
	camera, _ := s.cameras[0].shown(c.target.Bounds(), alpha)
	return camera
}

// Camera returns the camera of the frame that is being drawn, or else of the one on
// screen. Unlike the world's, it glides between ticks, as the sprites do. With Views,
// it is that of the one being drawn, or else of the first.
func (g *Game) Camera() components.Camera {
	if len(g.shown) == 0 {
		return *g.sprites.cameras[0].camera
	}
	return g.shown[g.current].camera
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
			return v.camera.ToWorld(float32(at.X-v.area.Min.X), float32(at.Y-v.area.Min.Y))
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
		v.camera, v.leap = g.sprites.trackOf(view.Camera).shown(v.area, g.alpha)
		g.shown = append(g.shown, v)
	}
}

func (g *Game) paintView(c *Canvas) {
	v := g.shown[g.current]
	g.sprites.aim(c, v.camera, g.alpha, v.leap)
	if g.WorldUnder != nil {
		c.Through(v.camera, g.WorldUnder)
	}
	g.sprites.draw(c, v.camera)
	if g.WorldOver != nil {
		c.Through(v.camera, g.WorldOver)
	}
}
