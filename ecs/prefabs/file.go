package prefabs

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"
)

// file is parsed TOML, which still knows where each key was written.
type file struct {
	meta toml.MetaData
	top  map[string]toml.Primitive
	// tables are the top-level keys, in the order written.
	tables []node
	// thousands has each key, with its value, that is written like "warm = 4.000".
	thousands map[assignment]bool
}

type assignment struct {
	key   string
	value float64
}

var pointAndThreeZeros = regexp.MustCompile(`(\w+)[ \t]*=[ \t]*([+-]?[1-9]\d{0,2})\.000\b`)

// contents reads one byte more than a file may have, so that parse can tell.
func contents(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, maxFileSize+1)) }

func parse(data []byte) (f *file, err error) {
	if len(data) > maxFileSize {
		return nil, limitf("the file is larger than 1 MiB")
	}
	bare := outline(data)
	if err := checkOutline(bare); err != nil {
		return nil, err
	}
	f = &file{thousands: map[assignment]bool{}}
	if f.meta, err = toml.Decode(string(data), &f.top); err != nil {
		return nil, err
	}
	if len(f.top) > maxTables {
		return nil, limitf("the file has %d tables, and may have %d", len(f.top), maxTables)
	}
	for _, m := range pointAndThreeZeros.FindAllSubmatch(bare, -1) {
		value, _ := strconv.ParseFloat(string(m[2]), 64) // it is a few digits
		f.thousands[assignment{string(m[1]), value}] = true
	}
	return f, f.listTables()
}

func (f *file) listTables() error {
	byName := map[string]node{}
	for _, key := range f.meta.Keys() {
		n, listed := byName[key[0]]
		if !listed {
			n = node{file: f, key: key[0]}
			if err := f.meta.PrimitiveDecode(f.top[n.key], &n.value); err != nil {
				return err
			}
			byName[n.key], f.tables = n, append(f.tables, n)
		}
		for _, below := range key[1:] {
			n = n.child(below)
		}
		// The parser lets "a = 2" follow "a.b = 1", and drops it.
		if n.isTable() && f.meta.Type(key...) != "Hash" {
			return n.errorf("it is given both as a table and as a value")
		}
	}
	return nil
}

// refuser fails to decode, which is how the parser is made to tell a key's line.
type refuser struct{}

func (*refuser) UnmarshalTOML(any) error { return errors.ErrUnsupported }

// line returns where a key, or the first key below it, is written, or else 0.
func (f *file) line(path toml.Key) int {
	keys := f.meta.Keys()
	first := slices.IndexFunc(keys, func(k toml.Key) bool { return len(k) >= len(path) && slices.Equal(k[:len(path)], path) })
	if first < 0 {
		return 0
	}
	at := f.top[path[0]]
	for _, key := range keys[first][1:] {
		var below map[string]toml.Primitive
		if f.meta.PrimitiveDecode(at, &below) != nil {
			return 0
		}
		at = below[key]
	}
	refusal, _ := errors.AsType[toml.ParseError](f.meta.PrimitiveDecode(at, &refuser{}))
	return refusal.Position.Line
}
