package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	position = components.Position
	sprite   = components.Sprite
	quad     = [4]ebiten.Vertex
)

// studio is a game whose batches go to a list, so that it needs no window.
type studio struct {
	*Game
	world   *ecs.World
	screen  *ebiten.Image
	quads   []quad
	batches int
}

const step = 10 * time.Millisecond

func picture(width, height int) image.Image { return image.NewRGBA(image.Rect(0, 0, width, height)) }

func newStudio(t *testing.T) *studio {
	t.Helper()
	atlas, err := NewAtlas(components.Picture{Name: "walk", Image: picture(30, 20), Frames: 3})
	if err != nil {
		t.Fatal(err)
	}
	s := &studio{world: ecs.NewWorld(), screen: ebiten.NewImage(400, 400)}
	s.Game = NewGame(s.world, ecs.NewSchedule(s.world, step), atlas, 400, 400)
	s.record(s.canvas)
	return s
}

func (s *studio) record(c *Canvas) {
	c.submit = func(vertices []ebiten.Vertex) {
		for s.batches++; len(vertices) > 0; vertices = vertices[4:] {
			s.quads = append(s.quads, quad(vertices))
		}
	}
}

// frame lets time pass, and draws.
func (s *studio) frame(t *testing.T, elapsed time.Duration) []quad {
	t.Helper()
	s.Elapsed = func(time.Duration) time.Duration { return elapsed }
	if err := s.Update(); err != nil {
		t.Fatal(err)
	}
	s.quads, s.batches = s.quads[:0], 0
	s.Draw(s.screen)
	return s.quads
}

func centre(q quad) position {
	return position{X: (q[0].DstX + q[3].DstX) / 2, Y: (q[0].DstY + q[3].DstY) / 2}
}

