package netplay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// A peer that joins late gets a start, which is the count of ticks in 4 bytes, each seat's record of
// the last of those, and a save. A count of noStart is followed by why none could be made.
const noStart = 1<<32 - 1

// startEvery is how often a session will make one.
const startEvery = 500 * time.Millisecond

// clientFiles is a session's part in passing on starts, and sums after a difference.
type clientFiles struct {
	fetch  *wire.Fetch // or nil
	loaded int

	wanted  []wire.Want // in this frame
	startID int
	start   []byte
	startAt time.Duration // when it was made
}

func (c *client) readFile(packet []byte) error {
	f := &c.files
	if wire.Kind(packet[0]) == wire.KindWant {
		var want wire.Want
		err := c.in.Read(packet, &want)
		if len(f.wanted) < 16 {
			f.wanted = append(f.wanted, want)
		}
		return err
	}
	var part wire.Part
	if err := c.in.Read(packet, &part); err != nil || f.fetch == nil {
		return err
	}
	return f.fetch.Take(&part, c.clock)
}

// exchangeFiles follows correct and confirm.
func (c *client) exchangeFiles() error {
	f := &c.files
	for _, want := range f.wanted {
		if id := want.File.ID; want.File.Sums && c.sums.holds(id) {
			want.Serve(c.sums.file(id), c.send)
		} else if !want.File.Sums && c.welcomed {
			if id > f.startID && (f.start == nil || c.clock-f.startAt > startEvery) {
				f.startID, f.start, f.startAt = id, c.makeStart(), c.clock
			}
			if id == f.startID {
				want.Serve(f.start, c.send)
			}
		}
	}
	if f.wanted = f.wanted[:0]; f.start != nil && c.clock-f.startAt > joinTime {
		f.start = nil
	}
	switch {
	case c.down.Differs != 0:
		if file := c.fetched(wire.File{Sums: true, ID: c.down.Differs}); file != nil {
			return c.sums.compare(c.down.Differs, file)
		}
	case c.down.Save > f.loaded && !c.playing:
		if file := c.fetched(wire.File{ID: c.down.Save}); file != nil {
			f.loaded, f.fetch = c.down.Save, nil
			return c.loadStart(len(c.seats), file)
		}
	}
	return nil
}

// fetched goes on asking for a file, and returns it once it is whole.
func (c *client) fetched(file wire.File) []byte {
	f := &c.files
	if f.fetch == nil || f.fetch.File != file {
		f.fetch = wire.NewFetch(file, c.clock)
	}
	if want := new(wire.Want); f.fetch.Want(want, c.clock) {
		c.send(want)
	}
	return f.fetch.Data()
}

func (c *client) makeStart() []byte {
	start, err := c.start()
	if err == nil && len(start) > wire.MaxSave {
		err = fmt.Errorf("it has %d bytes, and the limit is %d", len(start), wire.MaxSave)
	}
	if err != nil {
		return append(binary.LittleEndian.AppendUint32(nil, noStart), err.Error()...)
	}
	return start
}

// start returns the state after the confirmed ticks.
func (t *timeline) start() ([]byte, error) {
	start := bytes.NewBuffer(binary.LittleEndian.AppendUint32(nil, uint32(t.confirmed)))
	for i := range t.seats {
		start.Write(t.seats[i].before(t.confirmed))
	}
	err := t.atConfirmed(func() error { return t.save(start) })
	return start.Bytes(), err
}

// ticksOf returns the count of ticks in a start, or false if it has none.
func ticksOf(start []byte) (int, bool) {
	if len(start) < 4 || binary.LittleEndian.Uint32(start) > wire.MaxTick {
		return 0, false
	}
	return int(binary.LittleEndian.Uint32(start)), true
}

func (t *timeline) loadStart(seats int, start []byte) error {
	ticks, made := ticksOf(start)
	end := 4 + seats*(1+t.inputs.size)
	if !made || len(start) < end {
		return fmt.Errorf("a player could not save the match: %.500s", printable(string(start[min(4, len(start)):min(len(start), 1000)])))
	}
	if err := t.load(start[end:]); err != nil {
		return fmt.Errorf("the state of the match: %w", err)
	}
	t.begin(seats, ticks, start[4:end])
	return nil
}
