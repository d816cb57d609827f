package savefile_test

import (
	"encoding/hex"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

type numbers struct {
	On    bool
	N     int
	Cache int32 `cbor:"-"`
	Inner
	U     uint
	Code  [3]byte
	Point [2]struct {
		X float32
		Y int8
	}
}

func someNumbers() numbers {
	n := numbers{On: true, N: -2, Inner: Inner{3}, U: 1 << 31, Code: [3]byte{4, 5, 6}}
	n.Point[1].X, n.Point[1].Y = 1, -1
	return n
}

// CI runs this with 32 bits too, where the sizes and offsets of these fields differ.
func TestPackedBytesAreTheSameOnEveryPlatform(t *testing.T) {
	got := comesBack(t, someNumbers())
	want := "01 feffffffffffffff 0300000000000000 0000008000000000 040506 00000000 00 0000803f ff"
	if !got.Packed || hex.EncodeToString(got.Data.Bytes) != strings.ReplaceAll(want, " ", "") {
		t.Errorf("got %x, want %s", got.Data.Bytes, want)
	}
}

func TestWhatHasNoBytesOrMostlyNamesIsNotPacked(t *testing.T) {
	for _, value := range []any{[3]struct{}{}, migrated{}, struct {
		A    bool
		None [100]struct{}
	}{}} {
		if comesBack(t, value).Packed {
			t.Errorf("%T is packed", value)
		}
	}
}

func TestPackedValuesThatCouldNotHaveBeenSavedAreCorrupt(t *testing.T) {
	empty := savefile.Packing{Kind: "array", Size: math.MaxInt32 / 2, Parts: []savefile.Packing{{Kind: "struct"}}}
	for _, change := range []func(*savefile.Packing, *[]byte){
		func(_ *savefile.Packing, data *[]byte) { (*data)[0] = 2 },
		func(_ *savefile.Packing, data *[]byte) { *data = (*data)[1:] },
		func(_ *savefile.Packing, data *[]byte) { *data = append(*data, 0) },
		func(p *savefile.Packing, _ *[]byte) { *p = savefile.Packing{} },
		func(p *savefile.Packing, _ *[]byte) { p.Parts[1].Size = 3 },
		func(p *savefile.Packing, _ *[]byte) { p.Parts[4].Size = -1 },
		func(p *savefile.Packing, _ *[]byte) { p.Parts[5].Parts = nil },
		func(p *savefile.Packing, _ *[]byte) { p.Parts = append(p.Parts, empty) },
	} {
		for _, like := range []any{numbers{}, struct{ On bool }{}} {
			s := comesBack(t, someNumbers())
			packing := s.Packings["thing"]
			change(&packing, &s.Data.Bytes)
			s.Packings["thing"] = packing
			_, err := decode(s, like)
			fails(t, err, fault.ErrCorruptSave)
		}
	}
}

func TestNoPackedValuesLoadAsNone(t *testing.T) {
	s, into := comesBack(t, int32(1)), new(int32)
	s.Data.Bytes = nil
	none := slices.Values([]savefile.Run{{First: unsafe.Pointer(into)}})
	ok(t, savefile.NewDecoder(s.World, named, nil).Decode(layout.Of(reflect.TypeFor[int32]()), s.Values, 0, none))
}

func TestALargeValueThatIsMostlyNamesIsCorrupt(t *testing.T) {
	key, err := cbor.Marshal(strings.Repeat("k", 200))
	ok(t, err)
	element := savefile.Packing{Kind: "struct", Parts: []savefile.Packing{{Kind: "uint", Size: 1, Key: key}}}
	s := item(3, make([]byte, 100_000))
	s.Packed, s.Packings = true, map[string]savefile.Packing{"thing": {Kind: "array", Size: 100_000, Parts: []savefile.Packing{element}}}
	_, err = decode(s, [1]struct{ A uint8 }{})
	fails(t, err, fault.ErrCorruptSave)
}

func FuzzWhateverUnpacksAlsoSaves(f *testing.F) {
	s := comesBack(f, someNumbers())
	packing, err := cbor.Marshal(s.Packings["thing"])
	ok(f, err)
	f.Add(packing, s.Data.Bytes)
	f.Fuzz(func(t *testing.T, described, data []byte) {
		var packing savefile.Packing
		if cbor.Unmarshal(described, &packing) != nil {
			return
		}
		s := item(3, slices.Clone(data))
		s.Packed, s.Packings = true, map[string]savefile.Packing{"thing": packing}
		for _, like := range []any{numbers{}, everything{}} {
			if value, err := decode(s, like); err == nil {
				comesBack(t, value)
			}
		}
	})
}
