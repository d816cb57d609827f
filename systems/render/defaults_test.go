package render

import (
	"image/color"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestASpriteThatShrinksOrFadesToZeroIsNotDrawn(t *testing.T) {
	for field, runDown := range map[string]func(*sprite){
		"Scale": func(s *sprite) { s.Scale = 0 }, "ScaleX": func(s *sprite) { s.ScaleX = 0 },
		"ScaleY": func(s *sprite) { s.ScaleY = 0 }, "Tint": func(s *sprite) { s.Tint = color.NRGBA{} },
	} {
		s, fresh := newStudio(t), sprite{Image: components.ImageNamed("walk")}
		look := ecs.NewAccessor[sprite](s.world).Get(s.world.Spawn(ecs.Value(position{X: 50, Y: 50}), ecs.Value(fresh)))
		want := s.frame(t, 0)[0]
		for range 2 {
			if runDown(look); len(s.frame(t, step)) != 0 {
				t.Errorf("it is drawn with no %s", field)
			}
			*look = fresh
			if got := s.frame(t, 0); len(got) != 1 || got[0] != want || *look != fresh {
				t.Errorf("a new value is drawn as %v, and left as %+v", got, *look)
			}
			s.frame(t, step)
		}
	}
}

func TestATileLayerThatFadesToZeroIsNotDrawn(t *testing.T) {
	s := newStudio(t)
	fresh := components.TileLayer{Columns: 1, CellWidth: 10, CellHeight: 20, Cells: []components.Cell{1}, Tiles: []components.Tile{{}}}
	layer := ecs.NewAccessor[components.TileLayer](s.world).Get(s.world.Spawn(ecs.Value(position{}), ecs.Value(fresh)))
	near(t, "alpha", s.frame(t, 0)[0][0].ColorA, 1)
	layer.Tint = color.NRGBA{}
	near(t, "quads", float32(len(s.frame(t, step))), 0)
	*layer = fresh
	near(t, "alpha of a new value", s.frame(t, 0)[0][0].ColorA, 1)
}
