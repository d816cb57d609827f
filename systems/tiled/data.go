package tiled

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// gids reads count global tile IDs from chunk, in the format that data states.
// Outside infinite maps the two are one element.
func (r *reader) gids(data, chunk *element, count int) []uint32 {
	var gids []uint32
	switch encoding := data.word("encoding"); encoding {
	case "":
		for tile := range chunk.all("tile") {
			gids = append(gids, r.gid(tile))
		}
	case "csv":
		gids = make([]uint32, 0, min(count, len(chunk.content)/2+1))
		for field := range strings.FieldsFuncSeq(chunk.content, func(c rune) bool { return c == ',' || c <= ' ' }) {
			if gids = append(gids, r.parseGID(chunk, field)); len(gids) > count || r.err != nil {
				break
			}
		}
	case "base64":
		raw := r.expand(data, r.base64(chunk), 4*count+4)
		if len(raw)%4 != 0 {
			r.failf(chunk, "the layer's data ends within a tile; save the map again from Tiled")
		}
		gids = make([]uint32, len(raw)/4)
		for i := range gids {
			gids[i] = binary.LittleEndian.Uint32(raw[4*i:])
		}
	default:
		r.failf(data, "the encoding %.40q is unknown; set the map's tile layer format to CSV or Base64", encoding)
	}
	if len(gids) > count {
		r.failf(chunk, "the data goes past the %d cells of its layer; correct the width and height, or save the map again from Tiled", count)
	} else if len(gids) < count {
		r.failf(chunk, "the data fills %d of the %d cells of its layer; correct the width and height, or save the map again from Tiled", len(gids), count)
	}
	if r.err != nil {
		return nil
	}
	return gids
}

func (r *reader) gid(e *element) uint32 {
	if text := e.word("gid"); text != "" {
		return r.parseGID(e, text)
	}
	return 0
}

func (r *reader) parseGID(at *element, text string) uint32 {
	gid, err := strconv.ParseUint(text, 10, 32)
	if err == nil {
		return uint32(gid)
	}
	v, err := strconv.ParseFloat(text, 64) // a script may write 7 as 7.0
	if err != nil || v != math.Trunc(v) || v < 0 || v > math.MaxUint32 {
		r.failf(at, "the tile ID %.40q is no unsigned 32-bit number; correct it, or save the map again from Tiled", text)
		return 0
	}
	return uint32(v)
}

func (r *reader) base64(e *element) []byte {
	raw, err := base64.StdEncoding.AppendDecode(nil, bytes.Join(bytes.Fields([]byte(e.content)), nil))
	if err != nil {
		r.failf(e, "%w; save the file again from Tiled", err)
	}
	return raw
}

// expand undoes data's compression, and stops after most bytes.
func (r *reader) expand(data *element, packed []byte, most int) (raw []byte) {
	var in io.Reader = bytes.NewReader(packed)
	var err error
	switch compression := data.word("compression"); compression {
	case "":
	case "gzip":
		in, err = gzip.NewReader(in)
	case "zlib":
		in, err = zlib.NewReader(in)
	case "zstd":
		var d *zstd.Decoder
		if d, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*maxCells)); err == nil {
			defer d.Close()
		}
		in = d
	default:
		r.failf(data, "the compression %.40q is unknown; choose gzip, zlib, Zstandard or none", compression)
	}
	if err == nil {
		raw, err = io.ReadAll(io.LimitReader(in, int64(most)))
	}
	if err != nil {
		r.failf(data, "the compressed data is damaged (%w); save the map again from Tiled", err)
	}
	return raw
}
