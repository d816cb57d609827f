package tiled

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// plannedObject is what an [Object] needs to be spawned.
type plannedObject struct {
	place  string     // for messages
	layer  int        // an index in Level.Layers
	values ecs.Prefab // for when its class names no pool
	rank   float32    // the sprites of a layer are drawn by rank, and then in the file's order
}

// pose takes points from an object's own axes to the world.
type pose struct {
	origin   components.Vec
	sin, cos float32
}

func (p pose) place(v components.Vec) components.Position {
	along, across := components.Vec{X: p.cos, Y: p.sin}, components.Vec{X: -p.sin, Y: p.cos}
	return components.Position(p.origin.Add(along.Scale(v.X)).Add(across.Scale(v.Y)))
}

// anchors gives the point of a tile object that its X and Y are of, as shares of its size.
var anchors = map[string]components.Vec{
	"topleft": {}, "top": {X: 0.5}, "topright": {X: 1},
	"left": {Y: 0.5}, "center": {X: 0.5, Y: 0.5}, "right": {X: 1, Y: 0.5},
	"bottomleft": {Y: 1}, "bottom": {X: 0.5, Y: 1}, "bottomright": {X: 1, Y: 1},
}

func (r *reader) objectLayer(layer *element, s style) ecs.Prefab {
	_, drawn := s.properties["layer"] // the game says that its own sprites are here
	for e := range layer.all("object") {
		if r.err != nil {
			return nil
		}
		o, planned := r.object(e, s)
		if o.Layer = layer.text("name"); layer.word("draworder") == "index" {
			planned.rank = 0
		}
		r.level.Objects, r.objects = append(r.level.Objects, o), append(r.objects, planned)
		drawn = drawn || o.Shape == Tile
	}
	if drawn {
		r.depth++
	}
	return ecs.Prefab{position(s.offset)}
}

// withTemplate returns own on top of its template, that template's object, and
// the tilesets that its gid is of.
func (r *reader) withTemplate(own *element) (merged, base *element, sets tilesets) {
	reference, has := own.attribute("template")
	if !has {
		return own, &element{}, r.tilesets
	}
	template := r.document(own, reference, "template")
	if base = template.first("object"); base == nil {
		r.failf(template, "the template has no object; save it again from Tiled")
		return own, &element{}, nil
	}
	both := *own
	both.attributes, both.children = slices.Concat(own.attributes, base.attributes), slices.Concat(own.children, base.children)
	if r.gid(own) != 0 {
		return &both, base, r.tilesets
	}
	return &both, base, r.readTilesets(template)
}

func (r *reader) object(own *element, s style) (Object, plannedObject) {
	e, base, sets := r.withTemplate(own)
	o := Object{
		ID: r.whole(own, "id", 0), Name: e.text("name"), Class: cmp.Or(own.class(), base.class()), Shape: Rectangle,
		Width: r.number(e, "width", 0), Height: r.number(e, "height", 0),
		Angle: r.number(e, "rotation", 0) * (math.Pi / 180), Hidden: s.hidden || !r.flag(e, "visible", true),
	}
	origin := components.Vec{X: r.number(own, "x", 0), Y: r.number(own, "y", 0)}
	at := pose{origin: s.offset.Add(origin)}
	at.sin, at.cos = components.Sincos(o.Angle)
	planned := plannedObject{place: own.place(), layer: len(r.layers), rank: origin.Y}
	var inherited Properties
	if gid := r.gid(e); gid&idBits == 0 {
		r.shape(e, &o, at)
		planned.values = ecs.Prefab{ecs.Value(o.Centre)}
	} else if t := r.globalTile(e, sets, gid); t != nil {
		o.Shape, o.Class, inherited = Tile, cmp.Or(o.Class, t.class), t.properties
		planned.values = r.tileObject(e, &o, at, s, t, components.Cell(gid))
	}
	o.Properties = r.properties(own, r.properties(base, inherited))
	return o, planned
}

// shape fills in the outline of an object that is no tile.
func (r *reader) shape(e *element, o *Object, at pose) {
	centre := components.Vec{X: o.Width, Y: o.Height}.Scale(0.5)
	i := slices.IndexFunc(e.children, func(child *element) bool {
		return slices.Contains([]Shape{Ellipse, Capsule, Point, Polygon, Polyline, Text}, Shape(child.name))
	})
	if i >= 0 {
		switch o.Shape = Shape(e.children[i].name); o.Shape {
		case Point:
			centre = components.Vec{}
		case Text:
			o.Text = e.children[i].content
		case Polygon, Polyline:
			centre = r.outline(e.children[i], o, at)
		}
	}
	o.Centre = at.place(centre)
}

// outline reads the points, and returns the centre of the box around them.
func (r *reader) outline(e *element, o *Object, at pose) components.Vec {
	var low, high components.Vec
	for pair := range strings.FieldsSeq(e.text("points")) {
		x, y, _ := strings.Cut(pair, ",")
		v := components.Vec{X: r.parseNumber(e, "a point's x", x), Y: r.parseNumber(e, "a point's y", y)}
		if o.Points == nil {
			low, high = v, v
		}
		low, high = components.Vec{X: min(low.X, v.X), Y: min(low.Y, v.Y)}, components.Vec{X: max(high.X, v.X), Y: max(high.Y, v.Y)}
		o.Points = append(o.Points, at.place(v))
	}
	if r.pointCount += len(o.Points); r.pointCount > maxPoints {
		r.pastLimit(e, maxPoints, "points of polygons")
	}
	o.Width, o.Height = high.X-low.X, high.Y-low.Y
	return low.Add(high).Scale(0.5)
}

// tileObject returns a sprite whose Position is the middle of its bottom edge,
// so that it sorts by Y as things that stand do.
func (r *reader) tileObject(e *element, o *Object, at pose, s style, t *tile, cell components.Cell) ecs.Prefab {
	pixels := t.region.Size()
	o.Width, o.Height = cmp.Or(o.Width, float32(pixels.X)), cmp.Or(o.Height, float32(pixels.Y))
	box := components.Vec{X: o.Width, Y: o.Height}
	anchor, stated := anchors[t.set.word("objectalignment")]
	if !stated {
		anchor = anchors["bottomleft"]
	}
	size, _ := t.fit(box)
	scale := components.Vec{X: size.X / float32(pixels.X), Y: size.Y / float32(pixels.Y)}
	centre := times(anchors["center"].Sub(anchor), box).Add(times(t.set.offset, scale))
	o.Centre = at.place(centre)

	sprite := components.Sprite{
		Layer: r.drawnIn(e), ScaleX: scale.X, ScaleY: scale.Y, PivotY: 0.5,
		FlipX: cell&components.CellFlipX != 0, FlipY: cell&components.CellFlipY != 0,
	}
	if sprite.FlipY {
		sprite.PivotY = -0.5
	}
	s.hidden, s.opacity = o.Hidden, s.opacity*min(max(r.number(e, "opacity", 1), 0), 1)
	sprite.Tint, sprite.Hidden = s.look()
	values := ecs.Prefab{ecs.Value(at.place(centre.Add(components.Vec{Y: size.Y}.Scale(0.5))))}
	if o.Angle != 0 {
		values = append(values, ecs.Value(components.Rotation{Angle: o.Angle}))
	}
	tiles := []*tile{t}
	if frames := r.frames(t); len(frames) > 0 {
		var animation components.Animation
		tiles, animation = played(frames)
		values = append(values, ecs.Value(animation))
	}
	sprite.Image = r.picture(e, pixels, tiles...)
	return append(values, ecs.Value(sprite))
}
