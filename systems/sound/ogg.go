package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/jfreymuth/vorbis"
)

// The pages are read here, as RFC 3533 describes them. The decoder's own reader allocates for
// each, misplaces the end of a file that starts at a later sample, and takes a cut for the end.

// page is a part of an Ogg file.
type page struct {
	// granule is the frame on which its last whole packet ends, or -1.
	granule        int64
	serial, number uint32
	last           bool
	// Each size but 255 ends a packet.
	sizes, data []byte
	whole       []byte
}

func pageAt(file []byte, at int) (p page, err error) {
	const header = 27
	b := file[at:]
	if len(b) >= 4 && string(b[:4]) != "OggS" && string(b[:3]) != "TAG" {
		return p, fmt.Errorf("it is damaged at byte %d", at)
	}
	if len(b) >= header && b[0] == 'O' && len(b) >= header+int(b[26]) {
		p.sizes = b[header : header+int(b[26])]
		end := header + len(p.sizes)
		for _, size := range p.sizes {
			end += int(size)
		}
		if end <= len(b) {
			p.granule, p.serial, p.number = int64(binary.LittleEndian.Uint64(b[6:])), binary.LittleEndian.Uint32(b[14:]), binary.LittleEndian.Uint32(b[18:])
			p.last, p.data, p.whole = b[5]&4 != 0, b[header+len(p.sizes):end], b[:end]
			return p, nil
		}
	}
	return p, fmt.Errorf("it is cut short at byte %d", at)
}

var oggCRC = func() (table [256]uint32) {
	for i := range table {
		table[i] = uint32(i) << 24
		for range 8 {
			table[i] = table[i]<<1 ^ table[i]>>31*0x04c11db7
		}
	}
	return table
}()

func (p *page) checksum() (sum uint32) {
	for _, part := range [...][]byte{p.whole[:22], {0, 0, 0, 0}, p.whole[26:]} {
		for _, b := range part {
			sum = sum<<8 ^ oggCRC[byte(sum>>24)^b]
		}
	}
	return sum
}

// lastPage checks them all. What follows the last, such as a tag, is ignored.
func lastPage(file []byte, at int) (page, error) {
	var before page
	for first := true; !before.last; first = false {
		p, err := pageAt(file, at)
		switch {
		case err != nil:
			return p, err
		case p.checksum() != binary.LittleEndian.Uint32(p.whole[22:]):
			return p, fmt.Errorf("it is damaged at byte %d", at)
		case !first && p.serial != before.serial:
			return p, severalStreams(at)
		case !first && p.number != before.number+1:
			return p, fmt.Errorf("a part is missing before byte %d", at)
		}
		if p.granule == -1 {
			p.granule = before.granule
		}
		before, at = p, at+len(p.whole)
	}
	if bytes.HasPrefix(file[at:], []byte("OggS")) {
		return before, severalStreams(at)
	}
	return before, nil
}

// oggReader decodes the packets of a file whose pages have been checked.
type oggReader struct {
	file    []byte
	at      int
	page    page // what is left of it
	packet  []byte
	vorbis  vorbis.Decoder
	samples []float32
}

func (r *oggReader) nextPacket() (err error) {
	for r.packet = r.packet[:0]; ; {
		for len(r.page.sizes) > 0 {
			size := r.page.sizes[0]
			r.packet, r.page.sizes, r.page.data = append(r.packet, r.page.data[:size]...), r.page.sizes[1:], r.page.data[size:]
			if size < 255 {
				return nil
			}
		}
		if r.page.last {
			return io.EOF
		}
		if r.page, err = pageAt(r.file, r.at); err != nil {
			return err
		}
		r.at += len(r.page.whole)
	}
}

func (r *oggReader) readHeaders() error {
	for !r.vorbis.HeadersRead() {
		if err := r.nextPacket(); err != nil {
			return errors.New("it ends before its sound begins")
		}
		if !vorbis.IsHeader(r.packet) {
			return fmt.Errorf("it holds %q and not Vorbis; convert it", r.packet[:min(len(r.packet), 8)])
		}
		const comments, setup = 3, 5
		if r.packet[0] == comments { // which may be a picture
			continue
		}
		if r.packet[0] == setup {
			if err := checkBooks(r.packet); err != nil {
				return err
			}
		}
		if err := r.vorbis.ReadHeader(r.packet); err != nil {
			return err
		}
	}
	r.samples = make([]float32, r.vorbis.BufferSize())
	return nil
}

func (r *oggReader) decode() ([]float32, error) {
	if r.samples == nil {
		if err := r.readHeaders(); err != nil {
			return nil, err
		}
	}
	if err := r.nextPacket(); err != nil || len(r.packet) == 0 {
		return nil, err
	}
	return r.vorbis.DecodeInto(r.packet, r.samples)
}

// readOgg finds the frame on which the file starts from its first page of sound, as
// appendix A of the Vorbis specification says. Frames before 0 are to be skipped.
func readOgg(file []byte, start int) (track, error) {
	last, err := lastPage(file, start)
	if err != nil {
		return track{}, err
	}
	r, decoded := &oggReader{file: file, at: start}, int64(0)
	for decoded == 0 || bytes.Count(r.page.sizes, []byte{255}) < len(r.page.sizes) {
		samples, err := r.decode()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return track{}, err
		}
		decoded += int64(len(samples) / r.vorbis.Channels())
	}
	t, first := track{rate: r.vorbis.SampleRate(), channels: r.vorbis.Channels()}, r.page.granule-decoded
	if t.frames = last.granule - max(first, 0); !r.page.last {
		t.skip = max(-first, 0)
	}
	t.open = func() decoder { return (&oggReader{file: file, at: start}).decode }
	return t, nil
}
