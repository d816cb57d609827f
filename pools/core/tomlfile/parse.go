package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// MaxSize is the most bytes in a file.
const MaxSize = 1 << 20

const (
	maxNesting = 32
	tooDeep    = "keys or values nest more than 32 deep"
	givenBoth  = "it is given both as a table and as a value"
)

// Limits are those that differ between sorts of file.
type Limits struct {
	// Keys is the most in a file, and KeyBytes the longest, with the keys of its tables.
	Keys, KeyBytes int
	// Errorf makes the error for a file past any limit.
	Errorf func(format string, args ...any) error
}

// Contents reads one byte more than a file may have, so that Parse can tell.
func Contents(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, MaxSize+1)) }

// ReadFile is Contents for a path, which its error leaves to the caller to name.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = f.Close() }()
	return Contents(f)
}

// Parse returns the top table of a TOML 1.1 file. It also takes what stored files may
// hold, though TOML forbids it: a header or a dotted key can add to any table, and an
// array, or a value in braces, can replace what dotted keys or [[headers]] began.
func Parse(data []byte, limits Limits) (*Node, error) {
	if len(data) > MaxSize {
		return nil, limits.Errorf("the file is larger than 1 MiB")
	}
	for _, byteOrderMark := range []string{"\ufeff", "\xff\xfe", "\xfe\xff"} {
		data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	}
	b := builder{Limits: limits, top: &Node{}, keys: map[place]*Node{}, line: 1}
	b.parser.Reset(data)
	for table := b.top; b.parser.NextExpression(); {
		var err error
		if e := b.parser.Expression(); e.Kind == unstable.KeyValue {
			err = b.assign(table, e, false)
		} else {
			table, err = b.open(e)
		}
		if err != nil {
			return nil, err
		}
	}
	if wrong, found := errors.AsType[*unstable.ParserError](b.parser.Error()); found {
		return nil, b.explain(wrong)
	}
	return b.top, b.parser.Error()
}

// builder makes nodes of the parser's expressions, which come in the file's order.
type builder struct {
	Limits
	parser       unstable.Parser
	top          *Node
	keys         map[place]*Node
	line, offset int // of the last token
}

type place struct {
	table *Node
	key   string
}

func (b *builder) explain(wrong *unstable.ParserError) error {
	at := b.parser.Range(wrong.Highlight)
	b.reach(at)
	var cause error = wrong
	switch r, size := utf8.DecodeRune(b.parser.Data()[at.Offset:]); {
	case bytes.IndexByte(b.parser.Data(), 0) >= 0:
		cause = errors.New("the file has zero bytes, as UTF-16 does; save it as UTF-8")
	case size > 1: // the parser would name only its first byte
		cause = fmt.Errorf("unexpected character %#U; use plain spaces, and put text in straight quotes", r)
	case strings.Contains(wrong.Message, "nested more than"): // the parser's own, higher limit
		cause = b.Errorf(tooDeep)
	}
	return fmt.Errorf("line %d: %w", b.line, cause)
}

// reach counts the lines up to a token. The parser gives an array no place, so that
// is on the line of the token before it.
func (b *builder) reach(token unstable.Range) {
	if to := int(token.Offset); to > b.offset {
		b.line, b.offset = b.line+bytes.Count(b.parser.Data()[b.offset:to], []byte("\n")), to
	}
}

// add puts an empty table at the end of a table or an array.
func (b *builder) add(to *Node, key string) (*Node, error) {
	n := &Node{Key: key, parent: to, line: int32(b.line), depth: to.depth, bytes: to.bytes + int32(len(key))}
	if !to.byHeaders {
		n.depth++
	}
	if to.Kind == Array {
		n.Key = strconv.Itoa(len(to.Parts))
	} else {
		b.keys[place{to, key}] = n
	}
	to.Parts = append(to.Parts, n)
	var err error
	switch {
	case to.depth > maxNesting:
		err = b.Errorf(tooDeep)
	case int(n.bytes) > b.KeyBytes:
		err = b.Errorf("a key, with those of its tables, is longer than %d bytes", b.KeyBytes)
	case len(b.keys) > b.Keys:
		err = b.Errorf("the file has more than %d keys", b.Keys)
	default:
		return n, nil
	}
	return nil, fmt.Errorf("line %d: %w", b.line, err)
}

// find follows an expression's dotted key from a table, and adds what is missing.
func (b *builder) find(n *Node, e *unstable.Node) (_ *Node, err error) {
	for parts := e.Key(); err == nil && parts.Next(); {
		b.reach(parts.Node().Raw)
		if n.byHeaders {
			n = n.Parts[len(n.Parts)-1]
		} else if n.Kind != Table {
			return nil, b.clash(n, givenBoth)
		}
		if key := string(parts.Node().Data); b.keys[place{n, key}] != nil {
			n = b.keys[place{n, key}]
		} else {
			n, err = b.add(n, key)
		}
	}
	return n, err
}

func (b *builder) clash(n *Node, cause string) error {
	first := n.line
	n.line = int32(b.line)
	return n.Errorf("%s; see line %d", cause, first)
}

// open returns the table that a header begins.
func (b *builder) open(header *unstable.Node) (*Node, error) {
	n, err := b.find(b.top, header)
	repeats := header.Kind == unstable.ArrayTable
	switch {
	case err != nil:
		return nil, err
	case repeats && (n.byHeaders || !n.defined && n.Parts == nil):
		n.Kind, n.byHeaders, n.defined = Array, true, true
		return b.add(n, "")
	case repeats || n.defined:
		return nil, b.clash(n, "it is given twice")
	}
	n.defined = true
	return n, nil
}

func (b *builder) assign(table *Node, e *unstable.Node, inBraces bool) error {
	n, err := b.find(table, e)
	if err != nil {
		return err
	}
	switch kind := e.Value().Kind; {
	case n.defined && (!n.byHeaders || kind != unstable.Array) || n.Parts != nil && kind == unstable.InlineTable:
		return b.clash(n, "it is given twice")
	case n.Parts != nil && kind != unstable.Array && !inBraces:
		return b.clash(n, givenBoth)
	}
	n.Parts, n.byHeaders = nil, false
	return b.fill(n, e.Value())
}

func (b *builder) fill(n *Node, value *unstable.Node) (err error) {
	n.defined, n.Text = true, string(value.Data)
	switch value.Kind {
	case unstable.InlineTable:
		for entries := value.Children(); err == nil && entries.Next(); {
			err = b.assign(n, entries.Node(), true)
		}
	case unstable.Array:
		n.Kind = Array
		for elements := value.Children(); err == nil && elements.Next(); {
			b.reach(elements.Node().Raw)
			var element *Node
			if element, err = b.add(n, ""); err == nil {
				err = b.fill(element, elements.Node())
			}
		}
	case unstable.Integer:
		whole, err := strconv.ParseInt(n.Text, 0, 64)
		if err != nil {
			return n.Errorf("%.60s does not fit in 64 bits", n.Text)
		}
		n.Kind, n.Text = Number, strconv.FormatInt(whole, 10)
	case unstable.Float:
		n.Kind, n.Text = Number, strings.ReplaceAll(n.Text, "_", "")
	case unstable.String:
		n.Kind = String
	case unstable.Bool:
		n.Kind = Bool
	default:
		n.Kind = Date
	}
	return err
}
