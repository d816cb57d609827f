package prefabs

import (
	"reflect"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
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
	*tomlfile.Node
	given      map[int]*tomlfile.Node // by key
	budget     budget
	spares     []reflect.Type
	components []component
	parent     *table
}

type component struct {
	*tomlfile.Node
	typ reflect.Type
}

func readTables(top *tomlfile.Node, types typeNames) ([]*table, error) {
	if len(top.Parts) > maxTables {
		return nil, limitf("the file has %d tables, and may have %d", len(top.Parts), maxTables)
	}
	var tables []*table
	known, seen := newNames("table"), once[string]{}
	for _, n := range top.Parts {
		if n.Kind != tomlfile.Table {
			return nil, n.MustBe("a pool's table, such as [bullet], with the keys below it")
		}
		if err := seen.note(strings.ToLower(n.Key), n.Key); err != nil {
			return nil, n.Blame(err)
		}
		t := &table{Node: n, given: map[int]*tomlfile.Node{}, budget: budget{}}
		if err := t.readKeys(types); err != nil {
			return nil, err
		}
		tables = append(tables, t)
		known.add(n.Key)
	}
	for _, t := range tables {
		if n, extends := t.given[extendsKey]; extends {
			if n.Kind != tomlfile.String {
				return nil, n.MustBe("the name of one table, in quotes")
			}
			i, err := known.find(n.Text)
			if err != nil {
				return nil, n.Blame(err)
			}
			t.parent = tables[i]
		}
	}
	return tables, nil
}

func (t *table) readKeys(types typeNames) error {
	seen := once[int]{}
	for _, n := range t.Sorted() {
		key, err := tableKeys.find(n.Key)
		if err != nil {
			if typ, _ := types.find(n.Key); typ != nil {
				return n.Errorf("a component belongs under [%s.components]", t.Key)
			}
			return n.Blame(err)
		}
		if err := seen.note(key, n.Key); err != nil {
			return n.Blame(err)
		}
		switch t.given[key] = n; key {
		case warmKey, maxKey, maxIdleKey:
			t.budget[key], err = n.Size()
		case overflowKey:
			var overflow pools.Overflow
			err = set(n, codec.Overflow, reflect.ValueOf(&overflow).Elem())
			t.budget[key] = int(overflow)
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

func (t *table) readSpares(list *tomlfile.Node, types typeNames) error {
	if list.Kind != tomlfile.Array {
		return list.MustBe(`an array of names, such as ["Burn"]`)
	}
	seen := once[reflect.Type]{}
	for _, n := range list.Parts {
		if n.Kind != tomlfile.String {
			return n.MustBe("a component's name, in quotes")
		}
		typ, err := types.find(n.Text)
		if err == nil {
			err = seen.note(typ, n.Text)
		}
		if err != nil {
			return n.Blame(err)
		}
		t.spares = append(t.spares, typ)
	}
	return nil
}

func (t *table) readComponents(all *tomlfile.Node, types typeNames) error {
	if all.Kind != tomlfile.Table {
		return all.MustBe("a table with a key for each component")
	}
	seen := once[reflect.Type]{}
	for _, n := range all.Sorted() {
		typ, err := types.find(n.Key)
		if err == nil {
			err = seen.note(typ, n.Key)
		} else if tableKeys.has(n.Key) {
			return n.Errorf("this key belongs under [%s], above its components", t.Key)
		}
		if err != nil {
			return n.Blame(err)
		}
		t.components = append(t.components, component{n, typ})
	}
	return nil
}

// chain returns the tables that t extends, from the furthest, and then t.
func (t *table) chain() (chain []*table, err error) {
	var names []string
	for next := t; next != nil; next = next.parent {
		names = append(names, next.Key)
		if first := slices.Index(chain, next); first >= 0 {
			return nil, next.given[extendsKey].Errorf("there is a cycle: %s", strings.Join(names[first:], " extends "))
		}
		if chain = append(chain, next); len(chain) > maxChain {
			return nil, t.given[extendsKey].Blame(limitf("a chain of extends has more than %d tables, or is a cycle", maxChain))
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
