package value_test

import (
	"bytes"
	"reflect"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

func TestStreamWritesItsValuesAndNoOtherBytes(t *testing.T) {
	for _, size := range []int{1, 2, 4, 8, 12, 16, 24, 64, 100} {
		typ, err := value.New(reflect.ArrayOf(size, reflect.TypeFor[byte]()), new(value.Copier))
		if err != nil {
			t.Fatal(err)
		}
		counting := make([]byte, size)
		for i := range counting {
			counting[i] = byte(i + 1)
		}
		for _, one := range [][]byte{counting, make([]byte, size)} {
			for _, n := range []int{1, 4, 16, 33, 256, 301} {
				for offset := range 64 {
					got := bytes.Repeat([]byte{0xff}, n*size+192)
					want := bytes.Clone(got)
					copy(want[offset:], bytes.Repeat(one, n))
					if typ.Stream(unsafe.Pointer(&got[offset]), unsafe.Pointer(&one[0]), n); !bytes.Equal(got, want) {
						t.Fatalf("%d of %v at offset %d: got %v", n, one, offset, got)
					}
				}
			}
		}
	}
}
