package inspect_test

import (
	"encoding/json"
	"fmt"
	"image/color"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
)

func editOf(path []string, value string) string {
	body, _ := json.Marshal(map[string]any{"type": "Zoo", "path": path, "value": value}) // strings always encode
	return string(body)
}

func TestWhatIsShownCanBeTypedIntoAnotherValue(t *testing.T) {
	playZoo(t, func(t *testing.T, g *game, z *Zoo) {
		before := g.zoo()
		*z = Zoo{Ghost: z.Ghost, NoPool: g.pool, Nobody: g.ships[0], Any: inner{}, Huge: z.Huge, Odd: z.Odd, Stock: map[string]inner{"a.b": {}, "gold": {}}, ByNumber: map[int]int{9: 0, 10: 0}}
		typed := 0
		before.each(nil, func(path []string, n node) {
			if n.Editable {
				equal(t, strings.Join(path, "."), call[node](g, "POST /api/edit", "%s", editOf(path, n.Text)).Text, n.Text)
				typed++
			}
		})
		equal(t, "more than 100 were typed", typed > 100, true)
		prints(t, "values", []any{z.Raw == "a\xff\n", z.Most, z.Stock, z.Any, z.Pool == g.pool, z.NoPool == nil, z.Nobody.IsZero(), z.Sprite.Tint, z.Level},
			"[true 18446744073709551615 map[a.b:{1} gold:{2}] {4} true true true {255 128 0 64} 0]")
	})
}

func TestAnEditTakesWhatPeopleType(t *testing.T) {
	playZoo(t, func(t *testing.T, g *game, _ *Zoo) {
		for _, c := range [][3]string{
			{`"small"`, `" 010 "`, "10"}, {`"Small"`, `"-0x10"`, "-16"}, {`"Most"`, `18446744073709551614`, "18446744073709551614"},
			{`"Tenth"`, `1e3`, "1000"}, {`"Tenth"`, `"inf"`, "+Inf"}, {`"On"`, `true`, "true"}, {`"On"`, `"FALSE"`, "false"}, {`"Grid", 1, "0"`, `7`, "7"},
			{`"Sprite", "Tint"`, `"#FF8000"`, "#ff8000ff"}, {`"Sprite", "Image"`, `"rat"`, "rat"}, {`"Edge"`, `"Bounce"`, "bounce"}, {`"Wait"`, `"90s"`, "1m30s"},
			{`"Huge", 1000000`, `255`, "255"}, {`"Long"`, `"short"`, "short"},
		} {
			equal(t, c[0], call[node](g, "POST /api/edit", `{"type": "zoo", "path": [%s], "value": %s}`, c[0], c[1]).Text, c[2])
		}
		call[node](g, "POST /api/edit", `{"entity": "2v1", "type": "Health", "path": ["Points"], "value": 99}`)
		equal(t, "health", *ecs.NewAccessor[Health](g.world).Get(g.ships[1]), Health{99, 7})
	})
}

func TestTextMeansTheSameAsInAPrefabFile(t *testing.T) {
	type kind struct {
		Glow  color.RGBA
		Tint  color.NRGBA
		Count int8
		Mask  uint16
		Edge  components.Edge
		Wait  time.Duration
	}
	play(t, func(t *testing.T, g *game) {
		typed, file := ecs.Resource[kind](g.world), "[a.components.kind]\n"
		for field, text := range map[string]string{"Glow": `"#ff000080"`, "Tint": `"#ff000080"`, "Count": "4.0", "Mask": "1e2", "Edge": `"WRAP"`, "Wait": `"1.5s"`} {
			call[node](g, "POST /api/edit", `{"type": "kind", "path": [%q], "value": %s}`, field, text)
			file += fmt.Sprintf("%s = %s\n", field, text)
		}
		ok(t, prefabs.Read(g.world, strings.NewReader(file)))
		want := kind{color.RGBA{R: 128, A: 128}, color.NRGBA{R: 255, A: 128}, 4, 100, components.Wrap, 1500 * time.Millisecond}
		equal(t, "typed", *typed, want)
		equal(t, "read", *g.world.PoolNamed("a").Prefab()[0].Pointer().(*kind), want)
	})
}

