package inspect

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/respawn-ecs/respawn/ecs"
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
	switch {
	case v.Kind() == reflect.String:
		return stringLeaf(v), true
	case v.Kind() == reflect.Bool:
		l = leaf{kind: "bool", show: func() string { return strconv.FormatBool(v.Bool()) }}
		l.set = parser(v.SetBool, func(text string) (bool, error) { return strconv.ParseBool(strings.ToLower(text)) }, "true or false")
	case v.CanInt() || v.CanUint() && v.Kind() != reflect.Uintptr:
		l = integerLeaf(v)
	case v.CanFloat():
		bits := v.Type().Bits()
		l = leaf{kind: "number", show: func() string { return formatFloat(v.Float(), bits) }}
		l.set = parser(v.SetFloat, func(text string) (float64, error) { return strconv.ParseFloat(text, bits) }, "a number that fits a "+v.Kind().String())
	case v.CanComplex():
		bits := v.Type().Bits()
		l = leaf{kind: "number", show: func() string { return strconv.FormatComplex(v.Complex(), 'g', -1, bits) }}
		l.set = parser(v.SetComplex, func(text string) (complex128, error) { return strconv.ParseComplex(text, bits) }, "a number such as 1+2i that fits a "+v.Kind().String())
	default:
		return marshalledLeaf(v)
	}
	l.note, _ = pointer.(fmt.Stringer)
	return l, true
}

// parser makes a leaf's set. want finishes the sentence "it is not".
func parser[T any](store func(T), parse func(string) (T, error), want string) func(string) error {
	return func(text string) error {
		value, err := parse(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("%q is not %s", clip(text), want)
		}
		store(value)
		return nil
	}
}

func formatFloat(f float64, bits int) string {
	if size := math.Abs(f); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(f, 'f', -1, bits)
	}
	return strconv.FormatFloat(f, 'g', -1, bits)
}

func integerLeaf(v reflect.Value) leaf {
	bits := v.Type().Bits()
	if v.CanInt() {
		want := fmt.Sprintf("a whole number from %d to %d", int64(-1)<<(bits-1), int64(math.MaxInt64)>>(64-bits))
		return leaf{kind: "number", show: func() string { return strconv.FormatInt(v.Int(), 10) },
			set: parser(v.SetInt, func(text string) (int64, error) { return strconv.ParseInt(text, base(text), bits) }, want)}
	}
	want := fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-bits))
	return leaf{kind: "number", show: func() string { return strconv.FormatUint(v.Uint(), 10) },
		set: parser(v.SetUint, func(text string) (uint64, error) { return strconv.ParseUint(text, base(text), bits) }, want)}
}

// base allows 0x and 0b, without making 010 eight.
func base(text string) int {
	if strings.ContainsAny(text, "xXbB") {
		return 0
	}
	return 10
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
	quoted := parser(v.SetString, strconv.Unquote, "a whole string in Go's quotes, as one that begins with a quote must be")
	return leaf{kind: "string", show: show, set: func(text string) error {
		if strings.HasPrefix(text, `"`) {
			return quoted(text)
		}
		v.SetString(text)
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
	return leaf{kind: "text", show: show, set: func(text string) error {
		fresh := reflect.New(v.Type())
		err := fresh.Interface().(textual).UnmarshalText([]byte(text))
		if err == nil {
			v.Set(fresh.Elem())
		}
		return err
	}}, true
}
