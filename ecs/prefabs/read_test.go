package prefabs_test

import (
	_ "embed"
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
)

//go:embed testdata/enemies.toml
var enemies string

func TestEachTableBecomesAPool(t *testing.T) {
	w := read(t, newWorld(), enemies)
	enemy, boss := w.PoolNamed("enemy"), w.PoolNamed("boss")
	equal(t, "enemy", enemy.Config(), pools.Config{Warm: 500, Max: 500, Overflow: pools.EvictOldest})
	equal(t, "boss", boss.Config(), pools.Config{Warm: 1, Max: 500, Overflow: pools.EvictOldest})
	equal(t, "idle", enemy.Stats().Idle, 500)
	equal(t, "health", spawned[Health](w, "boss"), &Health{900, 1})
	equal(t, "its parent's", spawned[Health](w, "enemy"), &Health{10, 1})
	equal(t, "emitter", spawned[components.Emitter](w, "boss"), &components.Emitter{Pool: enemy, Interval: 2, Wait: 1.5, Count: 1, Filled: true})
	equal(t, "sprite", spawned[components.Sprite](w, "boss"),
		&components.Sprite{Image: components.ImageNamed("bat"), Tint: color.NRGBA{255, 192, 192, 255}, Scale: 1.25, ScaleX: 1, ScaleY: 1, Filled: true})
	equal(t, "edge", spawned[components.Bounded](w, "boss").Edge, components.Wrap)
	equal(t, "burn", spawned[Burn](w, "boss"), nil)
	ecs.NewSpawner1[Burn](boss) // it has room for one
}

func TestAFileAsPeopleSaveItGivesTheSamePools(t *testing.T) {
	want := describe(read(t, newWorld(), enemies))
	for _, file := range []string{
		"\ufeff" + enemies,
		strings.ReplaceAll(enemies, "\n", " \t\r\n\r\n"),
		strings.ToLower(enemies),
		strings.NewReplacer("BOSS", "boss", "[ENEMY", "[enemy", "BAT", "bat", "1.5S", "1.5s").Replace(strings.ToUpper(enemies)),
		strings.NewReplacer("500", "5e2", "900", "900.0", "evict-oldest", "EvictOldest", "Health", "'prefabs_test.Health'", `"`, "'").Replace(enemies),
		strings.Replace(enemies, "Health = { Points = 10, Armour = 1 }", "Health.Points = 10\nHealth.Armour = 1", 1),
	} {
		equal(t, file, describe(read(t, newWorld(), file)), want)
	}
	equal(t, "an empty file", state(t, read(t, newWorld(), "", "# nothing")), state(t, newWorld()))
}

func TestAZeroInAFileStandsForTheDefault(t *testing.T) {
	w := newWorld()
	_, err := ecs.NewPool(w, "a", ecs.Prefab{ecs.Value(components.Sprite{Scale: 3})}, pools.Config{})
	ok(t, err)
	read(t, w, "[a.components]\nSprite = { Scale = 0, Tint = { R = 9, A = 9 } }")
	equal(t, "sprite", spawned[components.Sprite](w, "a"), &components.Sprite{Scale: 1, ScaleX: 1, ScaleY: 1, Tint: color.NRGBA{R: 9, A: 9}, Filled: true})
}

func TestEverySortOfValueIsRead(t *testing.T) {
	w := read(t, newWorld(), `
[a.components]
Speed = 2.5
Lifetime = { Remaining = inf }
Sprite = { Tint = { R = 1, A = 2 }, Image = "" }
TileLayer = { Tint = "#0102037F", Cells = [1, 0x80000001], Tiles = [{ Image = "x", Seconds = "250ms" }] }
[a.components.Mixed]
Level = 1
Bonus = 2
Depth = 3
Name = "[{ # '''"
On = true
I8 = -128
I64 = -9223372036854775808
U8 = 255.0
U64 = 9223372036854775807
F32 = 3.4028235e38
F64 = 4.000
Wait = "1m30s"
When = "2020-01-02T03:04:05Z"
Glow = "#ff000080"
Team = "blue"
Policy = "Evict_Oldest"
Box.Max = { X = 1 }
Three = [1, 2]
Counts = { a = 1, A = 2 }
ByLevel = { 7 = { Pool = "b" } }
ByTeam = { red = 5 }
Next = { Points = 4 }
ID = 1
Id = 2
[[a.components.Mixed.Loot]]
Pool = "A"
[[a.components.Mixed.Loot]]
Pool = ""
Chance = 1
[b.components]
Speed = {}
Emitter.Pool = "a"`)
	a, b := w.PoolNamed("a"), w.PoolNamed("b")
	got := spawned[Mixed](w, "a")
	want := &Mixed{
		Base: Base{1}, Extra: &Extra{2}, inner: inner{3}, Name: "[{ # '''", On: true, I8: -128, I64: math.MinInt64, U8: 255, U64: math.MaxInt64,
		F32: math.MaxFloat32, F64: 4, Wait: 90 * time.Second, When: time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), Glow: color.RGBA{128, 0, 0, 128},
		Team: 2, Policy: pools.EvictOldest, Three: [3]int{1, 2}, Loot: []Drop{{a, 0}, {nil, 1}}, Counts: map[string]int{"a": 1, "A": 2},
		ByLevel: map[uint8]Drop{7: {b, 0}}, ByTeam: map[Team]int{1: 5}, Next: &Health{Points: 4}, ID: 1, Id: 2,
	}
	want.Box.Max.X = 1
	equal(t, "mixed", got, want)
	equal(t, "itself, forward and back", got.Loot[0].Pool == a && got.ByLevel[7].Pool == b && spawned[components.Emitter](w, "b").Pool == a, true)
	equal(t, "speeds", []Speed{*spawned[Speed](w, "a"), *spawned[Speed](w, "b")}, []Speed{2.5, 0})
	equal(t, "lifetime", float64(spawned[components.Lifetime](w, "a").Remaining), math.Inf(1))
	equal(t, "sprite", spawned[components.Sprite](w, "a"), &components.Sprite{Tint: color.NRGBA{R: 1, A: 2}, Scale: 1, ScaleX: 1, ScaleY: 1, Filled: true})
	equal(t, "tiles", spawned[components.TileLayer](w, "a"), &components.TileLayer{
		Filled: true, Tint: color.NRGBA{1, 2, 3, 127}, Cells: []components.Cell{1, 1 | components.CellFlipX}, Tiles: []components.Tile{{Image: components.ImageNamed("x"), Seconds: 0.25}},
	})
}

