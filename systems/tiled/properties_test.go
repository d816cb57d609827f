package tiled_test

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAListGivesItsItems(t *testing.T) {
	for _, text := range []string{
		small(`<properties><property name="Loot" type="list">
 <item value="gold"/> <item type="int" value="3"/> <item type="file" value="ding.wav"/>
 <item type="class"><properties><property name="tags" type="list"><item type="bool" value="true"/></property></properties></item>
</property><property name="none" type="list">
</property></properties>`),
		`{"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [], "properties": [{"name": "Loot", "type": "list", "value": [
 {"type": "string", "value": "gold"}, {"type": "int", "value": 3}, {"type": "file", "value": "ding.wav"},
 {"type": "class", "value": {"tags": [{"type": "bool", "value": true}]}}]}, {"name": "none", "type": "list", "value": []}]}`,
	} {
		p := must(tiled.Load(ecs.NewWorld(), project(text), "maps/a.tmx")).Properties
		same(t, "properties", p, tiled.Properties{
			"loot": "gold\n3\nmaps/ding.wav\n", "loot.0": "gold", "loot.1": "3", "loot.2": "maps/ding.wav",
			"loot.3": "", "loot.3.tags": "true", "loot.3.tags.0": "true", "none": "",
		})
		same(t, "lists", [][]string{p.List("LOOT"), p.List("loot.3.tags"), p.List("none")}, [][]string{{"gold", "3", "maps/ding.wav", ""}, {"true"}, nil})
	}
}

func TestAListOverridesAnInheritedOneWhole(t *testing.T) {
	list := func(items int) string {
		return `<properties><property name="l" type="list">` + strings.Repeat(`<item value="x"/>`, items) + `</property></properties>`
	}
	level := must(tiled.Load(ecs.NewWorld(), project(small(`<group>`, list(3), `<objectgroup>`, list(1), `</objectgroup><objectgroup/></group>`)), "maps/a.tmx"))
	same(t, "own", level.Layers[0].Properties, tiled.Properties{"l": "x", "l.0": "x"})
	same(t, "inherited", len(level.Layers[1].Properties.List("l")), 3)
}

func TestTheObjectsOfATemplateShareItsText(t *testing.T) {
	long := strings.Repeat("Lorem ", 25_000)
	for _, object := range []string{
		`<text>LONG</text>`, `<properties><property name="a">LONG</property></properties>`, property("LONG", ""),
		`<properties><property name="a" type="file" value="LONG"/></properties>`,
		`<properties><property name="a" type="list"><item value="LONG"/><item/></property></properties>`,
	} {
		files := project(small(`<objectgroup>`, strings.Repeat(`<object template="../templates/bush.tx"/>`, 2000), `</objectgroup>`))
		files["templates/bush.tx"].Data = []byte(`<template><object>` + strings.Replace(object, "LONG", long, 1) + `</object></template>`)
		var level *tiled.Level
		if spent := allocated(func() { level = must(tiled.Load(ecs.NewWorld(), files, "maps/a.tmx")) }); spent > 16<<20 {
			t.Errorf("%s: %d bytes were allocated", object, spent)
		}
		last := level.Objects[1999]
		same(t, object, last.Text == long || strings.Contains(last.Properties.Text("a"), long) || reflect.DeepEqual(last.Properties, tiled.Properties{strings.ToLower(strings.TrimSpace(long)): ""}), true)
	}
}

func TestALongNameCannotBeMultipliedByItsMembers(t *testing.T) {
	if testing.Short() {
		t.Skip("it allocates up to the limit")
	}
	_, err := tiled.Load(ecs.NewWorld(), project(small(`<properties><property type="class" name="`+strings.Repeat("a", 1<<20)+`"><properties>`,
		strings.Repeat(`<property name="b"/>`, 1<<14), `</properties></property></properties>`)), "maps/a.tmx")
	same(t, "refused", errors.Is(err, ecs.ErrLimit), true)
}