func near(t *testing.T, what string, got, want float32) {
	t.Helper()
	if !(abs(got-want) < 1e-3) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestSpriteIsPlacedTurnedScaledAndTintedThroughTheCamera(t *testing.T) {
	s := newStudio(t)
	*ecs.Resource[components.Camera](s.world) = components.Camera{X: 50, Y: 20, Zoom: 2}
	look := sprite{Image: components.ImageNamed("walk"), Frame: 4, Scale: 3, Tint: color.NRGBA{R: 255, G: 51, A: 51}}
	s.world.Spawn(ecs.Value(position{X: 100, Y: 100}), ecs.Value(look), ecs.Value(components.Rotation{Angle: math.Pi / 2}))
	q := s.frame(t, 0)[0]
	// 10 by 20 pixels, six times as large, a quarter turn clockwise about (100, 160).
	near(t, "top left X", q[0].DstX, 160)
	near(t, "top left Y", q[0].DstY, 130)
	near(t, "bottom right X", q[3].DstX, 40)
	near(t, "bottom right Y", q[3].DstY, 190)
	near(t, "red", q[0].ColorR, 0.2)
	near(t, "green", q[0].ColorG, 0.04)
	near(t, "alpha", q[0].ColorA, 0.2)
	atlas := s.canvas.atlas
	near(t, "frame 4 of 3", q[0].SrcX, atlas.frames[atlas.strip(look.Image).first+1].x)
}

func TestSpritesShowBeforeTheFirstTickAndAnUnknownImageStandsOut(t *testing.T) {
	s := newStudio(t)
	s.world.Spawn(ecs.Value(position{X: 10, Y: 10}), ecs.Value(sprite{Image: components.ImageNamed("typo")}))
	q := s.frame(t, 0)[0]
	near(t, "width", q[1].DstX-q[0].DstX, 16)
	if got := s.canvas.page.pixels.RGBAAt(int(q[0].SrcX), int(q[0].SrcY)); got != (color.RGBA{R: 255, B: 255, A: 255}) {
		t.Errorf("its first pixel is %v", got)
	}
}

func TestALineCanFollowAGlidingSpriteWithNoAtlas(t *testing.T) {
	s := newStudio(t)
	s.Game = NewGame(s.world, s.schedule, nil, 400, 400)
	s.record(s.canvas)
	e, positions := s.world.Spawn(ecs.Value(position{Y: 10}), ecs.Value(sprite{})), ecs.NewAccessor[position](s.world)
	s.schedule.Add("move", ecs.SystemFunc(func(ecs.Tick) { positions.Get(e).X += 10 }))
	s.Over = func(c *Canvas) {
		if x, y, ok := s.OnScreen(e); ok {
			c.Line(x, y, x, y+30, 2, color.NRGBA{A: 255})
		}
	}
	line := s.frame(t, 2*step+step/2)[1]
	for i, want := range []position{{X: 16, Y: 10}, {X: 16, Y: 40}, {X: 14, Y: 10}, {X: 14, Y: 40}} {
		near(t, "X", line[i].DstX, want.X)
		near(t, "Y", line[i].DstY, want.Y)
	}
	positions.Get(e).X = -100
	near(t, "quads once it has left", float32(len(s.frame(t, 0))), 0)
}

func TestOrderIsByLayerAndDoesNotFlickerAsOthersDespawn(t *testing.T) {
	s := newStudio(t)
	var all []ecs.Entity
	for i := range 300 {
		values := []ecs.ComponentValue{ecs.Value(position{X: float32(i)}), ecs.Value(sprite{Layer: int8(127 - i%3*127)})}
		if i%2 == 0 {
			values = append(values, ecs.Value(components.Rotation{}))
		}
		all = append(all, s.world.Spawn(values...))
	}
	order := func() (xs []int) {
		for _, q := range s.frame(t, 0) {
			xs = append(xs, int(centre(q).X))
		}
		return xs
	}
	want := order()
	if len(want) != 300 || !slices.IsSortedFunc(want, func(a, b int) int { return b%3 - a%3 }) {
		t.Fatalf("not by layer: %v", want)
	}
	for i := 0; i < 290; i += 7 {
		s.world.Despawn(all[i])
		ecs.NewAccessor[components.Velocity](s.world).Set(all[i+1], components.Velocity{})
		if want = slices.DeleteFunc(want, func(x int) bool { return x == i }); !slices.Equal(order(), want) {
			t.Fatalf("the order changed when %d was despawned", i)
		}
	}
}

func TestFramesGlideBetweenTicksButNotAcrossALeapOrARebirth(t *testing.T) {
	s := newStudio(t)
	e := s.world.Spawn(ecs.Value(position{X: 10}), ecs.Value(sprite{}))
	positions, stride := ecs.NewAccessor[position](s.world), float32(8)
	s.schedule.Add("walk", ecs.SystemFunc(func(ecs.Tick) { positions.Get(e).X += stride }))
	near(t, "a quarter past the third tick", centre(s.frame(t, 3*step+step/4)[0]).X, 28)
	near(t, "three quarters past it", centre(s.frame(t, step/2)[0]).X, 32)
	stride = 300
	near(t, "after a leap", centre(s.frame(t, step)[0]).X, 334)
	positions.Get(e).X = 40
	near(t, "moved between ticks", centre(s.frame(t, 0)[0]).X, 40)
	stride = 0
	s.frame(t, step)
	s.world.Despawn(e)
	e = s.world.Spawn(ecs.Value(position{X: 60}), ecs.Value(sprite{}))
	near(t, "the next owner of the ID", centre(s.frame(t, step)[0]).X, 60)
}

func TestAnglesGlideTheShortWayRound(t *testing.T) {
	now := pose{angle: -3}
	near(t, "angle", (&track{before: pose{angle: 3}, last: now}).between(now, 0.5, 1).angle, -math.Pi)
}

func TestWhatIsOffScreenOrNotFiniteIsLeftOut(t *testing.T) {
	s := newStudio(t)
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, x := range []float32{-20, 420, nan, inf, -inf, math.MaxFloat32, -2} {
		s.world.Spawn(ecs.Value(position{X: x}), ecs.Value(sprite{}))
	}
	for _, bad := range []float32{nan, inf} {
		s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{Scale: bad}))
		s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(components.Rotation{Angle: bad}))
	}
	if quads := s.frame(t, 2*step); len(quads) != 1 || centre(quads[0]).X != -2 {
		t.Errorf("drew %v", quads)
	}
}

