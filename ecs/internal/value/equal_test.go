package value_test

import (
	"math"
	"strings"
	"testing"
	"unsafe"
)

// compares checks a comparer both ways round.
func compares[T any](t *testing.T, what string, a, b T, want bool) {
	t.Helper()
	same := typeOf[T](t).Equal
	x, y := unsafe.Pointer(&a), unsafe.Pointer(&b)
	if same(x, y) != want || same(y, x) != want || !same(x, x) {
		t.Errorf("%s: equal is not %v for %v and %v", what, want, a, b)
	}
}

func TestAComparerIgnoresPaddingAndBlankFields(t *testing.T) {
	type padded struct {
		a int8
		b int32
		_ int32
	}
	same := typeOf[[2]padded](t).Equal
	for i := range 24 {
		var a, b [2]padded
		(*[24]byte)(unsafe.Pointer(&b))[i] = 1 // it holds no pointers
		equal(t, "equal", same(unsafe.Pointer(&a), unsafe.Pointer(&b)), b[0].a|b[1].a == 0 && b[0].b|b[1].b == 0)
	}
}

type borrower struct {
	List []int `ecs:"shared"`
}

func TestAComparerGoesByBitsAddressesAndText(t *testing.T) {
	list, entries := []int{1, 1}, map[int]int{}
	compares(t, "NaN", math.NaN(), math.NaN(), true)
	compares(t, "zeros", 0, math.Copysign(0, -1), false)
	compares(t, "strings", [1]string{"ab"}, [1]string{strings.Clone("ab")}, true)
	compares(t, "other strings", "ab", "ac", false)
	compares(t, "pointers", new(int), new(int), false)
	compares(t, "one slice", list, list[:2:2], true)
	compares(t, "its start", list, list[:1], false)
	compares(t, "like slices", list[:1], list[1:], true)
	compares(t, "one shared slice", borrower{list}, borrower{list[:2:2]}, true)
	compares(t, "like shared slices", borrower{list[:1]}, borrower{list[1:]}, false)
	compares(t, "one map", entries, entries, true)
	compares(t, "like maps", entries, map[int]int{}, true)
	compares(t, "tags", struct{}{}, struct{}{}, true)
}

func TestAComparerTreatsWhatAnInterfaceHoldsAsAnyOtherValue(t *testing.T) {
	compares[any](t, "strings", "ab", strings.Clone("ab"), true)
	compares[any](t, "types", int32(1), uint32(1), false)
	compares[any](t, "nil", nil, 0, false)
	compares[any](t, "slices", []int{1}, []int{1}, true)
	compares[any](t, "other slices", []int{1}, []int{2}, false)
	compares[any](t, "pointers", new(int), new(int), false)
	compares[any](t, "zeros", 0.0, math.Copysign(0, -1), false)
	compares[any](t, "NaN", math.NaN(), math.NaN(), true)
}

type family struct {
	name  string
	young []family
	ages  map[string][]float64
}

// CopyFrom only makes the type Deep.
func (*family) CopyFrom(*family) {}

func TestAComparerFollowsTheBuffersOfADeepType(t *testing.T) {
	of := func(name, key string, ages ...float64) family {
		return family{young: []family{{}, {name: name, ages: map[string][]float64{key: ages}}}}
	}
	compares(t, "copies", of("a", "k", math.NaN()), of("a", "k", math.NaN()), true)
	compares(t, "nil and empty", family{}, family{young: []family{}, ages: map[string][]float64{}}, true)
	for _, other := range []family{{}, of("b", "k", 1), of("a", "l", 1), of("a", "k", 2), of("a", "k", 1, 1)} {
		compares(t, "one difference", of("a", "k", 1), other, false)
	}
}
