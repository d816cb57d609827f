package digest_test

import (
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

func packer[T any]() *digest.Packer { return new(digest.Packers).For(layout.Of(reflect.TypeFor[T]())) }

func hash[T any](v T) uint64 { return packer[T]().Hash(unsafe.Pointer(&v), 1, 0) }

func same[T any](t *testing.T, a, b T) {
	t.Helper()
	if hash(a) != hash(b) {
		t.Errorf("%+v and %+v have different hashes", a, b)
	}
}

func distinct[T any](t *testing.T, values ...T) {
	t.Helper()
	seen := map[uint64]int{}
	for i, v := range values {
		if j, found := seen[hash(v)]; found {
			t.Errorf("values %d and %d have the same hash: %+v", j, i, v)
		}
		seen[hash(v)] = i
	}
}

// countingBytes returns how many bytes of a T, which holds no pointers, change its hash.
func countingBytes[T any]() (n int) {
	var v [3]T // the middle one is changed, to check the stride too
	p := packer[T]()
	zero, raw := p.Hash(unsafe.Pointer(&v), len(v), 0), unsafe.Slice((*byte)(unsafe.Pointer(&v[1])), unsafe.Sizeof(v[1]))
	for i := range raw {
		if raw[i] = 1; p.Hash(unsafe.Pointer(&v), len(v), 0) != zero {
			n++
		}
		raw[i] = 0
	}
	return n
}

type padded struct {
	A int8
	B int64
	c int16
}

// gapped has a run of bytes that must be copied without its neighbours.
type gapped[T any] struct {
	_ byte
	V T
	_ byte
}

func TestEveryByteCountsButPaddingAndBlankOrTaggedFields(t *testing.T) {
	type skipping struct {
		A     int32
		_     int32
		Cache int32 `cbor:"-"`
		B     int32 `cbor:"b"`
		End   struct{}
	}
	type wide struct {
		A, B [20]padded
		None [0]int
		C    int8
	}
	for i, c := range [][2]int{
		{countingBytes[padded](), 11},
		{countingBytes[skipping](), 8},
		{countingBytes[[9]struct{}](), 0},
		{countingBytes[complex128](), 16},
		{countingBytes[wide](), 441},
		{countingBytes[[200]padded](), 2200},
		{countingBytes[[256]byte](), 256},
		{countingBytes[[257]byte](), 257},
		{countingBytes[gapped[[3]byte]](), 3},
		{countingBytes[gapped[[7]byte]](), 7},
		{countingBytes[gapped[[15]byte]](), 15},
		{countingBytes[gapped[[32]byte]](), 32},
		{countingBytes[gapped[[33]byte]](), 33},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: %d bytes count, want %d", i, c[0], c[1])
		}
	}
}

type tree struct {
	N      int
	Kids   []tree
	ByName map[string]tree
	Up     *tree
}

func TestRecursiveTypesCountAtEveryDepth(t *testing.T) {
	under := func(kids ...tree) tree { return tree{Kids: kids} }
	named := func(v tree) tree { return tree{ByName: map[string]tree{"a": v}} }
	one := tree{N: 1}
	distinct(t, tree{}, one, under(one), under(one, tree{}), under(tree{}, one), under(under(one)), under(under(tree{})), named(one), named(under(one)))
	type list []list
	distinct(t, list{}, list{{}}, list{{}, {}}, list{{{}}})
}

func TestSlicesMapsAndStringsCountByTheirContents(t *testing.T) {
	up, down := map[int]string{}, make(map[int]string, 999)
	for i := range 100 {
		up[i], down[99-i] = "x", "x"
	}
	same(t, up, down)
	same(t, nil, map[int]int{})
	same(t, nil, make([]int, 0, 9))
	distinct(t, nil, map[int]int{0: 0}, map[int]int{1: 2}, map[int]int{2: 1}, map[int]int{1: 2, 3: 4}, map[int]int{1: 4, 3: 2})
	distinct(t, nil, map[int]struct{}{0: {}}, map[int]struct{}{1: {}})
	distinct(t, nil, []struct{}{{}}, []struct{}{{}, {}})
	distinct(t, [2]string{"ab", ""}, [2]string{"a", "b"}, [2]string{"", "ab"})
}

func TestAReferenceCountsByTheDataThatItLeadsToOrElseAsNilOrNot(t *testing.T) {
	type machine struct {
		N    int
		Call func()
	}
	type refs struct {
		P *int
		M *machine
		F func()
		C chan int
		I any
	}
	same(t, refs{new(1), &machine{N: 1}, func() {}, make(chan int), 1}, refs{new(1), &machine{N: 2}, t.Fail, make(chan int), 1})
	distinct(t, refs{}, refs{P: new(0)}, refs{P: new(1)}, refs{M: &machine{}}, refs{F: t.Fail}, refs{C: make(chan int)},
		refs{I: (*int)(nil)}, refs{I: new(1)}, refs{I: new(2)}, refs{I: 1}, refs{I: 2}, refs{I: uint(2)})
}

