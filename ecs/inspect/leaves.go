package inspect

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/codec"
)

// maxText is the most bytes of one text that are shown.
const maxText = 1000

// leaf is a value that is shown and typed as one piece of text.
type leaf struct {
	kind string
	show func() string
	// set takes whatever show returns. After an error the value is as it was.
	set     func(text string) error
	note    fmt.Stringer // what else the value calls itself
	choices []string
}

func (l leaf) describe(n *node, editable bool) {
	text := safely(l.show)
	n.Kind, n.Text, n.Editable = l.kind, clip(text), editable && len(text) <= maxText
	if n.Editable {
		n.Choices = l.choices
	}
	if l.note != nil {
		n.Note = clip(safely(l.note.String))
	}
}

// safely calls a method of the game's, and shows a panic in place of its result.
func safely(method func() string) (text string) {
	defer func() {
		if p := recover(); p != nil {
			text = fmt.Sprintf("(panic: %v)", p)
		}
	}()
	return method()
}

func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}

// leafOf takes a value from addressable.
func (in *Inspector) leafOf(v reflect.Value) (l leaf, is bool) {
	pointer := v.Addr().Interface()
	if entity := reflect.TypeFor[*ecs.Entity](); v.Addr().CanConvert(entity) { // as for type Target ecs.Entity
		pointer = v.Addr().Convert(entity).Interface()
	}
	if l, is = in.stockLeaf(pointer); is {
		return l, true
	}
	c := codec.For(v.Type())
	switch {
	case v.Kind() == reflect.String:
		return stringLeaf(v), true
	case c == nil || v.Kind() == reflect.Uintptr:
		return marshalledLeaf(v)
	}
	if l = codecLeaf(c, v); c.Kind != "duration" { // whose text is its String
		l.note, _ = pointer.(fmt.Stringer)
	}
	return l, true
}

func codecLeaf(c *codec.Codec, v reflect.Value) leaf {
	return leaf{kind: c.Kind, choices: c.Choices, show: func() string { return c.Show(v) }, set: func(text string) error {
		err := c.Set(v, text)
		if errors.Is(err, codec.ErrMismatch) {
			return fmt.Errorf("%q is not %s", clip(text), c.Want)
		}
		return err
	}}
}

// stringLeaf shows a string as it is, or in Go's quotes if that would hide or lose something.
func stringLeaf(v reflect.Value) leaf {
	show := func() string {
		s := v.String()
		if len(s) > maxText {
			return s // to be clipped, and not edited
		}
		if strings.HasPrefix(s, `"`) || !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
			return strconv.Quote(s)
		}
		return s
	}
	return leaf{kind: "string", show: show, set: func(text string) (err error) {
		s := text
		if strings.HasPrefix(text, `"`) {
			if s, err = strconv.Unquote(strings.TrimSpace(text)); err != nil {
				return fmt.Errorf("%q is not a whole string in Go's quotes, as one that begins with a quote must be", clip(text))
			}
		}
		v.SetString(s)
		return nil
	}}
}

// marshalledLeaf is for a struct such as time.Time, which has text and no fields to
// edit. One with an embedded field may have just that field's methods.
func marshalledLeaf(v reflect.Value) (leaf, bool) {
	type textual interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}
	value, is := v.Addr().Interface().(textual)
	if !is || v.Kind() != reflect.Struct || closed(v) != "" {
		return leaf{}, false
	}
	for f := range v.Type().Fields() {
		if f.IsExported() || f.Anonymous {
			return leaf{}, false
		}
	}
	show := func() string {
		text, err := value.MarshalText()
		if err != nil {
			return fmt.Sprintf("(error: %v)", err)
		}
		return string(text)
	}
	return leaf{kind: "text", show: show, set: func(text string) error { return codec.Unmarshal(v, text) }}, true
}
