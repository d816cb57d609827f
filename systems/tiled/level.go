package tiled

import (
	"image/color"
	"io/fs"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Level describes a map that has been loaded. Its entities are in snapshots and
// saves, but it is not. One pixel of the map is one unit of the world.
type Level struct {
	_ struct{}
	// Root is the parent of all that was spawned, so despawning it unloads the level.
	Root ecs.Entity
	// Bounds is the map's grid, or in an infinite map, what its chunks cover.
	Bounds components.Rect
	// Background is the map's colour, which is for the game to paint.
	Background color.NRGBA
	Properties Properties
	// Layers and Objects are in the order of the file, the lowest layer first.
	Layers  []Layer
	Objects []Object
	// Pictures is what an atlas needs to draw the level and its saves. The name of
	// each comes from its file and its place in that, so it is the same in every level.
	Pictures []components.Picture

	layout layout
	cells  cells
}

// Layer is a layer of tiles, of objects or of one image. A group is none: it
// passes its offset, colour, visibility and properties to those in it.
type Layer struct {
	_           struct{}
	Name, Class string
	// Entity has the layer's TileLayer or Sprite, or is the parent of its objects.
	Entity     ecs.Entity
	Properties Properties
}

// Object is an object of the map, with what it inherits from its template and its tile.
type Object struct {
	_ struct{}
	// ID is the number by which properties refer to it.
	ID          int
	Name, Class string
	// Layer is the name of its layer.
	Layer string
	// Entity comes from the pool that Class names. If there is no such pool it has
	// a Position, and for a tile, a Sprite. If the pool's Collider has no size, it gets the object's shape.
	Entity ecs.Entity
	Shape  Shape
	// Centre is in the world. Width and Height are from before it was turned by Angle, in radians.
	// On an isometric map they are along the grid, but for a tile or text.
	Centre               components.Position
	Width, Height, Angle float32
	// Points are the corners, in the world, of a polygon or polyline, or of a rectangle
	// that is not upright there, as on an isometric map.
	Points []components.Position
	// FlipX and FlipY say how a tile is mirrored. Its Sprite is too, even if that is a pool's.
	FlipX, FlipY bool
	// Text is what a text object says. It is not drawn.
	Text       string
	Hidden     bool
	Properties Properties
}

// Shape is the kind of an [Object].
type Shape string

// The shapes.
const (
	Rectangle Shape = "rectangle"
	Ellipse   Shape = "ellipse"
	Capsule   Shape = "capsule"
	Point     Shape = "point"
	Polygon   Shape = "polygon"
	Polyline  Shape = "polyline"
	Text      Shape = "text"
	Tile      Shape = "tile"
)

// Load spawns the map at name in files, which must also hold all that the map
// refers to. After an error the world is unchanged, unless a hook of the game's
// used up a pool's room part of the way through; what was spawned is then despawned.
//
// A missing file is [fs.ErrNotExist], and a map past a limit is [ecs.ErrLimit].
func Load(w *ecs.World, files fs.FS, name string, options ...Option) (*Level, error) {
	p, err := read(files, name, options...)
	if err != nil {
		return nil, err
	}
	if err := p.spawn(w); err != nil {
		return nil, err
	}
	level := p.level // a copy, so that the plan's cells can be collected
	return &level, nil
}