func TestAWebOfPointersCountsTheSameInWhateverOrderItIsWalked(t *testing.T) {
	type node struct{ Near map[int]*node }
	nodes := make([]node, 40)
	for i := range nodes {
		nodes[i].Near = map[int]*node{}
		for j := range nodes {
			nodes[i].Near[j] = &nodes[j]
		}
	}
	for range 20 {
		same(t, nodes[0], nodes[0])
	}
}

func TestFloatsCountByTheirBitsAndTimesByInstantAndOffset(t *testing.T) {
	distinct(t, 0, math.Copysign(0, -1), math.NaN(), math.Copysign(math.NaN(), -1))
	now := time.Now()
	same(t, now.In(time.FixedZone("a", 60)), now.Round(0).In(time.FixedZone("b", 60)))
	same(t, now, now.Round(0))
	distinct(t, now.UTC(), now.UTC().Add(1), now.In(time.FixedZone("", 60)))
}

func TestASumOfRowsDoesNotDependOnTheirOrderOrGrouping(t *testing.T) {
	left, right := make([]padded, 2000), make([]int, 2000) // several batches
	for i := range left {
		left[i].c, right[i] = int16(i), -i
	}
	keys := make([]uint64, 2000)
	for i := range keys {
		keys[i] = digest.Key(uint64(i))
	}
	sum := func(from, to int) uint64 {
		return packer[padded]().Sum(keys[from:to], unsafe.Pointer(&left[from]), 7) + packer[int]().Sum(keys[from:to], unsafe.Pointer(&right[from]), 8)
	}
	want := sum(0, 2000)
	if left[0], left[1999] = left[1999], left[0]; sum(0, 2000) == want {
		t.Error("two rows traded a value unnoticed")
	}
	right[0], right[1999], keys[0], keys[1999] = right[1999], right[0], keys[1999], keys[0]
	if sum(0, 3)+sum(3, 2000) != want {
		t.Error("the order or grouping counts")
	}
}

// A plain sum of products would miss a pair of changes in the top bits.
func TestNoOneOrTwoChangedBitsLeaveASumAsItWas(t *testing.T) {
	var rows [2][31]byte // a part of each size
	keys, p, seen := []uint64{digest.Key(1), digest.Key(2)}, packer[[31]byte](), map[uint64]bool{}
	flip := func(bit int) { rows[bit/248][bit%248/8] ^= 1 << (bit % 8) }
	want := p.Sum(keys, unsafe.Pointer(&rows), 7)
	for a := range 2 * 248 {
		flip(a)
		seen[p.Sum(keys, unsafe.Pointer(&rows), 7)] = true
		for b := range a {
			if flip(b); p.Sum(keys, unsafe.Pointer(&rows), 7) == want {
				t.Fatalf("bits %d and %d cancel", a, b)
			}
			flip(b)
		}
		flip(a)
	}
	if len(seen) != 2*248 || seen[want] {
		t.Errorf("single bits give %d sums", len(seen))
	}
}

func TestABigIntCountsByItsValue(t *testing.T) {
	large := new(big.Int).Lsh(big.NewInt(5), 70)
	distinct(t, big.Int{}, *big.NewInt(5), *big.NewInt(-5), *large)
	same(t, *large, *new(big.Int).Rsh(new(big.Int).Lsh(large, 99), 99))
}

func TestWordsIgnoresTrailingZeros(t *testing.T) {
	if one := digest.Words([]uint32{1}); digest.Words([]uint32{0, 0}) != 0 || digest.Words([]uint32{1, 0}) != one || digest.Words([]uint32{0, 1}) == one {
		t.Error("only the zeros at the end should be left out")
	}
}

// CI runs this with 32 bits too, where the sizes and offsets of these fields differ.
func TestAHashIsTheSameOnEveryPlatform(t *testing.T) {
	got := hash(struct {
		On   bool
		N    int
		U    uint
		P    uintptr
		Z    complex64
		Pad  padded
		Long [200]int
		Wide struct{ A, B [20]int }
		Tree tree
		When time.Time
		Any  any
	}{
		true, -1, 1 << 31, 3, 1 + 2i, padded{1, -2, 3}, [200]int{199: -4}, struct{ A, B [20]int }{B: [20]int{-5}},
		tree{6, []tree{{N: -7}}, map[string]tree{"a": {}, "b": {N: 8}}, &tree{}}, time.Unix(9, 10).In(time.FixedZone("", -3600)), 11,
	})
	if want := uint64(0xabfe51922e5c7aea); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
