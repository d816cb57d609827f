package savefile_test

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
)

var errNeverMarshalled = errors.New("this was never marshalled")

// Each of these has an unmarshaller that saving gives no reason to call.
type (
	parsedString string
	parsedBytes  []byte
	parsedArray  [2]byte
	parsedInt    int
	parsedStruct struct{ N int }
	mixedText    struct{ text string }
	mixedBinary  struct{ text string }
)

func (*parsedString) UnmarshalText([]byte) error      { return errNeverMarshalled }
func (*parsedBytes) UnmarshalBinary([]byte) error     { return errNeverMarshalled }
func (*parsedArray) UnmarshalBinary([]byte) error     { return errNeverMarshalled }
func (*parsedInt) UnmarshalBinary([]byte) error       { return errNeverMarshalled }
func (*parsedStruct) UnmarshalBinary([]byte) error    { return errNeverMarshalled }
func (*mixedText) UnmarshalCBOR([]byte) error         { return errNeverMarshalled }
func (m mixedText) MarshalText() ([]byte, error)      { return []byte(m.text), nil }
func (m *mixedText) UnmarshalText(b []byte) error     { m.text = string(b); return nil }
func (*mixedBinary) UnmarshalCBOR([]byte) error       { return errNeverMarshalled }
func (*mixedBinary) UnmarshalText([]byte) error       { return errNeverMarshalled }
func (m mixedBinary) MarshalBinary() ([]byte, error)  { return []byte(m.text), nil }
func (m *mixedBinary) UnmarshalBinary(b []byte) error { m.text = string(b); return nil }

// maybe writes its zero as null.
type maybe struct{ n int }

func (m maybe) MarshalCBOR() ([]byte, error) {
	if m.n == 0 {
		return cbor.Marshal(nil)
	}
	return cbor.Marshal(m.n)
}

func (m *maybe) UnmarshalCBOR(data []byte) error { return cbor.Unmarshal(data, &m.n) }

// optional calls itself zero whenever it is not set, and cannot then be marshalled.
type optional struct {
	set  bool
	text string
}

func (o optional) IsZero() bool { return !o.set }

func (o optional) MarshalText() ([]byte, error) {
	if !o.set {
		return nil, errors.New("not set")
	}
	return []byte(o.text), nil
}

func (o *optional) UnmarshalText(text []byte) error { *o = optional{true, string(text)}; return nil }

// cooldown calls itself zero once it has run out.
type cooldown struct{ Left, Length int }

func (c cooldown) IsZero() bool { return c.Left == 0 }

type Inner struct{ Depth int }

type node struct{ Next *node }

func TestValuesLoadEqualAsFormat1WroteThemAndAsTheyAreWrittenToday(t *testing.T) {
	for _, value := range []any{
		parsedString("Go"), parsedBytes{1}, parsedBytes(nil), parsedArray{1, 2}, parsedInt(-3), parsedStruct{4}, mixedText{"a"}, mixedBinary{"b"},
		map[parsedString]parsedInt{"a": 1}, map[parsedArray]*mixedText{{1}: {"a"}}, struct{ parsedStruct }{parsedStruct{1}},
		maybe{}, maybe{3}, big.NewInt(-5), new(big.Int).Lsh(big.NewInt(1), 100), rand.NewPCG(1, 2), netip.MustParseAddr("192.0.2.1"),
		time.Time{}, time.Unix(1e9, 7).In(time.FixedZone("", -3600)), time.Now(), node{&node{}},
		map[float64]*pool{math.NaN(): bullets}, map[*pool][]*pool{bullets: {nil, bullets}},
		struct {
			_ struct{} `cbor:",toarray"`
			Z int      `cbor:",omitempty"`
			Inner
		}{Inner: Inner{2}},
		struct {
			Inner
			A int      `cbor:"-1,keyasint"`
			B int      `json:"b,omitempty"`
			C optional `cbor:",omitzero"`
		}{A: 1},
	} {
		released, err := releasedMode.Marshal(value)
		ok(t, err)
		loadsAs(t, item(1, released), value)
		comesBack(t, value)
	}
}

