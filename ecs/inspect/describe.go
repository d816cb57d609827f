package inspect

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// These bound the work and the size of one answer.
const (
	maxNodes    = 2000
	maxDepth    = 10
	maxElements = 64   // of one list or map
	maxMap      = 1000 // a larger one takes too long to put in order
)

// node is a value, or a part of one. Every number in it is text, so none is lost in JSON.
type node struct {
	ID       string   `json:"id,omitempty"` // only of a whole component, resource or link
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Kind     string   `json:"kind"`
	Text     string   `json:"text"`
	Note     string   `json:"note,omitempty"`
	Editable bool     `json:"editable,omitempty"`
	Choices  []string `json:"choices,omitempty"`
	Fields   []*node  `json:"fields,omitempty"`
	More     int      `json:"more,omitempty"` // the fields that are left out
}

// part is a node whose fields have yet to be listed.
type part struct {
	*node
	value    reflect.Value
	within   *part
	depth    int
	editable bool
}

// describer turns values into nodes. It goes level by level, so that when it runs out
// of nodes, what is left out is the deepest.
type describer struct {
	in    *Inspector
	queue []*part
	spent int
}

// root starts on a whole value. Its fields come with expand.
func (d *describer) root(v reflect.Value, editable bool) *node {
	name := nameOf(v.Type())
	n := d.describe(name.Name, v, nil, editable)
	n.ID = name.ID
	return n
}

func (d *describer) describe(name string, v reflect.Value, within *part, editable bool) *node {
	d.spent++
	n := &node{Name: name, Type: v.Type().String(), Kind: "other"}
	for hops := 0; ; hops++ {
		if l, is := d.in.leafOf(v); is {
			l.describe(n, editable)
			return n
		}
		if n.Text = closed(v); n.Text != "" {
			return n
		}
		if v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
			break
		}
		if hops == maxDepth {
			n.Text = "cycle" // or as good as one
			return n
		}
		if v.Kind() == reflect.Interface {
			n.Type = v.Elem().Type().String()
		}
		v = addressable(v.Elem())
	}
	p := &part{node: n, value: v, within: within, editable: editable}
	for outer := within; outer != nil; outer = outer.within {
		if p.depth++; same(outer.value, v) {
			n.Text = "cycle"
			return n
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		n.Kind, n.More = "struct", len(layout.Of(v.Type()).Fields)
	case reflect.Map:
		n.Kind, n.More, n.Text = "map", v.Len(), count(v.Len(), "entry", "entries")
	default:
		n.Kind, n.More, n.Text = "list", v.Len(), count(v.Len(), "element", "elements")
	}
	if p.depth < maxDepth {
		d.queue = append(d.queue, p)
	}
	return n
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// same reports whether two structs, lists or maps are one and the same.
func same(a, b reflect.Value) bool {
	if a.Type() != b.Type() {
		return false
	}
	if a.Kind() == reflect.Map || a.Kind() == reflect.Slice {
		return a.Pointer() == b.Pointer() && a.Len() == b.Len()
	}
	return a.UnsafeAddr() == b.UnsafeAddr()
}

func (d *describer) expand() {
	for i := 0; i < len(d.queue) && d.spent < maxNodes; i++ {
		p := d.queue[i]
		add := func(name string, v reflect.Value, editable bool) {
			p.Fields, p.More = append(p.Fields, d.describe(name, v, p, p.editable && editable)), p.More-1
		}
		switch v := p.value; v.Kind() {
		case reflect.Struct:
			for _, f := range layout.Of(v.Type()).Fields {
				add(f.Name, addressable(v.Field(f.Index[0])), readOnly(f) == "")
			}
		case reflect.Map:
			entries := d.in.entriesOf(v)
			d.spent += len(entries)
			for _, e := range entries[:min(len(entries), maxElements)] {
				add(e.name, addressable(v.MapIndex(e.key)), e.unique)
			}
		default:
			for i := range min(v.Len(), maxElements) {
				add(strconv.Itoa(i), v.Index(i), true)
			}
		}
	}
}
