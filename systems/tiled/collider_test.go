package tiled_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestAColliderWithNoSizeTakesThatOfItsObject(t *testing.T) {
	type collider = components.Collider
	for object, want := range map[string]collider{
		`type="zone" width="64" height="6">`:                          {HalfWidth: 32, HalfHeight: 3},
		`type="zone" width="64" height="6" rotation="-90">`:           {HalfWidth: 3, HalfHeight: 32},
		`type="zone" width="10" height="10" rotation="45"><ellipse/>`: {Radius: 5},
		`type="zone" width="10" height="30"><capsule/>`:               {Radius: 5, HalfHeight: 10},
		`type="zone"><polygon points="0,0 8,0 8,-2"/>`:                {HalfWidth: 4, HalfHeight: 1},
		`type="zone" gid="1">`:                                        {HalfWidth: 4, HalfHeight: 4},
		`type="zone"><point/>`:                                        {},
		`type="ball" width="64" height="6">`:                          {Radius: 2},
	} {
		w := ecs.NewWorld()
		must(ecs.NewPool(w, "zone", ecs.Prefab{ecs.Value(collider{Layer: 2})}, pools.Config{}))
		must(ecs.NewPool(w, "ball", ecs.Prefab{ecs.Value(collider{Layer: 2, Radius: 2})}, pools.Config{}))
		var seen collider
		w.OnSpawn(func(e ecs.Entity) {
			if w.PoolOf(e) != nil {
				seen = get[collider](w, e)
			}
		})
		load(t, w, small(`<objectgroup><object `+object+`</object></objectgroup>`))
		for _, half := range []*float32{&seen.HalfWidth, &seen.HalfHeight} {
			*half = float32(math.Round(float64(*half)*1000) / 1000)
		}
		want.Layer = 2
		same(t, object, seen, want)
	}
}

func TestAnObjectGivesItsPoolItsShape(t *testing.T) {
	const cup = `><polygon points="0,0 2,0 2,6 6,6 6,0 8,0 8,8 0,8"/>`
	for object, want := range map[string]string{
		`type="rock"><polygon points="0.5,8 8,0.5 8,8"/>`: ".... ...# ..## .###",
		`type="rock"` + cup:                     "#..# #..# #..# ####",
		`type="rock" x="8" rotation="90"` + cup: "#### #... #... ####",
		`type="crate"` + cup:                    "#### #### #### ####",
		`type="rock" x="0.5" y="-0.5" width="9" height="1.4" rotation="45">`: "#... .#.. ..#. ....",
		`type="rock" gid="1" y="8">`:                                         "###. #... .... ....",
		`type="sign" gid="3" y="8">`:                                         ".... .... .... ....",
		`type="sign" gid="2" y="8" width="4">`:                               "##.. ##.. ##.. ##..",
	} {
		a := newArena()
		at, turned, empty := ecs.Value(point{}), ecs.Value(components.Rotation{Angle: 1}), ecs.Value(components.Collider{Layer: 1})
		must(ecs.NewPool(a.World, "rock", ecs.Prefab{at, turned, empty, ecs.Value(components.Solid{Fixed: true})}, pools.Config{Max: 1}))
		must(ecs.NewPool(a.World, "crate", ecs.Prefab{at, empty, ecs.Value(components.Solid{})}, pools.Config{}))
		must(ecs.NewPool(a.World, "sign", ecs.Prefab{at}, pools.Config{}))
		level := load(t, a.World, tmx(oneCell, shaped("", hook, solid), group(`<object `+object+`</object>`)))
		same(t, object, a.picture(point{}, 2, 4, 4), want)
		a.Despawn(level.Objects[0].Entity)
		same(t, object+", despawned", a.picture(point{}, 2, 4, 4), ".... .... .... ....")
	}
}

func TestThePiecesOfAPlatformMoveWithItAndCarry(t *testing.T) {
	a := newArena()
	must(ecs.NewPool(a.World, "lift", ecs.Prefab{ecs.Value(point{}), ecs.Value(components.Velocity{X: 6}),
		ecs.Value(components.Collider{Layer: 1}), ecs.Value(components.Solid{Fixed: true})}, pools.Config{}))
	level := load(t, a.World, small(group(`<object type="lift"><polygon points="0,0 2,0 2,6 20,6 20,8 0,8"/></object>`)))
	hero := a.hero(point{X: 12, Y: 4}, falls, walks)
	a.play(5)
	from := get[point](a.World, hero)
	a.play(60)
	near(t, "the rider", get[point](a.World, hero), point{X: from.X + 6, Y: 4})
	same(t, "the parent of its ground", a.Parent(get[components.Gravity](a.World, hero).Ground), level.Objects[0].Entity)
}