func TestATimeKeepsItsInstantAndOffsetWhereverItIs(t *testing.T) {
	for _, offset := range []int{0, 1, -1, 1172, -1172, -316, 3600, 86340, 86400, -86400, 100 * 3600} {
		for _, instant := range []time.Time{{}, time.Unix(1e9, 7), time.Unix(-62167219200, 0), time.Unix(253402300799, 0), time.Unix(-1<<55, 1), time.Unix(1<<62, 0)} {
			when := instant.In(time.FixedZone("zone", offset))
			comesBack(t, when)
			comesBack(t, map[time.Time][]time.Time{when: {when}})
			comesBack(t, struct{ time.Time }{when})
			comesBack(t, struct {
				When time.Time `cbor:",omitzero"`
			}{when})
			if before := when; offset != 0 || !when.IsZero() {
				if comesBack(t, &when); when != before {
					t.Errorf("saving changed %v to %v", before, when)
				}
			}
		}
	}
}

func TestKeysThatDifferOnlyInWhatIsNotKeptStayApart(t *testing.T) {
	now := time.Now()
	comesBack(t, map[time.Time]int{now: 1, now.Round(0): 2, now.UTC(): 3, now.In(time.FixedZone("GMT", 0)): 4})
	comesBack(t, map[float64]*pool{math.NaN(): bullets, math.NaN(): nil})
}

func TestAnOptionalFieldIsLeftOutOnlyIfItWouldLoadTheSame(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	comesBack(t, struct {
		List  []int       `json:",omitempty"`
		Map   map[int]int `cbor:",omitempty"`
		Float float64     `cbor:",omitempty"`
		Point [1]float64  `cbor:",omitzero"`
		Wait  cooldown    `cbor:",omitzero"`
	}{[]int{}, map[int]int{}, minusZero, [1]float64{minusZero}, cooldown{0, 5}})
}

func TestAnOptionalFieldThatIsZeroToItsMarshallerIsStillAccepted(t *testing.T) {
	type holder struct {
		Name optional `cbor:",omitzero"`
	}
	data, err := encode(holder{optional{text: "stale"}})
	ok(t, err)
	loadsAs(t, data, holder{})
}

func TestFieldsThatAskForOneNumberBothComeBack(t *testing.T) {
	comesBack(t, struct {
		A int `cbor:"1,keyasint"`
		B int `cbor:"01,keyasint"`
	}{1, 2})
}

func TestAPointerToWhatMarshalsAsNullIsNotNil(t *testing.T) {
	comesBack(t, []*maybe{{}, nil})
	comesBack(t, new(&maybe{}))
}

func TestASignallingNaNKeepsItsBits(t *testing.T) {
	const bits = 0x7f800001
	got, err := decode(comesBack(t, [1]float32{math.Float32frombits(bits)}), [1]float32{})
	if got := math.Float32bits(got.([1]float32)[0]); err != nil || got != bits {
		t.Errorf("got %#x, %v", got, err)
	}
}

// gun was once saved as the name of its pool.
type gun struct{ Ammo *pool }

func (g *gun) UnmarshalText(text []byte) error { g.Ammo = &pool{name: string(text)}; return nil }

func TestATypeThatHasChangedOpensItsOldValues(t *testing.T) {
	for _, c := range [][2]any{
		{3, 3.0}, {float32(1.5), 1.5}, {3, new(3)}, {[]int{1, 2}, []byte{1, 2}}, {[]int{1, 2, 3}, [2]int{1, 2}}, {[]byte{1}, [2]byte{1}},
		{"192.0.2.1", netip.MustParseAddr("192.0.2.1")}, {"bullets", gun{bullets}}, {(*Inner)(nil), Inner{}},
		{struct{ Gone, Kept []int }{[]int{1}, []int{2}}, struct {
			_           struct{} `ecs:"removed=Gone"`
			Added, Kept []int8
		}{Kept: []int8{2}}},
	} {
		data, err := encode(c[0])
		ok(t, err)
		loadsAs(t, data, c[1])
	}
}

// migrated fills in a field that older saves lack.
type migrated struct{ Speed int }

func (m *migrated) UnmarshalCBOR(data []byte) error {
	type plain migrated
	m.Speed = 5
	return cbor.Unmarshal(data, (*plain)(m))
}

func TestALoneUnmarshalCBORIsGivenThePlainData(t *testing.T) {
	comesBack(t, migrated{Speed: 2})
	older, err := encode(struct{}{})
	ok(t, err)
	loadsAs(t, older, migrated{Speed: 5})
}