func TestAFrameIsAFewBatchesAndAllocatesNothing(t *testing.T) {
	s := newStudio(t)
	p, _ := ecs.NewPool(s.world, "a name too long for its column", ecs.Prefab{ecs.Value(position{}), ecs.Value(sprite{})}, pools.Config{Warm: 50_000})
	ecs.NewSpawner1[position](p).SpawnBatch(50_000, nil)
	s.Over = func(c *Canvas) { c.Pen(0, 0, 1, textColour).Text("score ").Int(s.world.Len()).Float(1.5, 2) }
	if s.frame(t, step); s.batches != 25 {
		t.Errorf("%d batches", s.batches)
	}
	overlay := NewOverlay(s.Game, s.world, s.schedule)
	overlay.Visible, overlay.canvas.submit, s.canvas.submit = true, func([]ebiten.Vertex) {}, func([]ebiten.Vertex) {}
	if n := ecstest.Allocs(func() {
		for range 20 {
			_ = overlay.Update()
			overlay.Draw(s.screen)
		}
	}); n != 0 {
		t.Errorf("%d allocations", n)
	}
}

// text reads the glyphs back, with a space for each gap and anything else.
func (s *studio) text(atlas *Atlas) string {
	var out strings.Builder
	var right float32
	for _, q := range s.quads {
		glyphs := atlas.frames[atlas.glyphs.first:][:glyphCount]
		if i := slices.IndexFunc(glyphs, func(f frame) bool { return f.x == q[0].SrcX && f.y == q[0].SrcY }); i >= 0 {
			if q[0].DstX != right {
				out.WriteByte(' ')
			}
			out.WriteByte(byte(' ' + i))
			right = q[1].DstX
		}
	}
	return out.String()
}

func TestPenWritesTextAndNumbers(t *testing.T) {
	s := newStudio(t)
	s.Over = func(c *Canvas) { c.Pen(0, 0, 2, textColour).Text("né\n").Int(-42).Text(" ").Float(0.126, 2) }
	quads := s.frame(t, 0)
	if got := s.text(s.canvas.atlas); got != "n\x7f -42 0.13" {
		t.Errorf("wrote %q", got)
	}
	near(t, "the second line", quads[2][0].DstY, 2*GlyphHeight)
}

