package codec

import (
	"fmt"
	"reflect"
	"strings"
)

// Range is what a tag such as ecs:"min=0,max=3" allows. An end that is "" is open.
type Range struct{ least, most string }

// RangeOf finds the range among the options of a field's tag.
func RangeOf(options []string) (r Range) {
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "min":
			r.least = value
		case "max":
			r.most = value
		}
	}
	return r
}

// String completes "must be".
func (r Range) String() string {
	switch {
	case r.most == "":
		return "at least " + r.least
	case r.least == "":
		return "at most " + r.most
	}
	return "from " + r.least + " to " + r.most
}

// Check returns an error if v is outside the range, as NaN is. The ends are read as
// values of v's type, so those of a duration have units.
func (r Range) Check(v reflect.Value) error {
	if r == (Range{}) {
		return nil
	}
	if !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return fmt.Errorf("its tag has a min or max, but a %v is not a number", v.Type())
	}
	c, ends := For(v.Type()), [2]reflect.Value{v, v}
	for i, text := range [2]string{r.least, r.most} {
		if text == "" {
			continue
		}
		if ends[i] = reflect.New(v.Type()).Elem(); c.Set(ends[i], text) != nil {
			return fmt.Errorf("the %q in its tag is not %s", text, c.Want)
		}
	}
	if !ordered(ends[0], v) || !ordered(v, ends[1]) {
		return fmt.Errorf("must be %v, not %s", r, c.Show(v))
	}
	return nil
}

func ordered(a, b reflect.Value) bool {
	switch {
	case a.CanInt():
		return a.Int() <= b.Int()
	case a.CanUint():
		return a.Uint() <= b.Uint()
	}
	return a.Float() <= b.Float()
}