func TestAnAmbiguousWholeNumberIsRefusedWhereverItIsWritten(t *testing.T) {
	for _, line := range []string{"warm = #", `"max" = #`, "components.Mixed.I8 = #", `components.Mixed."U8" = #`, "components.Mixed.Three = [1, -#]", "components.Mixed.Counts = { 'a b' = # }"} {
		read(t, newWorld(), "[a]\n"+strings.ReplaceAll(line, "#", "4.0"))
		if err := prefabs.Read(newWorld(), strings.NewReader("[a]\n"+strings.ReplaceAll(line, "#", "4.000"))); !strings.Contains(fmt.Sprint(err), "4.000 is ambiguous") {
			t.Errorf("%s gave %v", line, err)
		}
	}
	equal(t, "a float", spawned[Mixed](read(t, newWorld(), "[a]\ncomponents.Mixed.F32 = 4.000"), "a").F32, 4)
}

func TestTheNameOfAnEnumerationsConstantIsRead(t *testing.T) {
	for i, edgeName := range []string{"Despawn", "Wrap", "Bounce"} {
		edge, overflow := components.Edge(i), pools.Overflow(i)
		w := read(t, newWorld(), fmt.Sprintf("[a]\nmax = 1\noverflow = %q\ncomponents.Bounded.Edge = %q", overflow, edgeName))
		equal(t, "overflow", w.PoolNamed("a").Config().Overflow, overflow)
		equal(t, "edge", spawned[components.Bounded](w, "a").Edge, edge)
	}
}

func TestExtendsMergesFieldByFieldAndLeavesTheParentAlone(t *testing.T) {
	w := read(t, newWorld(), `
[top]
max = 9
max_idle = 5
spare = ["Burn"]
components.Mixed = { Box.Min = { X = 1, Y = 2 }, Three = [1, 2, 3], Loot = [{ Chance = 1 }], Next.Points = 1, ByLevel = { 1.Chance = 1, 2.Chance = 2 } }
[middle]
EXTENDS = "TOP"
MAX = 0
spare = ["Speed", "burn"]
components.MIXED = { box.min.y = 3, three = [4], next.armour = 2, bylevel.1.pool = "top" }
[low]
extends = "middle"
components = { Burn.Ticks = 6, "prefabs_test.Mixed" = { Loot = [] } }`)
	top, low := spawned[Mixed](w, "top"), spawned[Mixed](w, "low")
	equal(t, "top", fmt.Sprint(top.Box.Min, top.Three, top.Loot, top.Next, top.ByLevel), "{1 2} [1 2 3] [{<nil> 1}] &{1 0} map[1:{<nil> 1} 2:{<nil> 2}]")
	equal(t, "low", fmt.Sprint(low.Box.Min, low.Three, low.Loot, low.Next), "{1 3} [4 0 0] [] &{1 2}")
	equal(t, "map", low.ByLevel, map[uint8]Drop{1: {w.PoolNamed("top"), 1}, 2: {nil, 2}})
	equal(t, "budget", w.PoolNamed("low").Config(), pools.Config{MaxIdle: 5})
	equal(t, "a spare with a value", spawned[Burn](w, "low"), &Burn{6})
	equal(t, "a spare without", spawned[Speed](w, "low"), nil)
	ecs.NewSpawner2[Speed, Burn](w.PoolNamed("low"))
}

// fussy accepts only the first text that it is given.
type fussy int

var fussyCalls int

func (f *fussy) UnmarshalText([]byte) error {
	if fussyCalls++; fussyCalls > 1 {
		return errNoTeam
	}
	*f = 7
	return nil
}

func TestATypeIsAskedAboutATextOnlyBeforeTheWorldChanges(t *testing.T) {
	w := newWorld()
	ecs.Register[fussy](w)
	fussyCalls = 0
	read(t, w, "[a.components]\nfussy = 'x'\nEmitter.Pool = 'a'")
	equal(t, "value", *spawned[fussy](w, "a"), 7)
}

func TestLayoutsAndBlendModesGoByTheirNames(t *testing.T) {
	for mode := range components.BlendExclusion + 1 {
		layout := components.Layout(mode) % (components.StaggerEvenColumns + 1)
		w := read(t, newWorld(), fmt.Sprintf("[a.components]\nBlend.Mode = %q\nTileLayer.Layout = %q", strings.TrimPrefix(mode.String(), "Blend"), layout))
		equal(t, "mode", spawned[components.Blend](w, "a").Mode, mode)
		equal(t, "layout", spawned[components.TileLayer](w, "a").Layout, layout)
	}
}
