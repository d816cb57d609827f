package prefabs

import (
	"reflect"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/pools"
)

// The keys of a table. Those of the budget come first.
const (
	warmKey = iota
	maxKey
	maxIdleKey
	overflowKey
	extendsKey
	spareKey
	componentsKey
)

var tableKeys = newNames("key", "warm", "max", "max_idle", "overflow", "extends", "spare", "components")

// table is what a file says of one pool, without what that inherits.
type table struct {
	node
	given      map[int]node // by key
	budget     budget
	spares     []reflect.Type
	components []component
	parent     *table
}

type component struct {
	node
	typ reflect.Type
}

func readTables(f *file, types typeNames) ([]*table, error) {
	var tables []*table
	known, seen := newNames("table"), once[string]{}
	for _, n := range f.tables {
		if !n.isTable() {
			return nil, n.mustBe("a pool's table, such as [bullet], with the keys below it")
		}
		if err := seen.note(strings.ToLower(n.key), n.key); err != nil {
			return nil, n.blame(err)
		}
		t := &table{node: n, given: map[int]node{}, budget: budget{}}
		if err := t.readKeys(types); err != nil {
			return nil, err
		}
		tables = append(tables, t)
		known.add(n.key)
	}
	for _, t := range tables {
		if n, extends := t.given[extendsKey]; extends {
			name, isText := n.value.(string)
			if !isText {
				return nil, n.mustBe("the name of one table, in quotes")
			}
			i, err := known.find(name)
			if err != nil {
				return nil, n.blame(err)
			}
			t.parent = tables[i]
		}
	}
	return tables, nil
}

func (t *table) readKeys(types typeNames) error {
	seen := once[int]{}
	for n := range t.entries() {
		key, err := tableKeys.find(n.key)
		if err != nil {
			if typ, _ := types.find(n.key); typ != nil {
				return n.errorf("a component belongs under [%s.components]", t.key)
			}
			return n.blame(err)
		}
		if err := seen.note(key, n.key); err != nil {
			return n.blame(err)
		}
		switch t.given[key] = n; key {
		case warmKey, maxKey, maxIdleKey:
			t.budget[key], err = n.size()
		case overflowKey:
			t.budget[key], err = n.word(words[reflect.TypeFor[pools.Overflow]()])
		case spareKey:
			err = t.readSpares(n, types)
		case componentsKey:
			err = t.readComponents(n, types)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *table) readSpares(list node, types typeNames) error {
	elements, isArray := list.elements()
	if !isArray {
		return list.mustBe(`an array of names, such as ["Burn"]`)
	}
	seen := once[reflect.Type]{}
	for _, n := range elements {
		name, isText := n.value.(string)
		if !isText {
			return n.mustBe("a component's name, in quotes")
		}
		typ, err := types.find(name)
		if err == nil {
			err = seen.note(typ, name)
		}
		if err != nil {
			return n.blame(err)
		}
		t.spares = append(t.spares, typ)
	}
	return nil
}

func (t *table) readComponents(all node, types typeNames) error {
	if !all.isTable() {
		return all.mustBe("a table with a key for each component")
	}
	seen := once[reflect.Type]{}
	for n := range all.entries() {
		typ, err := types.find(n.key)
		if err == nil {
			err = seen.note(typ, n.key)
		} else if tableKeys.has(n.key) {
			return n.errorf("this key belongs under [%s], above its components", t.key)
		}
		if err != nil {
			return n.blame(err)
		}
		t.components = append(t.components, component{n, typ})
	}
	return nil
}

// chain returns the tables that t extends, from the furthest, and then t.
func (t *table) chain() (chain []*table, err error) {
	var names []string
	for next := t; next != nil; next = next.parent {
		names = append(names, next.key)
		if first := slices.Index(chain, next); first >= 0 {
			return nil, next.given[extendsKey].errorf("there is a cycle: %s", strings.Join(names[first:], " extends "))
		}
		if chain = append(chain, next); len(chain) > maxChain {
			return nil, t.given[extendsKey].blame(limitf("a chain of extends has more than %d tables, or is a cycle", maxChain))
		}
	}
	slices.Reverse(chain)
	return chain, nil
}

// lists reports whether t, or a table that it extends, has a key.
func (t *table) lists(key int) bool {
	_, given := t.given[key]
	return given || t.parent != nil && t.parent.lists(key)
}
