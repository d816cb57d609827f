package render

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

type (
	tileGrid = components.TileLayer
	tile     = components.Tile
	cell     = components.Cell
)

var walk = components.ImageNamed("walk") // 10 by 20

// corners returns where a quad's first and last vertices are.
func corners(q quad) [4]float32 {
	c := [4]float32{q[0].DstX, q[0].DstY, q[3].DstX, q[3].DstY}
	for i := range c {
		c[i] = float32(math.Round(float64(c[i])*100) / 100)
	}
	return c
}

func TestFlipsStretchesAndPivotsAreTheSameOnACanvas(t *testing.T) {
	for _, c := range []struct {
		look  sprite
		angle float32
		want  [4]float32
	}{
		{sprite{FlipX: true}, 0, [4]float32{105, 90, 95, 110}},
		{sprite{Scale: 2, ScaleY: 3}, 0, [4]float32{90, 40, 110, 160}},
		{sprite{PivotY: 0.5}, 0, [4]float32{95, 80, 105, 100}},
		{sprite{PivotY: 0.5, FlipY: true}, 0, [4]float32{95, 120, 105, 100}},
		{sprite{PivotX: -0.5, ScaleX: 2}, math.Pi / 2, [4]float32{110, 100, 90, 120}},
	} {
		s := newStudio(t)
		c.look.Image = walk
		e := s.world.Spawn(ecs.Value(position{X: 100, Y: 100}), ecs.Value(c.look), ecs.Value(components.Rotation{Angle: c.angle}))
		s.Over = func(canvas *Canvas) { canvas.Sprite(100, 100, c.angle, c.look) }
		quads := s.frame(t, 0)
		if x, y, _ := s.OnScreen(e); corners(quads[0]) != c.want || corners(quads[1]) != c.want || x != 100 || y != 100 {
			t.Errorf("%+v: got %v and %v, at %v, %v", c.look, corners(quads[0]), corners(quads[1]), x, y)
		}
	}
}

func TestCullingGoesByWhereThePictureIs(t *testing.T) {
	nan := float32(math.NaN())
	for look, want := range map[sprite]int{
		{}: 0, {PivotX: -7}: 1, {PivotX: -7, FlipX: true}: 0, {ScaleX: 20}: 1, {Scale: 20, FlipY: true}: 1,
		{Scale: 20, Hidden: true}: 0, {Scale: 20, PivotY: nan}: 0, {ScaleX: float32(math.Inf(1))}: 0,
	} {
		s := newStudio(t)
		s.world.Spawn(ecs.Value(position{X: -50, Y: 50}), ecs.Value(look))
		s.Over = func(c *Canvas) { c.Sprite(5, 5, 0, sprite{Hidden: true}) }
		if got := len(s.frame(t, 0)); got != want {
			t.Errorf("%+v: %d quads", look, got)
		}
	}
}

func TestChosenLayersAreSortedByYWithStableTies(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(1, 2))
	ecs.Resource[components.Camera](s.world).Y = -200
	s.SortByY(-128, 127)
	var want []position
	layer := func(p position) int8 { return [3]int8{-128, 0, 127}[int(p.X)%3] }
	for i := range 390 {
		at := position{X: float32(i), Y: float32(random.IntN(21)-10) * 9.25 * float32(1-i%2*2)}
		s.world.Spawn(ecs.Value(at), ecs.Value(sprite{Layer: layer(at)}))
		want = append(want, at)
	}
	slices.SortStableFunc(want, func(a, b position) int {
		if layer(a) == layer(b) && layer(a) != 0 {
			return cmp.Compare(a.Y, b.Y)
		}
		return cmp.Compare(layer(a), layer(b))
	})
	for i, q := range s.frame(t, 0) {
		near(t, "X", centre(q).X, want[i].X)
	}
}

// chase makes a hero who walks 8 units a tick, and a camera that follows.
func (s *studio) chase() (hero ecs.Entity) {
	hero = s.world.Spawn(ecs.Value(position{}), ecs.Value(components.Velocity{X: 800}), ecs.Value(sprite{}), ecs.Value(components.CameraTarget{Width: 400, Height: 400}))
	s.schedule.Add("move", systems.NewMovement(s.world))
	s.schedule.Add("camera", systems.NewCameraFollow(s.world, ecs.Resource[components.Camera](s.world)))
	return hero
}

