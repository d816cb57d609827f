package tiled_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func bats(w *ecs.World, c pools.Config) *ecs.Pool {
	return must(ecs.NewPool(w, "bat", ecs.Prefab{ecs.Value(components.Position{}), ecs.Value(components.Rotation{})}, c))
}

func TestAnObjectIsSpawnedFromItsPoolAtItsCentre(t *testing.T) {
	w := ecs.NewWorld()
	pool := bats(w, pools.Config{Max: 4})
	var seen []components.Position
	pool.OnSpawn(func(e ecs.Entity) {
		at := get[components.Position](w, e)
		seen = append(seen, components.Position{X: float32(math.Round(float64(at.X))), Y: float32(math.Round(float64(at.Y)))})
	})
	level := load(t, w, small(`<objectgroup offsetx="100"><object type="bat" x="10" y="20" width="4" height="6"/>
<object class="Bat" x="10" y="20" width="4" height="6" rotation="90"/><object type="bat" gid="1" x="10" y="20"/>
<object type="bat" x="10" y="20"><point/></object><object type="door"/></objectgroup>`))
	same(t, "what the hook saw", seen, []components.Position{{X: 112, Y: 23}, {X: 107, Y: 22}, {X: 114, Y: 16}, {X: 110, Y: 20}})
	same(t, "angle", get[components.Rotation](w, level.Objects[1].Entity).Angle, math.Pi/2)
	same(t, "the door's pool", w.PoolOf(level.Objects[4].Entity), nil)
	w.Despawn(level.Root)
	same(t, "entities left", w.Len(), 0)
}

func TestObjectsInheritFromTemplatesAndTiles(t *testing.T) {
	level := load(t, ecs.NewWorld(), small(`<objectgroup name="o">
<object template="../templates/bush.tx" x="2" y="20" height="4">`+property("HP", "9")+`</object>
<object gid="25"><properties><property name="hp" value="4"/><property name="note">a
b</property><property name="stats" type="class"><properties><property name="speed" value="1.5"/></properties></property></properties></object>
<object x="1" y="1"><polyline points="0,0 4,0 4,-2"/></object><object><text>Hi</text></object></objectgroup>`))
	bush, crate, path := level.Objects[0], level.Objects[1], level.Objects[2]
	same(t, "bush", []any{bush.Name, bush.Class, bush.Layer, bush.Shape, bush.Centre}, []any{"bush", "plant", "o", tiled.Tile, components.Position{X: 10, Y: 18}})
	same(t, "its properties", bush.Properties, tiled.Properties{"hp": "9", "sound": "templates/rustle.wav"})
	same(t, "crate", crate.Class, "Crate")
	same(t, "its properties", crate.Properties, tiled.Properties{"hp": "4", "loot": "gold", "note": "a\nb", "stats.speed": "1.5"})
	same(t, "numbers", []float64{crate.Properties.Number("Stats.Speed", 0), crate.Properties.Number("loot", 7)}, []float64{1.5, 7})
	same(t, "path", append(path.Points, path.Centre), []components.Position{{X: 1, Y: 1}, {X: 5, Y: 1}, {X: 5, Y: -1}, {X: 3}})
	same(t, "text", level.Objects[3].Text, "Hi")
}

func TestAnAnimatedObjectRepeatsItsLongerFrames(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, small(`<objectgroup><object gid="7"/></objectgroup>`))
	same(t, "animation", get[components.Animation](w, level.Objects[0].Entity), components.Animation{Count: 4, Rate: 10, Filled: true})
	strip := level.Pictures[0].Image
	same(t, "which frames are alike", []bool{strip.At(1, 0) == strip.At(9, 0), strip.At(9, 0) == strip.At(25, 0)}, []bool{false, true})
}

func TestSpritesKeepTheirOrderWhenIDsAreReused(t *testing.T) {
	w := ecs.NewWorld()
	for range 3 {
		level := load(t, w, small(`<objectgroup><object gid="1" y="9"/><object gid="1" y="1"/><object gid="1" y="9"/></objectgroup>`))
		if o := level.Objects; o[1].Entity.Index() > o[0].Entity.Index() || o[0].Entity.Index() > o[2].Entity.Index() {
			t.Fatal(o[0].Entity, o[1].Entity, o[2].Entity)
		}
		w.Despawn(level.Root)
	}
}

func TestALevelSurvivesASnapshotAndASave(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld(ecs.WithHierarchy())
	bats(w, pools.Config{})
	bats(other, pools.Config{})
	level := load(t, w, sample)
	sum := w.Checksum()
	var snapshot ecs.Snapshot
	var save bytes.Buffer
	must(0, w.Snapshot(&snapshot))
	must(0, w.Save(&save))
	w.Despawn(level.Root)
	must(0, w.Restore(&snapshot))
	same(t, "restored", w.Checksum(), sum)

	load(t, other, small()) // any level makes known the types that every level uses
	must(0, other.Load(&save))
	same(t, "loaded", other.Checksum(), sum)
	other.Despawn(level.Root)
	same(t, "entities left", other.Len(), 0)
}

func TestALevelLoadsInsideALoop(t *testing.T) {
	w := ecs.NewWorld()
	bats(w, pools.Config{})
	level := load(t, w, sample)
	count := w.Len()
	for range ecs.NewQuery1[components.Walls](w).All() {
		w.Despawn(level.Root)
		level = load(t, w, sample)
	}
	same(t, "entities", w.Len(), count)
	same(t, "sprites", ecs.NewQuery1[components.Sprite](w).Count(), 3)
}
