package savefile

import (
	"encoding/binary"
	"math"
	"sync"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"
)

// A CBOR item (RFC 8949) begins with a head, which holds a major type and a
// number. The number is the item's value, its length, or the bits of a float.
const (
	majorUint     = 0 << 5
	majorNegative = 1 << 5
	majorBytes    = 2 << 5
	majorText     = 3 << 5
	majorList     = 4 << 5
	majorMap      = 5 << 5
	majorMask     = 7 << 5
)

// These are the first bytes of the items that have no major type of their own.
const (
	itemFalse     = 0xf4
	itemTrue      = 0xf5
	itemNull      = 0xf6
	itemUndefined = 0xf7
	itemFloat32   = 0xfa
	itemFloat64   = 0xfb
)

// notNil is the tag "self-described CBOR", which changes no item's meaning. It
// goes before a null that a pointer points to, to tell that from a nil pointer.
const notNil = "\xd9\xd9\xf7"

func startsWithNull(data []byte) bool {
	return len(data) > 0 && (data[0] == itemNull || data[0] == itemUndefined)
}

func appendHead(out []byte, major byte, n uint64) []byte {
	switch {
	case n < 24:
		return append(out, major|byte(n))
	case n <= math.MaxUint8:
		return append(out, major|24, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(out, major|25), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(out, major|26), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(out, major|27), n)
}

func appendInt(out []byte, n int64) []byte {
	if n < 0 {
		return appendHead(out, majorNegative, uint64(^n))
	}
	return appendHead(out, majorUint, uint64(n))
}

func appendString[S string | []byte](out []byte, major byte, s S) []byte {
	return append(appendHead(out, major, uint64(len(s))), s...)
}

// appendText writes what is not UTF-8 as a byte string, since CBOR's text must be.
func appendText(out []byte, s string) []byte {
	if !utf8.ValidString(s) {
		return appendString(out, majorBytes, s)
	}
	return appendString(out, majorText, s)
}

// mendText does what appendText would have to each text in an item that the library wrote.
func mendText(item []byte) {
	for len(item) > 0 {
		first, n, rest, _ := readHead(item)
		if major := first & majorMask; major == majorText || major == majorBytes {
			if !utf8.Valid(rest[:n]) {
				item[0] = majorBytes | first&^majorMask
			}
			rest = rest[n:]
		}
		item = rest
	}
}

// readHead returns the first byte and the number of the head that data begins
// with, and the bytes after it. ok is false if the head is cut short or holds no
// number, or if it claims more contents than there are bytes.
func readHead(data []byte) (first byte, n uint64, rest []byte, ok bool) {
	if len(data) == 0 {
		return 0, 0, nil, false
	}
	first, rest = data[0], data[1:]
	if n = uint64(first &^ majorMask); n >= 24 {
		size := 1 << (n - 24)
		if size > 8 || size > len(rest) {
			return 0, 0, nil, false
		}
		n = 0
		for _, b := range rest[:size] {
			n = n<<8 | uint64(b)
		}
		rest = rest[size:]
	}
	major := first & majorMask
	return first, n, rest, major < majorBytes || major > majorMap || n <= uint64(len(rest))
}

// ignored is a place to decode an item that is not wanted.
type ignored struct{}

func (*ignored) UnmarshalCBOR([]byte) error { return nil }

// maxListLength bounds each list in the index. The longest is that of the pools.
const maxListLength = 1<<16 - 1

// The library handles the index, and the values that this package has no form for.
var (
	encodingMode = sync.OnceValue(func() cbor.EncMode {
		return must(cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode())
	})
	indexDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(maxListLength, 256) })
	// These are the library's highest limits, and so what it lets MarshalCBOR write.
	valueDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(math.MaxInt32, math.MaxUint16) })
)

func decoding(maxLength, maxDepth int) cbor.DecMode {
	return must(cbor.DecOptions{
		MaxArrayElements: maxLength, MaxMapPairs: maxLength, MaxNestedLevels: maxDepth,
		UTF8: cbor.UTF8DecodeInvalid, FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		TextUnmarshaler: cbor.TextUnmarshalerTextString, ByteStringToString: cbor.ByteStringToStringAllowed,
	}.DecMode())
}

// must is for calls that fail only if the constant options above are wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
