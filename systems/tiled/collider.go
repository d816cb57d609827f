package tiled

import (
	"math"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// body is how an object collides.
type body struct {
	figure
	solidity
	tile     *tile // if it is one with collision shapes,
	tilePose pose  // which this takes to the world

	// These are set once it is known whether the object has a pool.
	wall   bool
	simple bool    // a Collider's own sizes can give its shape
	pieces []piece // in the world
}

// planBodies cuts up the objects that are walls or may have colliders.
func (r *reader) planBodies(from []*ecs.Pool) error {
	for i := range r.objects {
		o, pooled := &r.objects[i], from[i] != nil
		if own := r.level.Objects[i].Properties; pooled { // its layer does not make it a wall
			o.oneWay = own.Bool("oneway")
			o.solid = r.saysSolid(own) || o.solid && o.oneWay && o.shape == Tile
		}
		if o.wall = o.solid || o.tile != nil && !o.open; !o.wall && !pooled {
			continue
		}
		round := o.shape == Ellipse && o.size.X == o.size.Y
		switch {
		case o.tile != nil:
			o.pieces = r.placed(o.element, r.shapesOf(o.tile), o.tilePose)
		case o.shape == Polygon || o.shape == Polyline:
			o.pieces = r.placed(o.element, r.pieces(o.element, o.figure, false), movedTo(components.Vec{}))
		default:
			// A pool's ellipse is a capsule. The Position of a tile that has no pool is not its centre.
			o.simple = (o.at.upright() || round && r.layout.kind != components.Isometric) &&
				(pooled || o.size.X != 0 && o.size.Y != 0 && (round || o.shape == Rectangle || o.shape == Capsule))
			if !o.simple || !pooled {
				o.pieces = r.placed(o.element, r.pieces(o.element, o.figure, false), movedTo(components.Vec{}))
			}
		}
		o.wall = o.wall && (len(o.pieces) > 0 || o.simple && o.shape != Point && o.shape != Text && o.size != components.Vec{})
		for _, p := range o.pieces {
			if !pooled && !o.oneWay && !p.oneWay && !r.block(o.element, p.Polygon) {
				return r.err
			}
		}
	}
	return r.err
}

// part returns e's T, or nil. An accessor alone would use up one of the world's types.
func part[T any](w *ecs.World, e ecs.Entity) *T {
	if !w.HasType(e, reflect.TypeFor[T]()) {
		return nil
	}
	return ecs.NewAccessor[T](w).Get(e)
}

// fit makes e a wall if its object is one, and gives its Collider the object's shape if it
// has none. It returns the pieces that e cannot hold, in e's own axes.
func (b *body) fit(w *ecs.World, e ecs.Entity, o *Object) (rest []piece) {
	bare := part[components.Collider](w, e) == nil
	if bare && !b.wall {
		return nil
	}
	if bare {
		w.SetValue(e, ecs.Value(components.Collider{Layer: 1}))
	}
	if b.wall && (bare || b.solid) && part[components.Solid](w, e) == nil {
		w.SetValue(e, ecs.Value(components.Solid{Fixed: true}))
	}
	c, solid, own := part[components.Collider](w, e), part[components.Solid](w, e), part[components.Polygon](w, e)
	if c == nil { // a hook has despawned it
		return nil
	}
	if solid != nil && b.oneWay {
		solid.OneWay = true
	}
	if c.Radius != 0 || c.HalfWidth != 0 || c.HalfHeight != 0 || own != nil && own.Count > 0 {
		return nil
	}
	if size(c, o); b.simple || len(b.pieces) == 0 {
		return nil
	}
	rest = slices.Clone(b.pieces)
	if solid != nil && !solid.Fixed && len(rest) > 1 { // pieces would push each other apart
		var points []components.Vec
		for _, p := range rest {
			points = append(points, corners(&p.Polygon)...)
		}
		rest = []piece{{Polygon: around(points)}}
	}
	at, angle := placeOf(w, e)
	for i := range rest {
		for j, v := range corners(&rest[i].Polygon) {
			rest[i].Points[j] = v.Sub(at).Rotate(-angle)
		}
	}
	// The other pieces copy e's Solid, so e is one-way only if they all are.
	first := max(0, slices.IndexFunc(rest, func(p piece) bool { return !p.oneWay }))
	rest[0], rest[first] = rest[first], rest[0]
	if solid != nil && rest[0].oneWay {
		solid.OneWay = true
	}
	w.SetValue(e, ecs.Value(rest[0].Polygon))
	return rest[1:]
}

// size gives c the upright box, or capsule, around o.
func size(c *components.Collider, o *Object) {
	half := components.Vec{X: abs(o.Width), Y: abs(o.Height)}.Scale(0.5)
	if o.Shape == Ellipse || o.Shape == Capsule {
		c.Radius = min(half.X, half.Y)
		half = half.Sub(components.Vec{X: c.Radius, Y: c.Radius})
	}
	sin, cos := components.Sincos(o.Angle)
	c.HalfWidth, c.HalfHeight = half.Dot(components.Vec{X: abs(cos), Y: abs(sin)}), half.Dot(components.Vec{X: abs(sin), Y: abs(cos)})
}

func placeOf(w *ecs.World, e ecs.Entity) (at components.Vec, angle float32) {
	if p := part[components.Position](w, e); p != nil {
		at = components.Vec(*p)
	}
	if r := part[components.Rotation](w, e); r != nil {
		angle = r.Angle
	}
	return at, angle
}

// attachPieces gives e a child for each piece, which collides and moves as e does.
func attachPieces(w *ecs.World, e ecs.Entity, pieces []piece) {
	for _, p := range pieces {
		c := part[components.Collider](w, e)
		if c == nil {
			return
		}
		at, angle := placeOf(w, e)
		low, high := boxAround(corners(&p.Polygon))
		whole := func(x float32) float32 { return float32(math.Floor(float64(x) / 2)) } // which keeps the corners exact
		middle := components.Vec{X: whole(low.X + high.X), Y: whole(low.Y + high.Y)}
		values := ecs.Prefab{
			position(at.Add(middle.Rotate(angle))), ecs.Value(components.Rotation{Angle: angle}),
			ecs.Value(components.Attachment{X: middle.X, Y: middle.Y}),
			ecs.Value(components.Collider{Layer: c.Layer, Mask: c.Mask}), ecs.Value(movedTo(middle.Scale(-1)).polygon(p.Polygon)),
		}
		if own := part[components.Solid](w, e); own != nil {
			solid := *own
			solid.OneWay = solid.OneWay || p.oneWay
			values = append(values, ecs.Value(solid))
		}
		if v := part[components.Velocity](w, e); v != nil {
			values = append(values, ecs.Value(*v))
		}
		adopt(w, w.Spawn(values...), e)
	}
}

func abs(x float32) float32 { return max(x, -x) }