func TestPaintingAndPickingUseTheCameraOfTheSprites(t *testing.T) {
	s := newStudio(t)
	ecs.Resource[components.Camera](s.world).Zoom = 2
	hero := s.chase()
	s.world.Spawn(ecs.Value(position{X: 50}), ecs.Value(sprite{}))
	s.world.Spawn(ecs.Value(position{X: 46, Y: -4}), ecs.Value(tileGrid{Columns: 1, CellWidth: 8, CellHeight: 8, Cells: []cell{1}, Tiles: []tile{{}}}))
	s.WorldUnder = func(c *Canvas) { c.Rect(46, -4, 8, 8, textColour) }
	s.WorldOver = func(c *Canvas) {
		at, _ := s.Position(hero)
		c.Sprite(at.X, at.Y, 0, sprite{})
	}
	s.Over = func(c *Canvas) { c.Rect(1, 2, 3, 4, textColour) }
	quads := s.frame(t, 3*step+step/4) // the hero is shown at 18
	still, middle := [4]float32{256, 192, 272, 208}, [4]float32{192, 192, 208, 208}
	for i, want := range [][4]float32{still, still, middle, still, middle, {1, 2, 4, 6}} {
		if got := corners(quads[i]); got != want {
			t.Errorf("quad %d is at %v, not %v", i, got, want)
		}
	}
	near(t, "picked", s.ToWorld(264, 200).X, 50)
}

func TestEachViewHasItsOwnGlidingCamera(t *testing.T) {
	s, second := newStudio(t), &components.Camera{Y: -10}
	s.Views = []View{{Area: image.Rect(0, 0, 200, 400)}, {Area: image.Rect(200, 0, 400, 400), Camera: second}, {}}
	s.schedule.Add("pan", ecs.SystemFunc(func(ecs.Tick) { second.X += 4 }))
	s.world.Spawn(ecs.Value(position{X: 50, Y: 50}), ecs.Value(sprite{}))
	quads := s.frame(t, 2*step+step/2)
	if len(quads) != 2 || centre(quads[0]) != (position{X: 50, Y: 50}) || centre(quads[1]) != (position{X: 244, Y: 60}) {
		t.Fatalf("drew %v", quads)
	}
	if want := (position{X: 50, Y: 50}); s.ToWorld(50, 50) != want || s.ToWorld(244, 60) != want {
		t.Errorf("picked %v and %v", s.ToWorld(50, 50), s.ToWorld(244, 60))
	}
}

func TestATeleportedEntityItsChildAndItsCameraDoNotGlide(t *testing.T) {
	for _, inTick := range []bool{true, false} {
		s := newStudio(t)
		s.schedule.Add("follow", systems.NewFollow(s.world))
		hero := s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(components.CameraTarget{Width: 400, Height: 400}))
		hat := s.world.Spawn(ecs.Value(position{X: 5}), ecs.Value(sprite{}), ecs.Value(components.Attachment{X: 5}))
		if err := s.world.SetParent(hat, hero); err != nil {
			t.Fatal(err)
		}
		teleport := func() {
			ecs.NewAccessor[position](s.world).Get(hero).X = 40
			ecs.EventsOf[components.Teleported](s.world).Send(components.Teleported{Entity: hero})
		}
		s.schedule.Add("teleport", ecs.SystemFunc(func(ecs.Tick) {
			if inTick && s.world.Len() == 3 {
				teleport()
				inTick = false
			}
		}))
		s.schedule.Add("camera", systems.NewCameraFollow(s.world, ecs.Resource[components.Camera](s.world)))
		s.frame(t, 3*step+step/2)
		if s.world.Spawn(); !inTick {
			teleport()
		}
		for range 3 {
			quads := s.frame(t, step)
			near(t, "camera", s.Camera().X, -160)
			near(t, "hero", centre(quads[0]).X, 200)
			near(t, "hat", centre(quads[1]).X, 205)
		}
	}
}

func TestACameraGlidesThroughALargeZoomUnlessItIsTeleported(t *testing.T) {
	s := newStudio(t)
	camera := ecs.Resource[components.Camera](s.world)
	s.schedule.Add("zoom", ecs.SystemFunc(func(ecs.Tick) { camera.Zoom += 5 }))
	s.frame(t, 2*step+step/2)
	near(t, "halfway from 5 to 10", s.Camera().Zoom, 7.5)
	ecs.EventsOf[components.Teleported](s.world).Send(components.Teleported{})
	s.frame(t, 0)
	near(t, "after a cut", s.Camera().Zoom, 10)
}

