package savefile_test

import (
	"bytes"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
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
	_, err = decode(item(3, []byte("\xa1\x64Part\x60")), holder{})
	fails(t, err, io.ErrClosedPipe, `a saved "thing" does not fit`, "holder.Part: ")
}

func TestSavingAndLoadingStopAtTheSameDepth(t *testing.T) {
	data := comesBack(t, nested(201))
	_, err := encode(nested(202))
	fails(t, err, fault.ErrLimit, "nests more than 200")
	_, err = decode(item(3, append([]byte{0x81}, data.Data.Bytes...)), nest{})
	fails(t, err, fault.ErrLimit, "nests more than 200")
}

func TestAPointerToWhatIsExcludedIsRefused(t *testing.T) {
	excluded := new(int)
	_, err := encode([]*int{new(int), excluded}, excluded)
	fails(t, err, nil, "cannot be saved", "shared")
}

func TestValuesThatAreCutOrMiscountedAreCorrupt(t *testing.T) {
	value := sample()
	data := comesBack(t, value).Data.Bytes
	for i := range data {
		_, err := decode(item(3, data[:i]), value)
		fails(t, err, fault.ErrCorruptSave)
	}
	_, err := decode(item(3, append(data, 0)), value)
	fails(t, err, fault.ErrCorruptSave, "more than the 1 values")
}

func TestListsCannotClaimMoreMemoryThanTheirBytesAccountFor(t *testing.T) {
	data := append(bytes.Repeat([]byte{0x99, 0x40, 0}, 200), make([]byte, 0x4000)...)
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	_, err := decode(item(3, data), nest{})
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
	f.Add(comesBack(f, sample()).Data.Bytes)
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := decode(item(3, data), everything{}); err == nil {
			comesBack(t, value)
		}
	})
}
