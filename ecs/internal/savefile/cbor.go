package savefile

import (
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// maxListLength bounds each list in the index. The longest is that of the pools.
const maxListLength = 1<<16 - 1

// Floats keep their bits, strings their bytes, and maps a fixed order.
var (
	encodingMode = sync.OnceValue(func() cbor.UserBufferEncMode {
		return must(cbor.EncOptions{
			Sort: cbor.SortBytewiseLexical, NaNConvert: cbor.NaNConvertNone, InfConvert: cbor.InfConvertNone,
			Time: cbor.TimeRFC3339Nano, TextMarshaler: cbor.TextMarshalerTextString,
		}.UserBufferEncMode())
	})
	valueDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(math.MaxInt32) })
	indexDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(maxListLength) })
)

func decoding(maxLength int) cbor.DecMode {
	return must(cbor.DecOptions{
		MaxArrayElements: maxLength, MaxMapPairs: maxLength, MaxNestedLevels: maxNesting + 56,
		UTF8: cbor.UTF8DecodeInvalid, FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		TextUnmarshaler: cbor.TextUnmarshalerTextString,
	}.DecMode())
}

// must is for calls that fail only if the constant options above are wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
