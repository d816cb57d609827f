package ecs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// This file is the save format; docs/save-format.md describes it. A released
// version must open for good, so a change here needs a new version and a migration.

const (
	saveMagic   = "RESPAWN\x00"
	saveVersion = 1
)

type saveHeader struct {
	Magic    [8]byte
	Version  uint32
	Checksum uint32 // CRC-32 (IEEE) of the body
	Length   uint64 // of the body
}

const headerSize = 24

// The body is this index, then the bytes of its blobs.
type savedWorld struct {
	Tick      uint64        `cbor:"tick"`
	Slots     blob          `cbor:"slots"`
	Pools     []savedPool   `cbor:"pools"`
	Tables    []savedTable  `cbor:"tables"`
	Links     blob          `cbor:"links"` // child and parent IDs, in sibling order
	Resources []savedValues `cbor:"resources"`
	Events    []savedQueue  `cbor:"events"`
}

type savedPool struct {
	Name    string    `cbor:"name"`
	Limits  [3]int64  `cbor:"limits"`  // Warm, Max, MaxIdle
	Changed bool      `cbor:"changed"` // the limits are not those it was made with
	Idle    int       `cbor:"idle"`
	Peak    int       `cbor:"peak"`
	Counts  [5]uint64 `cbor:"counts"` // Hits, Misses, Rejected, Evicted, Disposed
	Ages    blob      `cbor:"ages"`   // IDs, longest-lived first, if it evicts
}

type savedTable struct {
	Rows    blob          `cbor:"rows"` // for each row an ID, and 1 + its index in Pools or 0
	Columns []savedValues `cbor:"columns"`
}

type savedValues struct {
	Type    string `cbor:"type"`
	Omitted bool   `cbor:"omitted,omitempty"` // there are no values, as for a type that is not saved
	Tag     bool   `cbor:"tag,omitempty"`     // they are omitted only because the type has no size
	Values  blob   `cbor:"values"`            // one CBOR item after another
}

type savedQueue struct {
	savedValues
	Count  int      `cbor:"count"`
	Unread []unread `cbor:"unread"`
}

// blob is a long list, of which the index holds only the length. So no count
// can ask for more memory than the bytes behind it account for, and neither
// Save nor Load has to copy it.
type blob struct {
	bytes  []byte
	length uint64 // as read from the index
}

func (b blob) MarshalCBOR() ([]byte, error)     { return cbor.Marshal(len(b.bytes)) }
func (b *blob) UnmarshalCBOR(data []byte) error { return cbor.Unmarshal(data, &b.length) }

// blobs lists them in the order of the file.
func (saved *savedWorld) blobs() []*blob {
	list := []*blob{&saved.Slots, &saved.Links}
	for i := range saved.Pools {
		list = append(list, &saved.Pools[i].Ages)
	}
	for i := range saved.Tables {
		t := &saved.Tables[i]
		list = append(list, &t.Rows)
		for i := range t.Columns {
			list = append(list, &t.Columns[i].Values)
		}
	}
	for i := range saved.Resources {
		list = append(list, &saved.Resources[i].Values)
	}
	for i := range saved.Events {
		list = append(list, &saved.Events[i].Values)
	}
	return list
}

// words is a list of little-endian uint32.
type words []byte

func (w words) len() int        { return len(w) / 4 }
func (w words) at(i int) uint32 { return binary.LittleEndian.Uint32(w[4*i:]) }

func appendWords(list []byte, values ...uint32) []byte {
	for _, v := range values {
		list = binary.LittleEndian.AppendUint32(list, v)
	}
	return list
}

// Floats keep their bits, strings their bytes, and maps a fixed order.
var (
	encodingMode = sync.OnceValue(func() cbor.UserBufferEncMode {
		return must(cbor.EncOptions{
			Sort: cbor.SortBytewiseLexical, NaNConvert: cbor.NaNConvertNone, InfConvert: cbor.InfConvertNone,
			Time: cbor.TimeRFC3339Nano, TextMarshaler: cbor.TextMarshalerTextString,
		}.UserBufferEncMode())
	})
	valueDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(math.MaxInt32) })
	worldDecoding = sync.OnceValue(func() cbor.DecMode { return decoding(MaxPools) })
)

func decoding(maxLength int) cbor.DecMode {
	return must(cbor.DecOptions{
		MaxArrayElements: maxLength, MaxMapPairs: maxLength, MaxNestedLevels: maxNesting + 56,
		UTF8: cbor.UTF8DecodeInvalid, FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		TextUnmarshaler: cbor.TextUnmarshalerTextString,
	}.DecMode())
}

// encode returns the file, in parts.
func (saved *savedWorld) encode() ([][]byte, error) {
	index, err := encodingMode().Marshal(saved)
	if err != nil {
		return nil, err
	}
	body := [][]byte{index}
	for _, b := range saved.blobs() {
		body = append(body, b.bytes)
	}
	return seal(body...)
}

// seal puts the header before the parts of a body.
func seal(body ...[]byte) ([][]byte, error) {
	h := saveHeader{Magic: [8]byte([]byte(saveMagic)), Version: saveVersion}
	for _, part := range body {
		h.Checksum = crc32.Update(h.Checksum, crc32.IEEETable, part)
		h.Length += uint64(len(part))
	}
	if h.Length > MaxSaveSize-headerSize {
		return nil, errTooLarge(h.Length)
	}
	header, err := binary.Append(nil, binary.LittleEndian, h)
	return append([][]byte{header}, body...), err
}

func errTooLarge(size uint64) error {
	return fmt.Errorf("the save is %d bytes, past the limit of %d", size, MaxSaveSize)
}

// readSave reads exactly one save from r.
func readSave(r io.Reader) (*savedWorld, error) {
	var h saveHeader
	err := binary.Read(r, binary.LittleEndian, &h)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short, or is not a Respawn save: it ends within the header")
	case err != nil:
		return nil, err
	case string(h.Magic[:]) != saveMagic || h.Version == 0:
		return nil, errors.New("the file is not a Respawn save")
	case h.Version > saveVersion:
		return nil, fmt.Errorf("the save has format version %d, newer than this program's %d; update the program", h.Version, saveVersion)
	case h.Length > MaxSaveSize-headerSize:
		return nil, errTooLarge(h.Length)
	}
	// The length may lie, so memory grows only as bytes arrive.
	body, err := io.ReadAll(io.LimitReader(r, int64(h.Length)))
	switch {
	case err != nil:
		return nil, err
	case uint64(len(body)) < h.Length:
		return nil, fmt.Errorf("the save is cut short: it has %d of its %d bytes", len(body), h.Length)
	case crc32.ChecksumIEEE(body) != h.Checksum:
		return nil, errors.New("the save is corrupt: its checksum does not match")
	}
	saved := &savedWorld{}
	rest, err := worldDecoding().UnmarshalFirst(body, saved)
	if err != nil {
		return nil, corrupt("%w", err)
	}
	for _, b := range saved.blobs() {
		if b.length > uint64(len(rest)) {
			return nil, corrupt("a list claims %d bytes, but %d are left", b.length, len(rest))
		}
		b.bytes, rest = rest[:b.length:b.length], rest[b.length:]
	}
	if len(rest) > 0 {
		return nil, corrupt("%d bytes are not accounted for", len(rest))
	}
	return saved, nil
}

func corrupt(format string, args ...any) error {
	return fmt.Errorf("the save is corrupt: "+format, args...)
}
