package netplay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// Recording is a match as [Config].Record wrote it. Its fields say how to set a world up for [Replay].
type Recording struct {
	// Name and About are those of the recorded session's [Config].
	Name, About string
	Players     int
	Step        time.Duration
	// It goes from First ticks of the match to End. First is 0 unless the peer joined late.
	First, End int
	// Checked is false if it is from a release of Respawn whose checksums have other
	// values. It plays all the same, but a replay cannot tell if it goes another way.
	Checked bool

	facts       facts
	shape       string
	save, ticks []byte
}

// ReadRecording reads a whole recording, of up to 256 MiB. One that was cut short, as by a
// crash, ends with its last whole second. Any other damage is an error.
func ReadRecording(from io.Reader) (*Recording, error) {
	r := new(Recording)
	if err := r.read(&partReader{from: from}); err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	return r, nil
}

func (r *Recording) read(in *partReader) error {
	var head, name, about, shape, save, ticks bytes.Buffer
	err := in.open()
	for _, part := range []*bytes.Buffer{&head, &name, &about, &shape, &save} {
		if err == nil {
			err = in.next(part)
		}
	}
	if errors.Is(err, io.EOF) {
		return errors.New("the recording ends before its match begins")
	} else if err != nil {
		return err
	}
	f := &r.facts
	if binary.Read(&head, binary.LittleEndian, f) != nil || f.Players < 1 || f.Players > MaxPlayers ||
		f.InputSize < 1 || f.InputSize > wire.MaxInput || f.First > wire.MaxTick || f.Step <= 0 || about.Len() > wire.MaxText {
		return in.damaged()
	}
	r.Name, r.About, r.shape, r.save = name.String(), about.String(), shape.String(), save.Bytes()
	r.Players, r.Step, r.First, r.End, r.Checked = int(f.Players), f.Step, int(f.First), int(f.First), f.Edition == checksumEdition
	for at := (cursor{}); ; {
		if err := in.next(&ticks); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for r.ticks = ticks.Bytes(); at.offset < len(r.ticks); r.End++ {
			if _, whole := r.next(&at); !whole {
				return in.damaged()
			}
		}
	}
}

// cursor is a place between two of a recording's ticks, with each seat's record of the earlier.
type cursor struct {
	offset  int
	records [MaxPlayers][1 + wire.MaxInput]byte
}

// next moves past a tick, and returns its checksum.
func (r *Recording) next(at *cursor) (sum uint32, whole bool) {
	changed, rest, size := r.ticks[at.offset], r.ticks[at.offset+1:], 1+int(r.facts.InputSize)
	for seat := range MaxPlayers {
		if changed>>seat&1 == 0 {
			continue
		}
		if seat >= int(r.facts.Players) || len(rest) < size || rest[0] != wire.Absent && rest[0] != wire.Given {
			return 0, false
		}
		rest = rest[copy(at.records[seat][:size], rest):]
	}
	if len(rest) < tickSumSize {
		return 0, false
	}
	at.offset = len(r.ticks) - len(rest) + tickSumSize
	return binary.LittleEndian.Uint32(rest), true
}

// partReader takes the frames off a recording's parts. It returns io.EOF wherever the file ends.
type partReader struct {
	from   io.Reader
	offset int
	crc    uint32
}

func (p *partReader) open() error {
	var b bytes.Buffer
	err := p.take(&b, len(recordingMagic)+4)
	if magic := b.Next(len(recordingMagic)); string(magic) != recordingMagic[:len(magic)] {
		return errors.New("this is not a recording")
	} else if err != nil {
		return err
	}
	if version := binary.LittleEndian.Uint32(b.Bytes()); version != recordingVersion {
		return fmt.Errorf("the recording is of version %d, and this program reads version %d", version, recordingVersion)
	}
	return nil
}

// next adds a part to a buffer. The length has its own CRC, so that a damaged one does not pass for a cut.
func (p *partReader) next(to *bytes.Buffer) error {
	var length bytes.Buffer
	if err := p.sealed(&length, 4); err != nil {
		return err
	}
	n := binary.LittleEndian.Uint32(length.Bytes())
	if n > maxPart || p.offset+int(n)+4 > maxRecording {
		return fmt.Errorf("the recording is past the limit of %d MiB, or of %d MiB in one part", maxRecording>>20, maxPart>>20)
	}
	return p.sealed(to, int(n))
}

// sealed adds n bytes to a buffer, and checks the CRC that follows them.
func (p *partReader) sealed(to *bytes.Buffer, n int) error {
	if err := p.take(to, n+4); err != nil {
		return err
	}
	b := to.Bytes()[to.Len()-n-4:]
	if p.crc = crc32.Update(p.crc, crc32.IEEETable, b[:n]); p.crc != binary.LittleEndian.Uint32(b[n:]) {
		return p.damaged()
	}
	to.Truncate(to.Len() - 4)
	return nil
}

func (p *partReader) take(to *bytes.Buffer, n int) error {
	p.offset += n
	_, err := io.CopyN(to, p.from, int64(n))
	return err
}

func (p *partReader) damaged() error {
	return fmt.Errorf("the recording is damaged before byte %d", p.offset)
}