func TestAnObjectWithNoPoolIsAWallIfTheMapSaysSo(t *testing.T) {
	const none, square = ".... .... .... ....", `<object x="2" width="4" height="4">`
	for _, c := range [][2]string{
		{group(square + `</object>`), none},
		{group(square + solid + `</object>`), ".##. .##. .... ...."},
		{group(solid, square+`</object>`, `<object x="1" y="7"><point/></object><object x="3" y="7"/><object width="8" height="8"><text/></object>`), ".##. .##. .... ...."},
		{group(solid, square+property("solid", "false")+`</object>`), none},
		{group(solid, `<object width="8" height="8"><ellipse/></object>`), ".##. #### #### .##."},
		{group(solid, `<object y="1.5" width="8" height="5"><ellipse/></object>`), ".... #### #### ...."},
		{group(`<object gid="2" x="4" y="4" width="4" height="2"/>`), ".... ..## .... ...."},
		{group(`<object gid="3" y="8"/>`), none},
		{group(`<object gid="1" rotation="90"/>`), "..## ...# ...# ...."},
		{group(`<object gid="1" y="16" width="8" height="16"/>`), "###. ###. #... #..."},
	} {
		a := newArena()
		load(t, a.World, tmx(oneCell, shaped("", hook, solid), c[0]))
		same(t, c[0], a.picture(point{}, 2, 4, 4), c[1])
	}
}

func TestAFlippedTileObjectFlipsItsPoolsSprite(t *testing.T) {
	w := ecs.NewWorld()
	must(ecs.NewPool(w, "bat", ecs.Prefab{ecs.Value(components.Sprite{FlipY: true})}, pools.Config{}))
	for gid, want := range map[uint32][4]bool{1: {3: true}, 1 | flipX: {true, false, true, true}, 1 | flipY: {1: true}} {
		o := load(t, w, small(group(fmt.Sprintf(`<object type="bat" gid="%d"/>`, gid)))).Objects[0]
		sprite := get[components.Sprite](w, o.Entity)
		same(t, "the flips of the object and its sprite", [4]bool{o.FlipX, o.FlipY, sprite.FlipX, sprite.FlipY}, want)
	}
}

func TestIsometricObjectsLieAlongTheGrid(t *testing.T) {
	a := newArena()
	level := load(t, a.World, strings.Replace(laidOut(`"isometric"`, small(group(
		`<object x="8" width="8" height="8">`+solid+`</object>`, `<object x="20" y="12"><point/></object>`, `<object gid="1" x="8" y="8"/>`,
		`<object rotation="90"><polyline points="0,0 8,0"/></object>`))), `tilewidth="8"`, `tilewidth="16"`, 1))
	o := level.Objects
	same(t, "a square is a cell", o[0].Points, []point{{X: 24, Y: 4}, {X: 32, Y: 8}, {X: 24, Y: 12}, {X: 16, Y: 8}})
	same(t, "centres", []point{o[0].Centre, o[1].Centre, o[2].Centre}, []point{level.CellCentre(image.Pt(1, 0)), level.CellCentre(image.Pt(2, 1)), {X: 16, Y: 4}})
	same(t, "a line is turned on the screen", o[3].Points, []point{{X: 16}, {X: 12, Y: 8}})
	same(t, "the wall", a.picture(point{X: 16, Y: 4}, 2, 8, 4), "...##... .######. .######. ...##...")
	same(t, "blocked", []bool{level.Blocked(image.Pt(0, 0)), level.Blocked(image.Pt(1, 0)), level.Blocked(image.Pt(1, 1))}, []bool{false, true, false})
}

func TestALayerDoesNotMakeAWallOfWhatComesFromAPool(t *testing.T) {
	w := ecs.NewWorld()
	bats(w, pools.Config{})
	const bat = `<object type="bat" width="4" height="4">`
	level := load(t, w, small(group(solid, bat+`</object>`), group(oneWay, bat+`</object>`), group(bat+solid+`</object>`)))
	for i, o := range level.Objects {
		same(t, fmt.Sprint("object ", i), ecs.NewAccessor[components.Solid](w).Has(o.Entity), i == 2)
	}
}
