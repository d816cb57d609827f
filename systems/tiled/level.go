package tiled

import (
	"image/color"
	"io/fs"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Level describes a map that has been loaded. Its entities are in snapshots and
// saves, but it is not. One pixel of the map is one unit of the world.
//
// So that saves survive a repainting of the map, Pictures has the unused tiles of its tilesets
// too. Those are added until the pictures have as many pixels as four pages of an atlas, which
// is some 200,000 tiles of 16 pixels.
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
//
// One from a pool keeps the Collider and Solid that it has, and its layer does not make it
// solid. As a collider, an upright rectangle is a box, an upright ellipse a capsule, and
// anything else a polygon. If that is cut into pieces, each but the entity's own is a child,
// with an Attachment and a copy of its collision layers, Solid and Velocity. Pieces whose
// layers match make contacts with each other. A Solid that is not Fixed gets one convex shape
// in place of them all.
//
// An animated tile object has frames of one length, so the longer ones are repeated. If that
// takes more than 64, their times are rounded.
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
//
// A file may be from any version of Tiled and have any extension, and its paths are relative
// to itself. Letter case counts only between files, or pools, that differ in nothing else.
// Spawn hooks see an object's final place, angle, flips and shape. In a world made without
// [ecs.WithHierarchy], the first load allocates the hierarchy.
//
// Layers and grids of walls are children of the root, and objects of their layers, whose
// parallax and blend mode they inherit. FollowX is 1 minus Tiled's parallax factor. The
// drawing Layer rises by one after each layer that has an image or tile objects, and tile
// layers that share one are kept in order by their Order. The property "layer" may be on a
// group.
//
// Layers with the same offset share one [components.Walls], whose cells may be changed. On an
// isometric map those are not numbered as the layers' are. Parallax does not move walls. A
// tile's collision shapes are flipped, turned and scaled with it: an ellipse has 16 sides, a
// polyline is a line, and a point is nothing. An animated tile has its own shapes, and not its
// frames'. "solid" that is false on a tile, a shape or a layer drops those shapes, and on an
// object, all of its wall.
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