func TestRenderersAndTeleportsLeaveNoTraceInChecksumsOrSaves(t *testing.T) {
	shown, server := ecs.NewWorld(), ecs.NewWorld()
	NewSprites(shown)
	NewSprites(shown)
	var saves [2]bytes.Buffer
	for i, w := range []*ecs.World{shown, server} {
		ecs.Resource[components.Camera](w)
		ecs.EventsOf[components.Teleported](w).Send(components.Teleported{Entity: w.Spawn()})
		if err := w.Save(&saves[i]); err != nil {
			t.Fatal(err)
		}
	}
	if shown.Checksum() != server.Checksum() {
		t.Error("the checksums differ")
	}
	if err := errors.Join(server.Load(&saves[0]), shown.Load(&saves[1])); err != nil {
		t.Error(err)
	}
}

func TestTileLayersGoUnderTheSpritesOfTheirLayer(t *testing.T) {
	s := newStudio(t)
	grid := func(x float32, layer int8, order int32) {
		s.world.Spawn(ecs.Value(position{X: x - 4}), ecs.Value(tileGrid{Columns: 1, CellWidth: 8, CellHeight: 8, Cells: []cell{1}, Tiles: []tile{{}}, Layer: layer, Order: order}))
	}
	s.world.Spawn(ecs.Value(position{X: 4}), ecs.Value(sprite{}))
	s.world.Spawn(ecs.Value(position{X: 1}), ecs.Value(sprite{Layer: -128}))
	grid(5, 127, 0)
	grid(3, 0, 2)
	grid(2, 0, -1)
	grid(0, -128, 0)
	quads := s.frame(t, 0)
	for i := range 6 {
		near(t, "X", centre(quads[i]).X, float32(i))
	}
}

func filled(side int, tiles ...tile) tileGrid {
	return tileGrid{Columns: side, CellWidth: 8, CellHeight: 8, Cells: slices.Repeat([]cell{1}, side*side), Tiles: tiles}
}

func TestOnlyTheTilesOnScreenAreDrawnAndNoneIsMissed(t *testing.T) {
	s := newStudio(t)
	*ecs.Resource[components.Camera](s.world) = components.Camera{X: 803, Y: 803}
	e := s.world.Spawn(ecs.Value(position{}), ecs.Value(filled(300, tile{})))
	near(t, "quads", float32(len(s.frame(t, 0))), 51*51)
	ecs.NewAccessor[tileGrid](s.world).Get(e).Tiles[0] = tile{Image: walk, OffsetX: -30, OffsetY: 50}
	seen, want := 0, 0
	overlaps := func(c [4]float32) bool { return c[2] > 0 && c[0] < 400 && c[3] > 0 && c[1] < 400 }
	for _, q := range s.frame(t, 0) {
		if overlaps(corners(q)) {
			seen++
		}
	}
	for i := range 300 * 300 {
		if x, y := float32(i%300*8-30-803), float32(i/300*8+8+50-803); overlaps([4]float32{x, y - 20, x + 10, y}) {
			want++
		}
	}
	near(t, "large, offset tiles in view", float32(seen), float32(want))
}

func TestBadCellsAndLayersAreIgnored(t *testing.T) {
	s, nan := newStudio(t), float32(math.NaN())
	good := tileGrid{Columns: 4, CellWidth: 8, CellHeight: 8, Cells: []cell{0, 3, components.CellFlipX, 1<<28 | 1, 2, 1 | components.CellFlipDiagonal}, Tiles: []tile{{Image: walk}, {OffsetX: nan, Count: 9}}}
	s.world.Spawn(ecs.Value(position{}), ecs.Value(good))
	s.world.Spawn(ecs.Value(position{X: nan}), ecs.Value(good))
	for _, spoil := range []func(*tileGrid){
		func(l *tileGrid) { l.Columns = 0 }, func(l *tileGrid) { l.CellWidth = nan }, func(l *tileGrid) { l.CellHeight = -1 },
		func(l *tileGrid) { l.Hidden = true }, func(l *tileGrid) { l.Tiles = nil }, func(l *tileGrid) { l.Columns, l.Cells = math.MaxInt, nil },
	} {
		bad := good
		spoil(&bad)
		s.world.Spawn(ecs.Value(position{}), ecs.Value(bad))
	}
	if quads := s.frame(t, step); len(quads) != 1 || corners(quads[0]) != [4]float32{8, 6, 28, 16} {
		t.Errorf("drew %v", quads)
	}
}

