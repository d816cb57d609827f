package savefile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// MaxSize is the largest save, in bytes.
const MaxSize = 1 << 30

const (
	magic          = "RESPAWN\x00"
	currentVersion = 3
	headerSize     = 24
)

type header struct {
	Magic    [8]byte
	Version  uint32
	Checksum uint32 // CRC-32 (IEEE) of the body
	Length   uint64 // of the body
}

// newHeader returns the header for a body that is given in parts.
func newHeader(version uint32, body ...[]byte) header {
	h := header{Magic: [8]byte([]byte(magic)), Version: version}
	for _, part := range body {
		h.Checksum = crc32.Update(h.Checksum, crc32.IEEETable, part)
		h.Length += uint64(len(part))
	}
	return h
}

func (h header) bytes() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h) // fails only for a type with no fixed size
	return data
}

// Seal returns body with a valid header before it, for tests and fuzzers.
func Seal(version uint32, body []byte) []byte {
	return append(newHeader(version, body).bytes(), body...)
}

// Encode returns the file. It does not copy the blobs, so they must stay as they
// are until the file has been read.
func (saved *World) Encode() (io.Reader, error) {
	index, err := encodingMode().Marshal(saved)
	if err != nil {
		return nil, err
	}
	mendText(index)
	body := [][]byte{index}
	for _, b := range saved.blobs() {
		body = append(body, b.Bytes)
	}
	h := newHeader(cmp.Or(saved.Version, currentVersion), body...)
	if h.Length > MaxSize-headerSize {
		return nil, errTooLarge(h.Length)
	}
	parts := []io.Reader{bytes.NewReader(h.bytes())}
	for _, part := range body {
		parts = append(parts, bytes.NewReader(part))
	}
	return io.MultiReader(parts...), nil
}

func errTooLarge(size uint64) error {
	return fault.Limit("the save is %d bytes, past the limit of %d", size, MaxSize)
}

// readBody reads up to n bytes. n may lie, so memory grows only as bytes arrive.
func readBody(r io.Reader, n int) (body []byte, err error) {
	for size := n >> (2 * (bits.Len(uint(n>>16)) / 2)); len(body) < n && err == nil; size = min(n, 4*size+3) {
		had := len(body)
		body = append(make([]byte, 0, size), body...)[:size]
		var got int
		got, err = io.ReadFull(r, body[had:])
		body = body[:had+got]
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return body, err
}

// Read reads exactly one save from r.
func Read(r io.Reader) (*World, error) {
	var h header
	err := binary.Read(r, binary.LittleEndian, &h)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fault.New(fault.ErrCorruptSave, "the file is cut short, or is not a Respawn save: it ends within the header")
	case err != nil:
		return nil, err
	case string(h.Magic[:]) != magic || h.Version == 0:
		return nil, fault.New(fault.ErrCorruptSave, "the file is not a Respawn save")
	case h.Version > currentVersion:
		return nil, fault.New(fault.ErrNewerSave, "the save has format version %d, newer than this program's %d; update the program", h.Version, currentVersion)
	case h.Length > MaxSize-headerSize:
		return nil, errTooLarge(h.Length)
	}
	body, err := readBody(r, int(h.Length))
	switch {
	case err != nil:
		return nil, err
	case uint64(len(body)) < h.Length:
		return nil, fault.New(fault.ErrCorruptSave, "the save is cut short: it has %d of its %d bytes", len(body), h.Length)
	case crc32.ChecksumIEEE(body) != h.Checksum:
		return nil, fault.Corrupt("its checksum does not match")
	}
	saved := &World{Version: h.Version}
	rest, err := indexDecoding().UnmarshalFirst(body, saved)
	if err != nil {
		return nil, fault.Corrupt("%w", err)
	}
	for _, b := range saved.blobs() {
		if b.length > uint64(len(rest)) {
			return nil, fault.Corrupt("a list claims %d bytes, but %d are left", b.length, len(rest))
		}
		b.Bytes, rest = rest[:b.length:b.length], rest[b.length:]
	}
	if len(rest) > 0 {
		return nil, fault.Corrupt("%d bytes are not accounted for", len(rest))
	}
	return saved, nil
}
