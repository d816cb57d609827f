package tiled_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestOptionsSayWhatElseIsSolid(t *testing.T) {
	files := project(small(
		layer(`name="Collision "`, 3, 1, 0, 0, 0, 0, 0),
		`<group name="rocks">`+layer(``, 3, 0, 1, 0, 0, 0, 0)+`</group>`,
		`<group>`+property("Collides", "true")+layer(``, 3, 0, 0, 1, 0, 0, 0)+`</group>`,
		layer(`name="floor"`, 3, 0, 0, 0, 1, 1, 2)))
	filled := func(options ...tiled.Option) []bool {
		return must(tiled.Load(ecs.NewWorld(), files, "maps/a.tmx", options...)).Walls().Filled
	}
	same(t, "none", filled(), []bool{false, false, false, false, false, true})
	same(t, "layers", filled(tiled.SolidLayer("collision"), tiled.SolidLayer("rocks")), []bool{true, true, false, false, false, true})
	same(t, "a property", filled(tiled.SolidProperty("collides")), []bool{false, false, true, false, false, true})
}