func TestOverlayShowsPoolsAndSystemsAndFitsTheScreen(t *testing.T) {
	s := newStudio(t)
	overlay := NewOverlay(s.Game, s.world, s.schedule)
	s.record(overlay.canvas)
	shown := func() string {
		s.quads = nil
		overlay.Draw(s.screen)
		return s.text(overlay.canvas.atlas)
	}
	p, _ := ecs.NewPool(s.world, "bullet", nil, pools.Config{Warm: 2, Max: 3})
	voices, _ := pools.New(pools.Config{Warm: 123_456}, pools.Hooks[int]{})
	overlay.Watch("voice", voices)
	s.schedule.Add("physics", ecs.SystemFunc(func(ecs.Tick) {}))
	if got := shown(); got != "" {
		t.Errorf("hidden, it wrote %q", got)
	}
	for range 5 {
		p.Spawn()
	}
	overlay.Visible = true
	for _, want := range []string{"bullet 3 0 3 3 1 2 0", "voice 0 123k 0 no limit 0", "physics", "GC cycles"} {
		if got := shown(); !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
	for range 100 {
		overlay.Watch("more", voices)
	}
	if got := shown(); !strings.Contains(got, "/102") || slices.ContainsFunc(s.quads, func(q quad) bool { return q[3].DstY > 400 }) {
		t.Errorf("with too many pools it wrote %q, or left the screen", got)
	}
}

func TestOverlayShowsEveryRowOfAScreenThatOneColumnWouldOverfill(t *testing.T) {
	s := newStudio(t)
	overlay := NewOverlay(s.Game, s.world, s.schedule)
	overlay.Visible = true
	s.record(overlay.canvas)
	voices, _ := pools.New(pools.Config{}, pools.Hooks[int]{})
	for range 8 {
		overlay.Watch("voice", voices)
	}
	for i := range 13 {
		s.schedule.Add("step"+string(rune('a'+i)), ecs.SystemFunc(func(ecs.Tick) {}))
	}
	overlay.Draw(s.screen)
	if got := s.text(overlay.canvas.atlas); strings.Count(got, "voice") != 8 || strings.Count(got, "step") != 13 ||
		slices.ContainsFunc(s.quads, func(q quad) bool { return q[3].DstY > 400 }) {
		t.Errorf("it wrote %q, or left the screen", got)
	}
}

func TestOverlayShowsTheReadersThatHaveMissedEvents(t *testing.T) {
	s := newStudio(t)
	overlay := NewOverlay(s.Game, s.world, s.schedule)
	overlay.Visible = true
	s.record(overlay.canvas)
	events := ecs.EventsOf[int](s.world)
	events.NewReader("asleep")
	events.NewReader("patient").KeepAll()
	for range 700 {
		events.Send(1)
		s.schedule.Tick()
	}
	overlay.Draw(s.screen)
	if got := s.text(overlay.canvas.atlas); !strings.Contains(got, "asleep 699 int") || strings.Contains(got, "patient") {
		t.Errorf("it wrote %q", got)
	}
}

func TestAtlasKeepsEveryPixelApartAndRepeatsEdges(t *testing.T) {
	var art []components.Picture
	for i := range 60 {
		img := image.NewRGBA(image.Rect(5, 5, 5+2*(3+i), 9+i))
		for j := range img.Pix {
			img.Pix[j] = uint8(i + 1)
		}
		art = append(art, components.Picture{Name: strings.Repeat("x", i+1), Image: img, Frames: 2})
	}
	atlas, err := NewAtlas(art...)
	if err != nil {
		t.Fatal(err)
	}
	for i, a := range art {
		f := atlas.frames[atlas.strip(components.ImageNamed(a.Name)).pick(1)]
		for y := f.y - 1; y <= f.y+f.height; y++ {
			for x := f.x - 1; x <= f.x+f.width; x++ {
				if got := f.page.pixels.RGBAAt(int(x), int(y)).A; got != uint8(i+1) || f.width != float32(3+i) {
					t.Fatalf("picture %d has %d at %v, %v of %v", i, got, x, y, f)
				}
			}
		}
	}
}

func TestAtlasRefusesBadArtByName(t *testing.T) {
	var huge []components.Picture
	for i := range maxPages + 1 {
		huge = append(huge, components.Picture{Name: strings.Repeat("a", i+1), Image: image.Rect(0, 0, 3000, 3000+i)})
	}
	for want, art := range map[string][]components.Picture{
		"needs a name":          {{Image: picture(1, 1)}},
		`"a": it has no pixels`: {{Name: "a"}},
		"cannot be cut into 3":  {{Name: "a", Image: picture(10, 1), Frames: 3}},
		`same as "a"`:           {{Name: "a", Image: picture(1, 1)}, {Name: "a", Image: picture(1, 1)}},
		`same as "plumless"`:    {{Name: "plumless", Image: picture(1, 1)}, {Name: "buckeroo", Image: picture(1, 1)}},
		"*ebiten.Image":         {{Name: "a", Image: ebiten.NewImage(1, 1)}},
		"4094 pixels a side":    {{Name: "a", Image: image.White}},
		"limit of 64 pages":     huge,
	} {
		if _, err := NewAtlas(art...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
