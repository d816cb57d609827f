// Package codec turns values into text and back, so that a prefab file and the
// inspector mean the same by it. It may not know about worlds, files or requests.
package codec

import (
	"encoding"
	"errors"
	"fmt"
	"image/color"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// ErrMismatch is for text that is not what a codec wants.
var ErrMismatch = errors.New("the text does not fit the type")

// Codec is for one type whose values are a single piece of text.
type Codec struct {
	Kind    string   // "number", "bool", "duration", "colour" or "word"
	Want    string   // what Set takes, such as "true or false"
	Choices []string // of a word
	Show    func(reflect.Value) string
	// Set takes whatever Show returns. After an error the value is as it was.
	Set func(v reflect.Value, text string) error
}

// For returns the codec of a number, bool, duration or colour, and otherwise nil.
func For(t reflect.Type) *Codec {
	c, known := codecs.Load(t)
	if !known {
		c, _ = codecs.LoadOrStore(t, build(t))
	}
	return c.(*Codec)
}

var codecs sync.Map

func build(t reflect.Type) *Codec {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Duration]():
		return of("duration", "a duration with its unit, such as 1.5s or 200ms", time.Duration.String, time.ParseDuration)
	case t == reflect.TypeFor[color.NRGBA]():
		return of("colour", wantColour, showNRGBA, parseNRGBA)
	case t == reflect.TypeFor[color.RGBA]():
		return of("colour", wantColour, showRGBA, parseRGBA)
	case t.Kind() == reflect.Bool:
		return of("bool", "true or false", strconv.FormatBool, func(text string) (bool, error) { return strconv.ParseBool(strings.ToLower(text)) })
	case zero.CanInt():
		most := int64(math.MaxInt64) >> (64 - t.Bits())
		return integer(t, -most-1, most, strconv.ParseInt)
	case zero.CanUint():
		return integer(t, 0, uint64(math.MaxUint64)>>(64-t.Bits()), strconv.ParseUint)
	case zero.CanFloat():
		return float(t)
	case zero.CanComplex():
		return of("number", "a number such as 1+2i that fits a "+t.Kind().String(),
			func(c complex128) string { return strconv.FormatComplex(c, 'g', -1, t.Bits()) },
			func(text string) (complex128, error) { return strconv.ParseComplex(text, t.Bits()) })
	}
	return nil
}

// of makes the codec of a type that converts to T and back.
func of[T any](kind, want string, show func(T) string, parse func(string) (T, error)) *Codec {
	return &Codec{
		Kind: kind, Want: want,
		Show: func(v reflect.Value) string { return show(v.Convert(reflect.TypeFor[T]()).Interface().(T)) },
		Set: func(v reflect.Value, text string) error {
			value, err := parse(strings.TrimSpace(text))
			if err != nil {
				return ErrMismatch
			}
			v.Set(reflect.ValueOf(value).Convert(v.Type()))
			return nil
		},
	}
}

func integer[T int64 | uint64](t reflect.Type, least, most T, parse func(string, int, int) (T, error)) *Codec {
	c := of("number", fmt.Sprintf("a whole number from %d to %d", least, most), func(n T) string { return fmt.Sprint(n) },
		func(text string) (T, error) {
			if strings.ContainsAny(text, "xXbB") {
				return parse(text, 0, t.Bits())
			}
			return parse(text, 10, t.Bits()) // so 010 is not eight
		})
	setDigits := c.Set
	c.Set = func(v reflect.Value, text string) error {
		digits, err := tomlfile.Whole(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		return setDigits(v, digits)
	}
	return c
}

func float(t reflect.Type) *Codec {
	show := func(f float64) string {
		if size := math.Abs(f); size >= 1e-4 && size < 1e15 {
			return strconv.FormatFloat(f, 'f', -1, t.Bits())
		}
		return strconv.FormatFloat(f, 'g', -1, t.Bits())
	}
	return of("number", "a number that fits a "+t.Kind().String(), show, func(text string) (float64, error) {
		f, err := strconv.ParseFloat(text, 64)
		// Rounding is fine, but not to infinity or to zero.
		if held := reflect.ValueOf(f).Convert(t).Float(); held != f && (held == 0 || math.IsInf(held, 0)) {
			err = strconv.ErrRange
		}
		return f, err
	})
}

// The stock enumerations. Methods on their types would change how they are saved.
var (
	Edge      = words("despawn", "wrap", "bounce")
	Overflow  = words("reject", "evict-oldest", "grow")
	Layout    = words("orthogonal", "isometric", "stagger-odd-rows", "stagger-even-rows", "stagger-odd-columns", "stagger-even-columns")
	BlendMode = words("normal", "add", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion")
)

var joined = strings.NewReplacer("-", "", "_", "", " ", "")

// words is for values that count up from 0. It also takes "EvictOldest" and
// "evict_oldest" for "evict-oldest".
func words(list ...string) *Codec {
	show := func(i uint8) string {
		if int(i) < len(list) {
			return list[i]
		}
		return fmt.Sprint(i)
	}
	c := of("word", "one of "+strings.Join(list, ", "), show, func(text string) (uint8, error) {
		for i, word := range list {
			if strings.EqualFold(joined.Replace(word), joined.Replace(text)) {
				return uint8(i), nil
			}
		}
		return 0, ErrMismatch
	})
	c.Choices = list
	return c
}

// Unmarshal sets v, whose type has UnmarshalText, to a new value made from text. A
// panic becomes an error, so that a slip in the text does not end the game.
func Unmarshal(v reflect.Value, text string) (err error) {
	made := reflect.New(v.Type())
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the UnmarshalText of %v panicked on %.60q: %v", made.Type(), text, cause)
		}
	}()
	if err = made.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err == nil {
		v.Set(made.Elem())
	}
	return err
}
