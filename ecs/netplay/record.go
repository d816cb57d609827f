package netplay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"time"
)

// The format of a recording, which docs/save-format.md describes.
const (
	recordingMagic   = "RESPLAY\x00"
	recordingVersion = 1
	// checksumEdition rises with each release that gives the same game other checksums.
	checksumEdition = 1

	maxRecording, maxPart = 256 << 20, 64 << 20 // bytes
	partFrame             = 12                  // a length and two CRCs
	tickSumSize           = 4
)

// facts is a recording's first part.
type facts struct {
	Players, InputSize uint8
	Edition            uint16
	First              uint32
	Step               time.Duration
	// These are of the world as the recording begins.
	Checksum, Whole uint64
}

// recorder writes the ticks that a timeline confirms. A nil one does nothing.
type recorder struct {
	out         io.Writer
	name, about string
	begun       bool
	err         error // after which it writes no more

	latest       []byte // each seat's record
	ticks        []byte // those not yet written
	held, inPart int    // how many ticks that is, and may be
	framed       []byte
	crc          uint32
	size         int
}

func newRecorder(c *Config) *recorder {
	if c.Record == nil {
		return nil
	}
	return &recorder{out: c.Record, name: c.Name, about: c.About}
}

// begin writes the start, once. The world must be as the timeline began with it.
func (r *recorder) begin(t *timeline) {
	if r == nil || r.begun {
		return
	}
	var head, save bytes.Buffer
	if t.save(&save) != nil || save.Len() > maxPart {
		save.Reset() // a replay starts from its own set-up, and checks that
	}
	sums, step := t.sums.of(t.world), t.schedule.Step()
	r.err = binary.Write(&head, binary.LittleEndian, facts{
		uint8(len(t.seats)), uint8(t.inputs.size), checksumEdition, uint32(t.first), step, sums.checksum, sums.whole,
	})
	r.framed = binary.LittleEndian.AppendUint32([]byte(recordingMagic), recordingVersion)
	r.write(head.Bytes(), []byte(r.name), []byte(r.about), []byte(t.inputs.shape), save.Bytes())

	r.begun, r.latest, r.inPart = true, make([]byte, len(t.seats)*(1+t.inputs.size)), min(max(int(time.Second/step), 1), history)
	r.ticks = make([]byte, 0, r.inPart*(1+len(r.latest)+tickSumSize))
	r.framed = make([]byte, 0, cap(r.ticks)+partFrame)
}

// confirmed adds a tick: a bit for each seat whose record has changed, those records, and a checksum.
func (r *recorder) confirmed(t *timeline, tick int) {
	if r == nil || r.err != nil {
		return
	}
	changed := len(r.ticks)
	r.ticks = append(r.ticks, 0)
	for i := range t.seats {
		record := t.seats[i].used.At(tick)
		if latest := r.latest[i*len(record):][:len(record)]; !bytes.Equal(latest, record) {
			copy(latest, record)
			r.ticks[changed] |= 1 << i
			r.ticks = append(r.ticks, record...)
		}
	}
	r.ticks = binary.LittleEndian.AppendUint32(r.ticks, uint32(t.sums.after[(tick+1)%history].checksum))
	if r.held++; r.held == r.inPart {
		r.flush()
	}
}

// flush writes the ticks that it holds.
func (r *recorder) flush() {
	if r != nil && r.held > 0 {
		r.write(r.ticks)
		r.ticks, r.held = r.ticks[:0], 0
	}
}

// write frames some parts, and hands them over in one call.
func (r *recorder) write(parts ...[]byte) {
	seal := func(from int) {
		r.crc = crc32.Update(r.crc, crc32.IEEETable, r.framed[from:])
		r.framed = binary.LittleEndian.AppendUint32(r.framed, r.crc)
	}
	for _, part := range parts {
		at := len(r.framed)
		r.framed = binary.LittleEndian.AppendUint32(r.framed, uint32(len(part)))
		seal(at)
		r.framed = append(r.framed, part...)
		seal(at + 8)
	}
	if r.size += len(r.framed); r.size > maxRecording {
		r.err = fmt.Errorf("it has reached the limit of %d MiB", maxRecording>>20)
	}
	if r.err == nil {
		_, r.err = r.out.Write(r.framed)
	}
	if r.framed = r.framed[:0]; r.err != nil {
		r.err = fmt.Errorf("the recording has stopped: %w", r.err)
	}
}

func (r *recorder) failure() error {
	if r == nil {
		return nil
	}
	return r.err
}