func TestAnEditOfOneEntityReachesNoOther(t *testing.T) {
	type kit struct {
		Own   *inner `ecs:"owned"`
		List  []int
		Atlas *inner `ecs:"shared"`
		Table []int  `ecs:"shared"`
	}
	play(t, func(t *testing.T, g *game) {
		p, err := ecs.NewPool(g.world, "kit", ecs.Prefab{ecs.Value(kit{&inner{1}, []int{1}, &inner{1}, []int{1}})}, pools.Config{})
		ok(t, err)
		edited, _ := p.Spawn()
		other, _ := p.Spawn()
		const edit = `{"entity": "%v", "type": "kit", "path": [%s], "value": 2}`
		call[node](g, "POST /api/edit", edit, edited, `"Own", "Level"`)
		call[node](g, "POST /api/edit", edit, edited, `"List", 0`)
		g.refuses(400, "shared", "POST /api/edit", fmt.Sprintf(edit, edited, `"Atlas", "Level"`))
		g.refuses(400, "shared", "POST /api/edit", fmt.Sprintf(edit, edited, `"Table", 0`))
		shown := call[struct{ Components []node }](g, "GET /api/entity?id="+edited.String()).Components[0]
		prints(t, "editable", []bool{shown.at("Own.Level").Editable, shown.at("Atlas.Level").Editable, shown.at("Table.0").Editable}, "[true false false]")
		later, _ := p.Spawn()
		for e, want := range map[ecs.Entity]string{edited: "[2 2 1 1]", other: "[1 1 1 1]", later: "[1 1 1 1]"} {
			k := ecs.NewAccessor[kit](g.world).Get(e)
			prints(t, e.String(), []int{k.Own.Level, k.List[0], k.Atlas.Level, k.Table[0]}, want)
		}
	})
}

func TestABadEditGetsAMessageAndChangesNothing(t *testing.T) {
	playZoo(t, func(t *testing.T, g *game, _ *Zoo) {
		before := g.zooText()
		for _, c := range [][3]string{
			{"Small", "128", `Zoo.Small: "128" is not a whole number from -128 to 127`}, {"Small", "1.5", "whole number"}, {"Small", "", "whole number"},
			{"Most", "-1", "from 0 to 18446744073709551615"}, {"Tenth", "1e39", "fits a float32"}, {"Tenth", "1,5", "not a number"}, {"On", "maybe", "true or false"},
			{"Plain", `"open`, "quotes"}, {"Wait", "5", "duration"}, {"When", "today", "parsing time"}, {"Edge", "slide", "despawn, wrap, bounce"},
			{"Sprite.Tint", "#ff80", "colour"}, {"Sprite.Image", "cat", "no image"}, {"Pool", "boat", "no entity pool"}, {"Friend", "4v1", "not alive"}, {"Friend", "x", "not an entity"},
			{"hidden.Level", "1", "unexported"}, {"rival", "1v1", "unexported"}, {"Friend.handle", "1", "no part"}, {"Pool.name", "x", "no part"}, {"Nothing", "1", "no field"}, {"_", "1", "no field"},
			{"Func", "nil", "cannot be edited"}, {"World.tick", "1", "part of the world"}, {"Registry.Names", "1", "other goroutines"}, {"Self", "1", "cycle"},
			{"Sprite", "1", "one part at a time"}, {"Grid.2.0", "1", "no index"}, {"Grid.-1", "1", "no index"}, {"Stock.iron.Level", "1", "no single key"}, {"Odd.1", "1", "no single key"},
			{"Stock.gold.Level", "x", "whole number"}, {"Any.Level", "x", "whole number"}, {strings.Repeat("Loop.", 11), "1", "at most 10"},
		} {
			refused(t, g.send(local("POST /api/edit", editOf(strings.Split(c[0], "."), c[1]))), http.StatusBadRequest, c[2])
		}
		equal(t, "the zoo is as it was", g.zooText() == before, true)
	})
	play(t, func(_ *testing.T, g *game) {
		g.refuses(400, "needs a value", "POST /api/edit", `{"type": "Rules", "path": ["Title"], "value": null}`)
		g.refuses(400, "must be a string", "POST /api/edit", `{"type": "Rules", "path": ["Title"], "value": {}}`)
		g.refuses(404, "not a resource", "POST /api/edit", `{"type": "Health", "path": ["Points"], "value": 1}`)
		g.refuses(404, "not a component of 1v1", "POST /api/edit", `{"entity": "1v1", "type": "Burn", "path": ["Left"], "value": "1s"}`)
		g.refuses(404, "not alive", "POST /api/edit", `{"entity": "1v2", "type": "Health", "path": ["Points"], "value": 1}`)
	})
}

