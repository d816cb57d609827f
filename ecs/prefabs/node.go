package prefabs

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// node is a value in a file.
type node struct {
	file   *file
	parent *node // nil for a pool's table
	key    string
	place  int // from 1, in an array; otherwise 0
	value  any
}

// entries lists what a table holds, in the order of its keys.
func (n node) entries() iter.Seq[node] {
	table, _ := n.value.(map[string]any)
	return func(yield func(node) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(n.child(key)) {
				return
			}
		}
	}
}

func (n node) child(key string) node {
	table, _ := n.value.(map[string]any)
	return node{file: n.file, parent: &n, key: key, value: table[key]}
}

func (n node) isTable() bool {
	_, is := n.value.(map[string]any)
	return is
}

// elements returns what an array holds, and false for anything else.
func (n node) elements() (list []node, isArray bool) {
	values, isArray := n.value.([]any)
	if tables, ofTables := n.value.([]map[string]any); ofTables {
		for _, table := range tables {
			values, isArray = append(values, table), true
		}
	}
	for i, value := range values {
		list = append(list, node{file: n.file, parent: &n, place: i + 1, value: value})
	}
	return list, isArray
}

// errorf returns an error that begins with n's line, table and key.
func (n node) errorf(format string, args ...any) error {
	var path toml.Key // up to the first array, whose elements the parser does not tell apart
	var below string
	for ; n.parent != nil; n = *n.parent {
		if n.place > 0 {
			path, below = nil, fmt.Sprintf("[%d]%s", n.place-1, below)
			continue
		}
		// Of [[headers]] that repeat, the parser knows only the last one's line.
		if headers, _ := n.value.([]map[string]any); len(headers) < 2 {
			path = slices.Insert(path, 0, n.key)
		}
		below = "." + toml.Key{n.key}.String() + below
	}
	where := strings.TrimSpace(fmt.Sprintf("[%v] %s", toml.Key{n.key}, strings.TrimPrefix(below, ".")))
	if line := n.file.line(slices.Insert(path, 0, n.key)); line > 0 {
		where = fmt.Sprintf("line %d: %s", line, where)
	}
	return fmt.Errorf("%s: %w", where, fmt.Errorf(format, args...))
}

// blame gives an error, if there is one, n's place.
func (n node) blame(err error) error {
	if err == nil {
		return nil
	}
	return n.errorf("%w", err)
}

// mustBe returns the error for a value of the wrong sort.
func (n node) mustBe(wanted string) error {
	switch v := n.value.(type) {
	case string:
		return n.errorf("must be %s, not the text %.60q", wanted, v)
	case int64, float64, bool:
		return n.errorf("must be %s, not %v", wanted, v)
	case map[string]any:
		return n.errorf("must be %s, not a table", wanted)
	case []any, []map[string]any:
		return n.errorf("must be %s, not an array", wanted)
	}
	return n.errorf("must be %s, not a date or time", wanted)
}
