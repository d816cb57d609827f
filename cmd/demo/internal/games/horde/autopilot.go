package horde

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
)

// room returns the share of a straight path that a circle can go before it meets a wall.
func (g *Game) room(from, path vec, radius float32) float32 {
	if hit, blocked := g.collisions.Cast(position(from), position(from.Add(path)), radius, wallBit); blocked {
		return hit.Fraction
	}
	return 1
}

// autopilot is pushed by monsters and pulled by pickups. It takes the direction that
// agrees best with the sum, and keeps out of corners.
func (g *Game) autopilot(int) (in components.Input) {
	if g.Menu.Kind != noMenu || !g.World.Alive(g.Hero) {
		return in
	}
	at := g.at(g.Hero)
	push, bites := g.threat(at)
	wish := push.Add(g.Facing.Scale(0.25)).Add(g.lure(at).Scale(0.6)).Unit()
	if bites >= 8 && g.Shield < 5 {
		in.Pressed = scene.Act
	}
	best := float32(-math.MaxFloat32)
	for i := range 16 {
		way := vec(scene.Heading(float32(i)*math.Pi/8, 1))
		room := g.room(at, way.Scale(120), heroRadius-3)
		if score := way.Dot(wish) + float32(0.5*room); score > best && room > 0.25 {
			in, best = in.WithStick(0, way), score
		}
	}
	return in
}

// threat returns a push away from the monsters near a point, and the harm that those at hand could do.
func (g *Game) threat(at vec) (push vec, bites int) {
	for _, e := range g.around(at, 120) {
		m := g.natures.Get(e)
		if m == nil {
			continue
		}
		bite, away := int(m.Bite), at.Sub(g.at(e))
		gap := max(away.Length()-g.shapes.Get(e).Radius, 10)
		if push = push.Add(away.Unit().Scale(float32(220*bite) / (gap * gap))); gap < 24 {
			bites += bite
		}
	}
	return push, bites
}

// lure returns the way to the most wanted pickup in sight.
func (g *Game) lure(at vec) (towards vec) {
	var best float32
	for _, row := range g.lying.All() {
		there, _, p := row.Get()
		way := vec(*there).Sub(at)
		if worth := loot[p.Kind].lure / (way.Length() + 20); worth > best && g.room(at, way, 0) == 1 {
			towards, best = way.Unit(), worth
		}
	}
	return towards
}
