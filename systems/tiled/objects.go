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
	body
	element *element   // for messages
	layer   int        // an index in Level.Layers
	values  ecs.Prefab // for when its class names no pool
	rank    float32    // the sprites of a layer are drawn by rank, and then in the file's order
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
		ID: r.whole(own, "id", 0), Name: e.text("name"), Class: cmp.Or(own.class(), base.class()),
		Angle: r.number(e, "rotation", 0) * (math.Pi / 180), Hidden: s.hidden || !r.flag(e, "visible", true),
	}
	planned := plannedObject{element: own, layer: len(r.layers)}
	planned.figure = r.figure(e, own, r.layout, s.offset)
	planned.rank = planned.at.origin.Y
	var inherited Properties
	if gid := r.gid(e); gid&idBits == 0 {
		if planned.describe(&o); o.Shape == Text {
			o.Text = e.first("text").content
		}
		planned.values = ecs.Prefab{ecs.Value(o.Centre)}
	} else if t := r.globalTile(e, sets, gid); t != nil {
		o.Shape, o.Class, inherited = Tile, cmp.Or(o.Class, t.class), t.properties
		planned.values = r.tileObject(e, &o, &planned.body, s, t, components.Cell(gid))
	}
	o.Properties = r.properties(own, r.properties(base, inherited))
	if planned.solidity = r.solidityOf(o.Properties, s); r.saysOpen(o.Properties) { // an object outranks its layer
		planned.solid, planned.open = false, true
	}
	return o, planned
}

// figure reads an object, which lies on a grid whose top left is at corner.
func (r *reader) figure(e, own *element, grid layout, corner components.Vec) figure {
	f := figure{shape: Rectangle, size: components.Vec{X: r.number(e, "width", 0), Y: r.number(e, "height", 0)}}
	origin := grid.project(components.Vec{X: r.number(own, "x", 0), Y: r.number(own, "y", 0)})
	f.at = movedTo(corner.Add(origin)).turned(r.number(e, "rotation", 0))
	i := slices.IndexFunc(e.children, func(child *element) bool {
		return slices.Contains([]Shape{Ellipse, Capsule, Point, Polygon, Polyline, Text}, Shape(child.name))
	})
	if r.gid(e)&idBits != 0 {
		f.shape = Tile
	} else if i >= 0 {
		f.shape, f.points = Shape(e.children[i].name), r.points(e.children[i])
	}
	if f.shape != Tile && f.shape != Text { // which stand up from an isometric map
		f.at = f.at.of(pose{x: grid.slant(components.Vec{X: 1}), y: grid.slant(components.Vec{Y: 1})})
	}
	return f
}

func (r *reader) points(e *element) (points []components.Vec) {
	for pair := range strings.FieldsSeq(e.text("points")) {
		x, y, _ := strings.Cut(pair, ",")
		points = append(points, components.Vec{X: r.parseNumber(e, "a point's x", x), Y: r.parseNumber(e, "a point's y", y)})
	}
	if r.pointCount += len(points); r.pointCount > maxPoints {
		r.pastLimit(e, maxPoints, "points of polygons")
	}
	return points
}

// describe fills in the geometry of an object that is no tile.
func (f figure) describe(o *Object) {
	var low, high components.Vec
	if len(f.points) > 0 {
		low, high = boxAround(f.points)
	} else if f.shape != Point {
		high = f.size
	}
	o.Shape, o.Width, o.Height = f.shape, high.X-low.X, high.Y-low.Y
	o.Centre = components.Position(f.at.place(low.Add(high).Scale(0.5)))
	points := f.points
	if f.shape == Rectangle && !f.at.upright() {
		points = f.outline()
	}
	for _, v := range points {
		o.Points = append(o.Points, components.Position(f.at.place(v)))
	}
}

// tileObject returns a sprite whose Position is the middle of its bottom edge,
// so that it sorts by Y as things that stand do.
func (r *reader) tileObject(e *element, o *Object, b *body, s style, t *tile, cell components.Cell) ecs.Prefab {
	pixels, at := t.region.Size(), b.at
	o.Width, o.Height = cmp.Or(b.size.X, float32(pixels.X)), cmp.Or(b.size.Y, float32(pixels.Y))
	box := components.Vec{X: o.Width, Y: o.Height}
	anchor, stated := anchors[t.set.word("objectalignment")]
	if !stated && r.layout.kind == components.Isometric {
		anchor = anchors["bottom"]
	} else if !stated {
		anchor = anchors["bottomleft"]
	}
	size, _ := t.fit(box)
	scale := components.Vec{X: size.X / float32(pixels.X), Y: size.Y / float32(pixels.Y)}
	centre := times(anchors["center"].Sub(anchor), box).Add(times(t.set.offset, scale))
	o.Centre = components.Position(at.place(centre))
	o.FlipX, o.FlipY = cell&components.CellFlipX != 0, cell&components.CellFlipY != 0
	b.size, b.at = size, at.of(movedTo(centre.Sub(size.Scale(0.5))))
	if len(r.shapesOf(t)) > 0 {
		b.tile, b.tilePose = t, at.of(movedTo(centre)).flipped(cell).scaled(scale)
	}

	sprite := components.Sprite{
		Layer: r.drawnIn(e), ScaleX: scale.X, ScaleY: scale.Y, PivotY: 0.5,
		FlipX: o.FlipX, FlipY: o.FlipY,
	}
	if sprite.FlipY {
		sprite.PivotY = -0.5
	}
	s.hidden, s.opacity = o.Hidden, s.opacity*min(max(r.number(e, "opacity", 1), 0), 1)
	sprite.Tint, sprite.Hidden = s.look()
	values := ecs.Prefab{position(at.place(centre.Add(components.Vec{Y: size.Y}.Scale(0.5))))}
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