func TestTilesAnimateByTheTick(t *testing.T) {
	s := newStudio(t)
	s.world.Spawn(ecs.Value(position{}), ecs.Value(filled(1, tile{Count: 2}, tile{Seconds: 0.1}, tile{Seconds: 0.03, OffsetX: 1})))
	for tick := 1; tick < 100; tick++ {
		near(t, "the tile shown", s.frame(t, step)[0][0].DstX, float32(tick%13/10))
	}
}

func newFont(t *testing.T) *Font {
	t.Helper()
	f, err := NewFont(goregular.TTF, 20, 2)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestOutlinesGoUnderAllOfAPensTextAndTextKeepsItsPlaceInTheOrder(t *testing.T) {
	s, f := newStudio(t), newFont(t)
	var end Pen
	s.Over = func(c *Canvas) {
		end = c.Pen(0, 0, 1, color.NRGBA{R: 255, A: 255}).Font(f, color.NRGBA{G: 255, A: 255}).Text("Ж\nλ 語").Int(7)
		c.Rect(0, 0, 1, 1, color.NRGBA{B: 255, A: 255})
	}
	got := ""
	for _, q := range s.frame(t, 0) {
		got += string("rgb"[int(q[0].ColorG+2*q[0].ColorB+0.5)])
	}
	if width, height := f.Measure("Ж\nλ 語7"); got != "ggggrrrrb" || s.batches != 2 || end.x != width || end.y != height/2 {
		t.Errorf("drew %s in %d batches, to %v, %v of %v, %v", got, s.batches, end.x, end.y, width, height)
	}
}

func TestTextFromAFileIsWrittenLikeCleanText(t *testing.T) {
	s, f := newStudio(t), newFont(t)
	write := func(text string) ([]quad, float32) {
		s.Over = func(c *Canvas) { c.Pen(0, 0, 1, textColour).Font(f, panelColour).Text(text) }
		width, _ := f.Measure(text)
		return slices.Clone(s.frame(t, 0)), width
	}
	want, wantWidth := write("Ж\n λ")
	if got, width := write("\ufeffЖ\r\n\tλ"); !slices.Equal(got, want) || width != wantWidth {
		t.Errorf("%d quads, %v wide; want %d and %v", len(got), width, len(want), wantWidth)
	}
}

func TestBadFontsAreRefused(t *testing.T) {
	for _, c := range []struct {
		data    []byte
		size    float64
		outline int
	}{{nil, 9, 0}, {goregular.TTF[:999], 9, 0}, {goregular.TTF, math.NaN(), 0}, {goregular.TTF, 9, -1}} {
		if _, err := NewFont(c.data, c.size, c.outline); err == nil {
			t.Errorf("took %d bytes at %v and %d", len(c.data), c.size, c.outline)
		}
	}
}

func TestATopDownFrameAllocatesNothing(t *testing.T) {
	s, f := newStudio(t), newFont(t)
	s.chase()
	s.SortByY(0)
	s.Views = []View{{Area: image.Rect(0, 0, 200, 400)}, {Area: image.Rect(200, 0, 400, 400), Camera: &components.Camera{}}}
	s.world.Spawn(ecs.Value(position{}), ecs.Value(filled(100, tile{Count: 1}, tile{Seconds: 1})))
	for i := range 100 {
		s.world.Spawn(ecs.Value(position{X: 99, Y: float32(i)}), ecs.Value(sprite{FlipX: true, Additive: i%2 == 0}))
	}
	f.Measure("0123456789")
	s.WorldOver = func(c *Canvas) {
		c.Pen(0, 0, 1, textColour).Font(f, panelColour).Text("Счёт 語 ").Int(100 + int(s.world.Tick()))
	}
	s.frame(t, step)
	s.canvas.submit = func([]ebiten.Vertex) {}
	if n := ecstest.Allocs(func() {
		for range 20 {
			ecs.EventsOf[components.Teleported](s.world).Send(components.Teleported{})
			_ = s.Update()
			s.Draw(s.screen)
			s.ToWorld(1, 1)
		}
	}); n != 0 {
		t.Errorf("%d allocations", n)
	}
}
