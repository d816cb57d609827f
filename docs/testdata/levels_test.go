package page

import (
	"testing"
	"testing/fstest"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestEnteringALevelUnloadsTheLast(t *testing.T) {
	files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="2" height="2" tilewidth="8" tileheight="8">
<objectgroup><object name="start" type="hero" x="2" y="4" width="2" height="2"/></objectgroup></map>`)}}
	w := ecs.NewWorld()
	heroes, err := ecs.NewPool(w, "hero", ecs.Prefab{ecs.Value(components.Position{})}, pools.Config{Max: 1})
	ok(t, err)
	ok(t, enter(w, files, "a.tmx"))
	ok(t, enter(w, files, "a.tmx"))
	equal(t, "heroes", heroes.Stats().Live, 1)
	equal(t, "start", ecs.Resource[Stage](w).Start, components.Position{X: 3, Y: 5})
}

func TestOpenGroundIsTheMiddleOfEachCellOfAMapWithNoWalls(t *testing.T) {
	files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="2" height="1" tilewidth="8" tileheight="6"/>`)}}
	level, err := tiled.Load(ecs.NewWorld(), files, "a.tmx")
	ok(t, err)
	equal(t, "open ground", [2]components.Position(openGround(level)), [2]components.Position{{X: 4, Y: 3}, {X: 12, Y: 3}})
}
