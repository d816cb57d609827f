package value_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

type bag struct{ items map[int]int }

func (b *bag) CopyFrom(src *bag) {
	if clear(b.items); b.items == nil && src.items != nil {
		b.items = map[int]int{}
	}
	maps.Copy(b.items, src.items)
}

type trail struct{ points []int }

func (t *trail) CopyFrom(src *trail) { t.points = append(t.points[:0], src.points...) }

type byValue struct{}

func (byValue) CopyFrom(*byValue) {}

func typeOf[T any](t *testing.T) *value.Type {
	t.Helper()
	typ, err := value.New(reflect.TypeFor[T](), new(value.Copier))
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func checkOperations[T any](t *testing.T, raw, deep bool, of func(int) T) {
	for _, how := range []string{"by reflection", "specialised"} {
		t.Run(reflect.TypeFor[T]().String()+" "+how, func(t *testing.T) {
			typ := typeOf[T](t)
			if how == "specialised" {
				value.Specialise[T](typ)
			}
			equal(t, "raw and deep", []bool{typ.Raw(), typ.Deep}, []bool{raw, deep})
			base := typ.Alloc(4)
			all := value.View[T](base, 4)
			equal(t, "Alloc", all, make([]T, 4))
			for i := range all {
				value.Put(typ, typ.At(base, i), of(i))
			}
			var a value.Array
			a.Store(typ, base, 4)
			typ.MoveAll(base, typ.At(base, 1), 3)
			equal(t, "MoveAll", all[:3], []T{of(1), of(2), of(3)})
			typ.Move(base, typ.At(base, 2))
			equal(t, "Move", all[0], of(3))
			one := of(9)
			typ.Fill(base, unsafe.Pointer(&one), 3)
			equal(t, "Fill", all[:3], []T{one, one, one})
			typ.Zero(base, 2)
			equal(t, "Zero", all[:3], append(make([]T, 2), one))
			a.SetLen(typ, 100)
			equal(t, "the stored copy, grown", value.View[T](a.Base, 4), []T{of(0), of(1), of(2), of(3)})
		})
	}
}

func TestEveryKindOfTypeIsCopiedMovedAndClearedAlike(t *testing.T) {
	checkOperations(t, true, false, func(i int) [3]byte { return [3]byte{1, 2, byte(i)} })
	checkOperations(t, true, false, func(i int) [300]int { return [300]int{299: i + 1} })
	checkOperations(t, false, false, func(i int) string { return strings.Repeat("x", i+1) })
	checkOperations(t, false, true, func(i int) trail { return trail{[]int{i, i}} })
	checkOperations(t, false, true, func(i int) [][]int { return [][]int{{i}, nil} })
	checkOperations(t, false, true, func(i int) map[int][]int { return map[int][]int{i: {i}} })
	checkOperations(t, false, true, func(i int) bag { return bag{map[int]int{i: i}} })
}

func TestADeepValueCanBePutOverItself(t *testing.T) {
	b := bag{map[int]int{1: 2}}
	value.Put(typeOf[bag](t), unsafe.Pointer(&b), b)
	equal(t, "items", b.items, map[int]int{1: 2})
}

func TestParkingLetsGoOfPointersButKeepsDeepBuffers(t *testing.T) {
	texts, deep := []string{"a", "b", "c"}, trail{[]int{1}}
	typeOf[string](t).Park(unsafe.Pointer(&texts[0]), 1, 1)
	typeOf[trail](t).Park(unsafe.Pointer(&deep), 0, 1)
	equal(t, "texts", texts, []string{"a", "", "c"})
	equal(t, "capacity", cap(deep.points), 1)

	both := struct {
		Own      []int
		Borrowed *int `ecs:"shared"`
	}{[]int{1}, new(1)}
	typ, _ := value.New(reflect.TypeOf(both), new(value.Copier))
	typ.Park(unsafe.Pointer(&both), 0, 1)
	equal(t, "only its own is kept", cap(both.Own) == 1 && both.Borrowed == nil, true)
}

func TestWideningKeepsTheContentsAndMakesRoomForTheModel(t *testing.T) {
	typ, small, large := typeOf[trail](t), &trail{[]int{7}}, &trail{slices.Repeat([]int{1}, 50)}
	s, l := unsafe.Pointer(small), unsafe.Pointer(large)
	equal(t, "Covers", []bool{typ.Covers(l, s), typ.Covers(s, l)}, []bool{true, false})
	typ.Widen(s, 1, l)
	equal(t, "contents", small.points, []int{7})
	equal(t, "it has room", cap(small.points) >= 50, true)
}

func TestAPointerThatClonesWouldShareIsRefusedByName(t *testing.T) {
	type holder struct{ Slots [2]struct{ Items *int } }
	typ, values := typeOf[holder](t), make([]holder, 2)
	values[1].Slots[1].Items = new(1)
	equal(t, "nil pointers", typ.CheckClonable(unsafe.Pointer(&values[0]), 1), nil)
	if err := typ.CheckClonable(unsafe.Pointer(&values[0]), 2); err == nil || !strings.Contains(err.Error(), "holder.Slots.Items") {
		t.Errorf("got %v, want an error that names the field", err)
	}
}

func TestCopyFromWithAValueReceiverIsRefused(t *testing.T) {
	if _, err := value.New(reflect.TypeFor[byValue](), new(value.Copier)); err == nil || !strings.Contains(err.Error(), "value receiver") {
		t.Errorf("got %v", err)
	}
}
