package savefile_test

import (
	"bytes"
	"io"
	"reflect"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

type oneWay struct{}

func (oneWay) MarshalText() ([]byte, error) { return nil, nil }

type broken struct{}

func (broken) MarshalText() ([]byte, error) { return nil, io.ErrClosedPipe }
func (*broken) UnmarshalText([]byte) error  { return io.ErrClosedPipe }

type nest []nest

func nested(depth int) (n nest) {
	for range depth {
		n = nest{n}
	}
	return n
}

func TestWhatWouldNotComeBackIsRefusedByName(t *testing.T) {
	shared := new(int)
	for words, value := range map[string]any{
		".OnHit cannot be saved: it is a func":     struct{ OnHit func() }{},
		".Any cannot be saved: it is an interface": struct{ Any any }{},
		".List[].secret cannot":                    struct{ List []struct{ secret int } }{},
		"give it UnmarshalText":                    oneWay{},
		".Inner cannot":                            struct{ *Inner }{},
		".Depth cannot be saved: another": struct {
			Inner
			Depth int
		}{},
		".Time cannot": struct {
			time.Time
			N int
		}{},
		".Second cannot":  struct{ First, Second *int }{shared, shared},
		".NoItems cannot": struct{ NoItems *[]int }{new([]int)},
		".Never cannot":   struct{ Never *time.Time }{new(time.Time)},
		`.Ammo cannot be saved: pool "bullets" belongs`: gun{&pool{name: "bullets"}},
	} {
		_, err := encode(value)
		fails(t, err, nil, words, "ecs.NotSaved")
	}
}

func TestAMarshallersErrorIsWrappedWithItsField(t *testing.T) {
	type holder struct{ Part broken }
	_, err := encode(holder{})
	fails(t, err, io.ErrClosedPipe, "holder.Part: ")
	_, err = decode([]byte("\xa1\x64Part\x60"), holder{})
	fails(t, err, io.ErrClosedPipe, `a saved "thing" does not fit`, "holder.Part: ")
}

func TestSavingAndLoadingStopAtTheSameDepth(t *testing.T) {
	data := comesBack(t, nested(201))
	_, err := encode(nested(202))
	fails(t, err, fault.ErrLimit, "nests more than 200")
	_, err = decode(append([]byte{0x81}, data...), nest{})
	fails(t, err, fault.ErrLimit, "nests more than 200")
}

func TestAFailedCallLeavesTheEncoderAsItWas(t *testing.T) {
	type cycle struct {
		Self []cycle
		Bad  func()
	}
	e, earlier, excluded, later := savefile.NewEncoder(named), new(int), new(int), new(int)
	e.Exclude(unsafe.Pointer(excluded))
	_, err := encodeWith(e, earlier)
	ok(t, err)
	for range 2 {
		for _, value := range []any{cycle{}, []cycle{}, []*int{later, earlier}, []*int{later, excluded}} {
			_, err = encodeWith(e, value)
			fails(t, err, nil, "cannot be saved")
		}
	}
	_, err = encodeWith(e, later)
	ok(t, err)
}

func TestValuesThatAreCutOrMiscountedAreCorrupt(t *testing.T) {
	value := sample()
	data := comesBack(t, value)
	for i := range data {
		_, err := decode(data[:i], value)
		fails(t, err, fault.ErrCorruptSave)
	}
	_, err := decode(append(data, 0), value)
	fails(t, err, fault.ErrCorruptSave, "more than the 1 values")
}

func TestListsCannotClaimMoreMemoryThanTheirBytesAccountFor(t *testing.T) {
	data := append(bytes.Repeat([]byte{0x99, 0x40, 0}, 200), make([]byte, 0x4000)...)
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	_, err := decode(data, nest{})
	runtime.ReadMemStats(&end)
	fails(t, err, fault.ErrCorruptSave)
	if used := end.TotalAlloc - start.TotalAlloc; used > 1<<20 {
		t.Errorf("it took %d bytes", used)
	}
}

func TestAValueThatDoesNotFitIsNamed(t *testing.T) {
	_, err := decode(comesBack(t, Inner{300}), struct{ Depth int8 }{})
	fails(t, err, nil, "does not fit", ".Depth", "overflows")
	_, err = decode(comesBack(t, struct{ Ammo string }{"rockets"}), gun{})
	fails(t, err, fault.ErrUnknownPool, `gun.Ammo: unknown pool "rockets"`)
}

type everything struct {
	Inner
	Flag  bool
	Text  string
	Bytes []byte
	Point [2]float32
	Guns  map[uint16]gun
	Times []time.Time
	Next  *everything
}

func sample() everything {
	return everything{
		Inner{-300}, true, "text", []byte{1}, [2]float32{1, 2}, map[uint16]gun{1: {bullets}},
		[]time.Time{time.Unix(1, 0), time.Unix(1, 0).In(time.FixedZone("", 1))}, &everything{},
	}
}

func FuzzWhateverLoadsAlsoSaves(f *testing.F) {
	f.Add(comesBack(f, sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := decode(data, everything{}); err == nil {
			comesBack(t, value)
		}
	})
}

func BenchmarkPlainStructs(b *testing.B) {
	type body struct {
		X, Y   float32
		Health int
		Awake  bool
	}
	values, t := make([]body, 10_000), reflect.TypeFor[body]()
	at := func(i int) unsafe.Pointer { return unsafe.Pointer(&values[i]) }
	data, err := savefile.NewEncoder(named).Encode(layout.Of(t), len(values), at)
	ok(b, err)
	b.Run("Encode", func(b *testing.B) {
		for b.Loop() {
			_, err := savefile.NewEncoder(named).Encode(layout.Of(t), len(values), at)
			ok(b, err)
		}
	})
	b.Run("Decode", func(b *testing.B) {
		for b.Loop() {
			clear(values)
			ok(b, savefile.NewDecoder(named).Decode(layout.Of(t), "body", data, len(values), at))
		}
	})
}
