package prefabs

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
)

const (
	maxFileSize  = 1 << 20
	maxKeys      = 1 << 16 // counting each again for every four levels above it
	maxKeyLength = 512     // with the keys of the tables that it lies in
	maxNesting   = 32
	maxTables    = 4096
	maxChain     = 32      // tables in a line of extends
	maxValues    = 1 << 18 // counting each again for every table that inherits it
	maxMemory    = 1 << 30
)

func limitf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ecs.ErrLimit, fmt.Sprintf(format, args...))
}

// Every alternative matches whether or not it is closed, which keeps the search linear.
var quotedOrComment = regexp.MustCompile(`(?s:"""(?:[^\\]|\\.?)*?(?:"{3,5}|\z)|'''.*?(?:'{3,5}|\z))|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#.*`)

// outline returns a file without its comments, and with letters in place of its
// strings. Everything stays on its line.
func outline(data []byte) []byte {
	return quotedOrComment.ReplaceAllFunc(data, func(found []byte) []byte {
		if found[0] == '#' {
			return nil
		}
		return []byte(strings.Repeat("s", max(1, len(found)-2)) + strings.Repeat("\n", bytes.Count(found, []byte("\n"))))
	})
}

// checkOutline refuses long, deep and many keys before they are parsed, since the
// parser spells out the whole path of every key.
func checkOutline(outline []byte) error {
	type extent struct{ depth, bytes int }
	var table, key extent // of the innermost open table or array, and of the key so far
	var outer []extent
	word, line, keys, inValue := 0, 1, 0, false
	for _, c := range outline {
		switch {
		case c == '[' && !inValue:
			key = extent{}
		case c == ']' && !inValue:
			key.bytes, keys = key.bytes+word, keys+weight(0, key.depth)
			table = extent{key.depth + 1, key.bytes}
		case c == '[' || c == '{':
			key.depth++
			outer, table = append(outer, table), key
		case (c == ']' || c == '}') && len(outer) > 0:
			outer, table = outer[:len(outer)-1], outer[len(outer)-1]
		case c == '.':
			key = extent{key.depth + 1, key.bytes + word}
		case c == '=':
			key.bytes, keys, inValue = key.bytes+word, keys+weight(table.depth, key.depth), true
		case c == ',':
			key = table
		case c == '\n':
			key, line, inValue = table, line+1, len(outer) > 0
		default:
			if c > ' ' {
				word++
			}
			continue
		}
		if word = 0; key.depth > maxNesting {
			return fmt.Errorf("line %d: %w", line, limitf("keys or values nest more than %d deep", maxNesting))
		} else if key.bytes > maxKeyLength {
			return fmt.Errorf("line %d: %w", line, limitf("a key, with those of its tables, is longer than %d bytes", maxKeyLength))
		} else if keys > maxKeys {
			return fmt.Errorf("line %d: %w", line, limitf("the file has more than %d keys, where a deep one counts as several", maxKeys))
		}
	}
	return nil
}

// weight is what a dotted key counts for, given the depths of its first and last parts.
func weight(first, last int) (keys int) {
	for depth := first; depth <= last; depth++ {
		keys += 1 + depth/4
	}
	return keys
}

// allowance is what a file may still ask for.
type allowance struct{ values, bytes int64 }

func (a *allowance) spend(values int, bytes int64) error {
	a.values, a.bytes = a.values-int64(values), a.bytes-bytes
	switch {
	case a.values < 0:
		return limitf("the file holds more than %d values, counting those that tables inherit", maxValues)
	case a.bytes < 0:
		return limitf("the file asks for more than 1 GiB of memory; lower a warm, or shorten an array")
	}
	return nil
}
