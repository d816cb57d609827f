package tiled

import (
	"cmp"
	"strings"
)

// This file gives JSON the shape of TMX, so that the rest of the package knows one
// format. A member becomes an attribute, and if it is an object, a child too.
// Only the members that the two formats spell differently are named here.

// layerNames gives the element for each type of layer.
var layerNames = map[string]string{"tilelayer": "layer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}

// convert makes the document root the child of top. Files from before Tiled 1.0 do not say their type.
func (r *reader) convert(top *element, root node) {
	has := func(key string) bool { return root.get(key).kind != jsonNull }
	switch kind := strings.ToLower(strings.TrimSpace(root.get("type").text)); {
	case kind == "map" || kind == "tileset" || kind == "template":
		r.addElement(top, kind, root)
	case has("tilewidth") && has("layers"):
		r.addElement(top, "map", root)
	case has("tilewidth"):
		r.addElement(top, "tileset", root)
	case has("object"):
		r.addElement(top, "template", root)
	default:
		r.failf(top, "this JSON is no map, tileset or template of Tiled's; name another file")
	}
}

// expect reports whether n, which is in the file of e, is of a kind.
func (r *reader) expect(e *element, n node, kind nodeKind, what string) bool {
	if n.kind != kind && n.kind != jsonNull {
		r.failf(&element{file: e.file, line: int(n.line)}, "%s is %.40q; make it %s, or save the file again from Tiled",
			what, n.text, map[nodeKind]string{jsonString: "a string", jsonNumbers: "an array of numbers", jsonArray: "an array of objects", jsonObject: "an object"}[kind])
	}
	return n.kind == kind
}

// items returns the objects in an array.
func (r *reader) items(e *element, array node) []node {
	if !r.expect(e, array, jsonArray, array.key) {
		return nil
	}
	for _, item := range array.members {
		if item.kind != jsonObject {
			r.expect(e, item, jsonObject, "an item of "+array.key)
			return nil
		}
	}
	return array.members
}

func (r *reader) addElement(parent *element, name string, n node) *element {
	e := parent.add(name, int(n.line))
	if !r.expect(e, n, jsonObject, name) || r.err != nil {
		return e
	}
	e.attributes = make([]attribute, 0, len(n.members))
	for _, m := range n.members {
		switch key, line := strings.ToLower(m.key), int(m.line); key {
		case "type": // elsewhere it is the kind of element, and no class
			if name == "object" || name == "tile" {
				e.set(key, m.text, line)
			}
		case "layers":
			r.addLayers(e, m)
		case "tilesets", "objects":
			r.addEach(e, strings.TrimSuffix(key, "s"), m)
		case "animation":
			r.addEach(e.add(key, line), "frame", m)
		case "ellipse", "capsule", "point":
			if e.set(key, m.text, line); r.flag(e, key, false) {
				e.add(key, line)
			}
		case "polygon", "polyline":
			r.addPoints(e.add(key, line), m)
		case "text":
			if name == "object" {
				r.addElement(e, key, m).content = m.get("text").text
			}
		case "tileoffset", "objectgroup", "object", "tileset":
			r.addElement(e, key, m)
		case "properties", "propertytypes", "tiles", "tileproperties", "tilepropertytypes", "image", "data", "chunks":
			// Each is read below, with the members that it depends on.
		default:
			if e.set(key, m.text, line); m.kind == jsonObject {
				r.addElement(e, key, m)
			}
		}
	}
	r.addProperties(e, n.get("properties"), n.get("propertytypes"))
	r.addImage(e, n)
	switch name {
	case "tileset":
		r.addTiles(e, n)
	case "layer":
		r.addData(e, n)
	}
	return e
}

func (r *reader) addEach(parent *element, name string, array node) {
	for _, item := range r.items(parent, array) {
		r.addElement(parent, name, item)
	}
}

func (r *reader) addLayers(parent *element, array node) {
	for _, layer := range r.items(parent, array) {
		kind := layer.get("type")
		name, known := layerNames[strings.ToLower(strings.TrimSpace(kind.text))]
		if !known {
			r.failf(&element{file: parent.file, line: int(kind.line)}, "the layer's type is %.40q; make it tilelayer, objectgroup, imagelayer or group", kind.text)
		}
		r.addElement(parent, name, layer)
	}
}

func (r *reader) addPoints(e *element, array node) {
	var points []string
	for _, p := range r.items(e, array) {
		points = append(points, strings.TrimSpace(p.get("x").text)+","+strings.TrimSpace(p.get("y").text))
	}
	e.set("points", strings.Join(points, " "), e.line)
}

func (r *reader) addImage(parent *element, n node) {
	source := n.get("image")
	if !r.expect(parent, source, jsonString, "image") || source.text == "" {
		return
	}
	e := parent.add("image", int(source.line))
	e.set("source", source.text, e.line)
	for _, names := range [][2]string{{"transparentcolor", "trans"}, {"imagewidth", "width"}, {"imageheight", "height"}} {
		if m := n.get(names[0]); m.kind != jsonNull {
			e.set(names[1], m.text, int(m.line))
		}
	}
}

// addData gives a tile layer its cells. A string of them is encoded, and an array is as good as CSV.
func (r *reader) addData(layer *element, n node) {
	data, encoding := layer.add("data", int(n.get("data").line)), "csv"
	fill := func(e *element, cells node) {
		switch {
		case cells.kind == jsonString:
			e.content, encoding = cells.text, cmp.Or(layer.word("encoding"), "base64")
		case cells.kind == jsonArray: // empty, or with its numbers in quotes
			var all strings.Builder
			for _, cell := range cells.members {
				all.WriteString(cell.text + ",")
			}
			e.content = all.String()
		case r.expect(e, cells, jsonNumbers, "data"):
			e.content = strings.Trim(cells.text, "[]")
		}
	}
	fill(data, n.get("data"))
	for _, chunk := range r.items(layer, n.get("chunks")) {
		fill(r.addElement(data, "chunk", chunk), chunk.get("data"))
	}
	data.set("encoding", encoding, data.line)
	data.set("compression", layer.text("compression"), data.line)
}

// addTiles reads an array of tiles, or what files before Tiled 1.2 have: objects
// of tiles, of their properties and of the types of those, each by the tile's ID.
func (r *reader) addTiles(set *element, n node) {
	if tiles := n.get("tiles"); tiles.kind != jsonObject {
		r.addEach(set, "tile", tiles)
	} else {
		for _, t := range tiles.members {
			r.addElement(set, "tile", t).set("id", t.key, int(t.line))
		}
	}
	properties := n.get("tileproperties")
	if len(properties.members) == 0 || !r.expect(set, properties, jsonObject, properties.key) {
		return
	}
	described, types := map[string]*element{}, n.get("tilepropertytypes").byKey()
	for e := range set.all("tile") {
		described[e.text("id")] = e
	}
	for _, p := range properties.members {
		e := described[p.key]
		if e == nil {
			e = set.add("tile", int(p.line))
			e.set("id", p.key, e.line)
		}
		r.addProperties(e, p, types[p.key])
	}
}

func (n node) byKey() map[string]node {
	members := make(map[string]node, len(n.members))
	for _, m := range n.members {
		members[m.key] = m
	}
	return members
}

// addProperties reads an array of properties, or an object of their values, as in
// a class and in files before Tiled 1.2. Those keep the types in a second object.
func (r *reader) addProperties(parent *element, n, types node) {
	if n.kind == jsonNull {
		return
	}
	list := parent.add("properties", int(n.line))
	if n.kind == jsonObject {
		kinds := types.byKey()
		for _, m := range n.members {
			r.addValue(list, "property", m, kinds[m.key].text).set("name", m.key, int(m.line))
		}
		return
	}
	for _, p := range r.items(parent, n) {
		r.addValue(list, "property", p.get("value"), p.get("type").text).set("name", p.get("name").text, int(p.line))
	}
}

// addValue adds a property, or an item of a list.
func (r *reader) addValue(parent *element, name string, value node, kind string) *element {
	e := parent.add(name, int(value.line))
	switch value.kind {
	case jsonObject:
		kind = "class"
		r.addProperties(e, value, node{})
	case jsonArray:
		kind = "list"
		for _, item := range value.members {
			if inner := item.get("value"); inner.kind != jsonNull {
				r.addValue(e, "item", inner, item.get("type").text)
			} else { // bare, as a script may write it
				r.addValue(e, "item", item, "")
			}
		}
	default:
		e.content = value.text
	}
	e.set("type", kind, e.line)
	return e
}
