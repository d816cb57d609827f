package value_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

type (
	list []int16
	tree struct {
		Marks list
		kids  []tree
	}
	chain struct {
		N    int8
		Rows []list
		Next *chain `ecs:"owned"`
	}
	mixed struct {
		tree
		Name   string
		Tags   []struct{}
		Pair   [2][]string
		ByName map[string][]list
		Held   any
		Last   list
		Chains []chain
	}
)

// inside returns the fields or elements of v, which may be set even if they are unexported.
func inside(v reflect.Value) (parts []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range v.Fields() {
			parts = append(parts, reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem())
		}
	case reflect.Array, reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, element)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			parts = append(parts, v.Elem())
		}
	}
	return parts
}

func randomOf(r *rand.Rand, t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	randomise(r, v, depth)
	return v
}

func randomise(r *rand.Rand, v reflect.Value, depth int) {
	switch t, n := v.Type(), r.IntN(4); {
	case v.CanInt():
		v.SetInt(r.Int64N(100))
	case t.Kind() == reflect.String:
		v.SetString("abc"[:n])
	case depth > 5 || r.IntN(4) == 0:
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n+r.IntN(2)))
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
	case t.Kind() == reflect.Interface:
		v.Set(randomOf(r, reflect.TypeOf([]any{0, tree{kids: nil}, []list{}, map[int]list{}}[n]), depth+1))
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range n {
			v.SetMapIndex(randomOf(r, t.Key(), depth+1), randomOf(r, t.Elem(), depth+1))
		}
	}
	for _, part := range inside(v) {
		randomise(r, part, depth+1)
	}
}

// rearrange does to one value what a game may: it puts a slice in two places, and cuts slices short.
func rearrange(r *rand.Rand, v reflect.Value, earlier map[reflect.Type]reflect.Value) {
	for _, part := range inside(v) {
		rearrange(r, part, earlier)
	}
	if v.Kind() != reflect.Slice {
		return
	}
	if other, found := earlier[v.Type()]; found && r.IntN(3) == 0 {
		v.Set(other)
	}
	if earlier[v.Type()] = v; r.IntN(3) == 0 {
		v.SetLen(r.IntN(v.Len() + 1))
	}
}

// noteBuffers fails if v has a buffer that has been noted before.
func noteBuffers(t *testing.T, v reflect.Value, seen map[unsafe.Pointer]bool) {
	note := func(hasBytes bool) {
		if hasBytes && seen[v.UnsafePointer()] {
			t.Fatalf("a %v is in two places", v.Type())
		}
		seen[v.UnsafePointer()] = true
	}
	parts := inside(v)
	addCopy := func(of reflect.Value) {
		part := reflect.New(of.Type()).Elem()
		part.Set(of)
		parts = append(parts, part)
	}
	switch v.Kind() {
	case reflect.Slice:
		note(v.Cap() > 0 && v.Type().Elem().Size() > 0)
	case reflect.Pointer:
		note(!v.IsNil())
	case reflect.Map:
		note(!v.IsNil())
		for _, element := range v.Seq2() {
			addCopy(element)
		}
	case reflect.Interface:
		if !v.IsNil() {
			addCopy(v.Elem())
		}
	}
	for _, part := range parts {
		noteBuffers(t, part, seen)
	}
}

func checkClones[T any](t *testing.T) {
	t.Run(reflect.TypeFor[T]().String(), func(t *testing.T) {
		r, copier := rand.New(rand.NewPCG(1, 2)), new(value.Copier)
		typ, _ := value.New(reflect.TypeFor[T](), copier)
		packer := new(digest.Packers).For(typ.Layout)
		var clones, sources [4]T
		for round := range 1000 {
			first, n := r.IntN(3), 1+round%2
			for i := first; i < first+n; i++ {
				rearrange(r, reflect.ValueOf(&clones[i]).Elem(), map[reflect.Type]reflect.Value{})
				sources[i] = randomOf(r, typ.Reflect, 0).Interface().(T)
			}
			clone := func() { typ.Clone(unsafe.Pointer(&clones[first]), unsafe.Pointer(&sources[first]), n) }
			if r.IntN(2) == 0 {
				copier.Together(clone)
			} else {
				clone()
			}
			if !reflect.DeepEqual(clones, sources) {
				t.Fatalf("round %d: got %v, want %v", round, clones, sources)
			}
			equal(t, "Equal", typ.Equal(unsafe.Pointer(&clones[first]), unsafe.Pointer(&sources[first])), true)
			equal(t, "the hash", packer.Hash(unsafe.Pointer(&clones), 4, 0), packer.Hash(unsafe.Pointer(&sources), 4, 0))
			noteBuffers(t, reflect.ValueOf(&[]*[4]T{&clones, &sources}), map[unsafe.Pointer]bool{})
		}
	})
}

func TestACloneEqualsItsSourceAndSharesNothingWhateverItsReceiverHeld(t *testing.T) {
	checkClones[[]list](t)
	checkClones[tree](t)
	checkClones[chain](t)
	checkClones[mixed](t)
}