func FuzzEdit(f *testing.F) {
	for _, seed := range [][2]string{{"Small", "0x7f"}, {"Raw", `"\x00"`}, {"Sprite.Tint", "#010203"}, {"Stock.gold.Level", "9"}, {"When", "2020-01-01T00:00:00+01:00"}, {"Nest.0.0", ""}, {"Tenth", "-0"}, {"Friend", "2v1"}, {"Unnamed", "7"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, path, value string) {
		playZoo(t, func(t *testing.T, g *game, _ *Zoo) {
			before, steps := g.zooText(), strings.Split(path, ".")
			w := g.send(local("POST /api/edit", editOf(steps, value)))
			if w.Code != http.StatusOK {
				equal(t, "the request is to blame", w.Code/100, 4)
				equal(t, "the zoo is as it was", g.zooText() == before, true)
				return
			}
			var answer node
			ok(t, json.Unmarshal(w.Body.Bytes(), &answer))
			if !strings.HasSuffix(answer.Text, "…") {
				fresh := newGame(t)
				ecs.Resource[Zoo](fresh.world).fill(fresh)
				call[node](fresh, "POST /api/edit", "%s", editOf(steps, answer.Text))
				equal(t, "typing the answer gives the same", fresh.zooText() == g.zooText(), true)
			}
		})
	})
}

func TestAnEditKeepsToItsFieldsRange(t *testing.T) {
	type Limited struct {
		Kind   int              `ecs:"min=0,max=3"`
		Share  float32          `ecs:"min=0, max=0.1"`
		Wait   time.Duration    `ecs:"min=1s"`
		Offers [2]uint8         `ecs:"max=8"`
		Prices map[string]int64 `ecs:"min=1"`
		Slip   int              `ecs:"max=ten"`
		Name   string           `ecs:"max=3"`
	}
	play(t, func(t *testing.T, g *game) {
		l := ecs.Resource[Limited](g.world)
		l.Prices = map[string]int64{"axe": 5}
		const edit = `{"type": "Limited", "path": [%s], "value": %q}`
		for _, c := range [][3]string{
			{`"Kind"`, "-1", "Limited.Kind: must be from 0 to 3, not -1"}, {`"Kind"`, "4", "from 0 to 3"}, {`"Share"`, "NaN", "from 0 to 0.1"},
			{`"Wait"`, "999ms", "at least 1s"}, {`"Offers", 1`, "9", "at most 8"}, {`"Prices", "axe"`, "0", "at least 1"},
			{`"Slip"`, "1", `"ten" in its tag`}, {`"Name"`, "x", "not a number"},
		} {
			g.refuses(400, c[2], "POST /api/edit", edit, c[0], c[1])
		}
		for path, value := range map[string]string{`"Kind"`: "3", `"Share"`: "0.1", `"Wait"`: "1s", `"Offers", 1`: "8", `"Prices", "axe"`: "1"} {
			call[any](g, "POST /api/edit", edit, path, value)
		}
		prints(t, "the ends", *l, "{3 0.1 1s [0 8] map[axe:1] 0 }")
	})
}

func TestAClipIsShownAndChosenByItsName(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		a := ecs.Resource[components.Animation](g.world)
		a.Clip = components.ClipNamed("run")
		g.NameClips("run", "jump")
		g.NameImages("bat")
		clip := call[node](g, "GET /api/resource?type=Animation").at("Clip")
		prints(t, "the field", []any{clip.Kind, clip.Text, clip.Choices}, "[clip run [jump run]]")
		g.refuses(400, `no clip named "bat"`, "POST /api/edit", `{"type": "Animation", "path": ["Clip"], "value": "bat"}`)
		call[any](g, "POST /api/edit", `{"type": "Animation", "path": ["Clip"], "value": "jump"}`)
		equal(t, "the clip", a.Clip, components.ClipNamed("jump"))
	})
}
