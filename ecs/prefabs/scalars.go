package prefabs

import (
	"math"
	"reflect"
)

// setScalar writes n to a value that has no parts.
func (n node) setScalar(v reflect.Value) error {
	switch {
	case v.CanInt() || v.CanUint():
		return n.setInteger(v)
	case v.CanFloat():
		return n.setFloat(v)
	case v.Kind() == reflect.Bool:
		if truth, is := n.value.(bool); is {
			v.SetBool(truth)
			return nil
		}
		return n.mustBe("true or false")
	case v.Kind() == reflect.String:
		if written, is := n.value.(string); is {
			v.SetString(written)
			return nil
		}
		return n.mustBe("text in quotes")
	}
	return n.errorf("a file cannot give a value of type %v; set it in code", v.Type())
}

// whole takes 100, 100.0 and 1e2 alike.
func (n node) whole() (int64, error) {
	if whole, is := n.value.(int64); is {
		return whole, nil
	}
	switch f, is := n.value.(float64); {
	case !is || f != math.Trunc(f):
		return 0, n.mustBe("a whole number")
	case math.Abs(f) >= 1<<53:
		return 0, n.errorf("%v is too large to be exact; write a whole number with no point or exponent", f)
	case n.file.thousands[assignment{n.key, f}]: // it is 4 to TOML, and 4000 to much of the world
		return 0, n.errorf("%v.000 is ambiguous; write %[1]v or %[1]v000", f)
	default:
		return int64(f), nil
	}
}

func (n node) setInteger(v reflect.Value) error {
	whole, err := n.whole()
	switch unused := 64 - v.Type().Bits(); {
	case err != nil:
		return err
	case v.CanInt() && v.OverflowInt(whole):
		return n.errorf("%d does not fit; %v goes from %d to %d", whole, v.Kind(), int64(math.MinInt64)>>unused, int64(math.MaxInt64)>>unused)
	case v.CanInt():
		v.SetInt(whole)
	case whole < 0 || v.OverflowUint(uint64(whole)):
		return n.errorf("%d does not fit; %v goes from 0 to %d", whole, v.Kind(), uint64(math.MaxUint64)>>unused)
	default:
		v.SetUint(uint64(whole))
	}
	return nil
}

func (n node) setFloat(v reflect.Value) error {
	f, is := n.value.(float64)
	if whole, isWhole := n.value.(int64); isWhole {
		f, is = float64(whole), true
	}
	if !is || math.IsNaN(f) {
		return n.mustBe("a number")
	}
	// Rounding is fine, but not to infinity or to zero.
	if v.SetFloat(f); v.Float() != f && (v.Float() == 0 || math.IsInf(v.Float(), 0)) {
		return n.errorf("%v does not fit in a %v", f, v.Kind())
	}
	return nil
}

// size reads one number of a budget.
func (n node) size() (size int, err error) {
	if err = n.setInteger(reflect.ValueOf(&size).Elem()); err == nil && size < 0 {
		err = n.mustBe("0 or more")
	}
	return size, err
}
