package render

import (
	"image"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestAtlasPacksOnlyTrimmedPixelsAndThoseOnce(t *testing.T) {
	sheet, f := picture(200, 200), components.Frame{Region: image.Rect(0, 0, 200, 150), Size: image.Pt(9000, 9000), Offset: image.Pt(70, 80)}
	moved := f
	moved.Offset.X++
	atlas, err := NewAtlas(
		components.Picture{Name: "a", Image: sheet, Packed: []components.Frame{f, moved}},
		components.Picture{Name: "b", Image: sheet, Packed: []components.Frame{f}},
	)
	if err != nil {
		t.Fatal(err)
	}
	a, b := atlas.frames[atlas.strip(components.ImageNamed("a")).pick(1)], atlas.frames[atlas.strip(components.ImageNamed("b")).pick(0)]
	if a != b || a.width != 202 || a.height != 152 {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestLargePicturesTakeMorePagesAndKeepTheirOrder(t *testing.T) {
	var art []components.Picture
	for _, name := range []string{"a", "b", "c"} {
		art = append(art, components.Picture{Name: name, Image: picture(2048, 2048)})
	}
	atlas, err := NewAtlas(art...)
	if err != nil {
		t.Fatal(err)
	}
	s := newStudio(t)
	s.Game = NewGame(s.world, s.schedule, atlas, 400, 400)
	var pages []*page
	var sizes []int
	s.canvas.submit = func(v []ebiten.Vertex) { pages, sizes = append(pages, s.canvas.page), append(sizes, len(v)/4) }
	for _, name := range []string{"a", "a", "c", "b", "b", "b", "a"} {
		s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{Image: components.ImageNamed(name)}))
	}
	layer := filled(1, tile{Image: components.ImageNamed("c")})
	layer.Layer = 1
	s.world.Spawn(ecs.Value(position{}), ecs.Value(layer))
	s.frame(t, 0)
	of := func(name string) *page { return atlas.frames[atlas.strip(components.ImageNamed(name)).first].page }
	if !slices.Equal(sizes, []int{2, 1, 3, 1, 1}) || !slices.Equal(pages, []*page{of("a"), of("c"), of("b"), of("a"), of("c")}) {
		t.Errorf("batches of %v from %v", sizes, pages)
	}
	if got := of("c").pixels.Rect.Size(); got != image.Pt(2050, 2050) {
		t.Errorf("the last page is %v", got)
	}
}
