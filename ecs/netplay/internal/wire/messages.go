package wire

import (
	"math"
	"time"
)

// Version is that of the protocol. The layouts of Ask and Refusal, and the start of Hello, never change.
const Version = 1

// Kind is a packet's first byte.
type Kind uint8

// The kinds.
const (
	KindAsk Kind = 1 + iota
	KindAnswer
	KindHello
	KindRefusal
	KindUp
	KindDown
	KindWant
	KindPart
	KindBye
)

// Ask asks a relay about the room.
type Ask struct{ Version int }

// Answer tells of the room.
type Answer struct {
	Players int
	About   string
}

// Hello asks to join, until a Down or a Refusal comes.
type Hello struct {
	Version         int
	Spectate        bool
	Players, Quorum int // 0 leaves them to the room
	InputSize       int
	Step            time.Duration
	Key             [16]byte
	// These are hashes, on which peers must agree. Build is 0 if it is not known.
	Build, Input, Systems, Pools uint64
	// Start is a digest of the world, which is Loaded if it has ever ticked.
	Start       uint64
	Loaded      bool
	Name, About string
}

// Refusal ends a connection.
type Refusal struct{ Why string }

// Up is what a session sends in each tick, followed by the latest of its own input.
type Up struct {
	Clock  uint16 // the session's, in milliseconds
	Loaded int    // the ID of the save that it has loaded, or 0
	Seats  int
	// It has each seat's records before Have. A seat's bit in Gaps says that it has later ones too.
	Have [MaxSeats]int
	Gaps uint8
	// Sum is a digest of the confirmed ticks of a block, or Block is 0.
	Block int
	Sum   uint64
}

// Down is what a relay sends in each tick, followed by the latest of every seat's records.
type Down struct {
	Playing     bool
	Seat, Seats int           // a spectator's Seat is MaxSeats
	Waiting     int           // for this many more players
	Clock       time.Duration // the room's
	Echo        uint16        // the latest Up's Clock, plus the time since it came
	Save        int           // the ID of a save to fetch and load, or 0
	Differs     int           // a block whose sums the session is to fetch and compare, or 0
}

// Want asks for some chunks of a file.
type Want struct {
	File   File
	Count  int
	Chunks [12]int
}

// Part is one chunk of a file.
type Part struct {
	File        File
	Size, Chunk int
	Data        []byte
}

// Bye frees a seat sooner than silence would.
type Bye struct{}

// Kind returns KindAsk.
func (*Ask) Kind() Kind { return KindAsk }

// Kind returns KindAnswer.
func (*Answer) Kind() Kind { return KindAnswer }

// Kind returns KindHello.
func (*Hello) Kind() Kind { return KindHello }

// Kind returns KindRefusal.
func (*Refusal) Kind() Kind { return KindRefusal }

// Kind returns KindUp.
func (*Up) Kind() Kind { return KindUp }

// Kind returns KindDown.
func (*Down) Kind() Kind { return KindDown }

// Kind returns KindWant.
func (*Want) Kind() Kind { return KindWant }

// Kind returns KindPart.
func (*Part) Kind() Kind { return KindPart }

// Kind returns KindBye.
func (*Bye) Kind() Kind { return KindBye }

func (m *Ask) code(c *Coder)     { number(c, &m.Version, math.MaxInt32) }
func (m *Refusal) code(c *Coder) { c.text(&m.Why) }
func (*Bye) code(*Coder)         {}

func (m *Answer) code(c *Coder) {
	number(c, &m.Players, MaxSeats)
	c.text(&m.About)
}

func (m *Hello) code(c *Coder) {
	if number(c, &m.Version, math.MaxInt32); m.Version != Version {
		return
	}
	c.flag(&m.Spectate)
	number(c, &m.Players, MaxSeats)
	number(c, &m.Quorum, MaxSeats)
	number(c, &m.InputSize, MaxInput)
	number(c, &m.Step, time.Hour)
	c.fixed(m.Key[:])
	for _, h := range [...]*uint64{&m.Build, &m.Input, &m.Systems, &m.Pools, &m.Start} {
		c.hash(h)
	}
	c.flag(&m.Loaded)
	c.text(&m.Name)
	c.text(&m.About)
}

func (m *Up) code(c *Coder) {
	number(c, &m.Clock, math.MaxUint16)
	number(c, &m.Loaded, MaxTick)
	number(c, &m.Seats, MaxSeats)
	for i := range m.Seats {
		number(c, &m.Have[i], MaxTick)
	}
	number(c, &m.Gaps, math.MaxUint8)
	number(c, &m.Block, MaxTick)
	c.hash(&m.Sum)
}

func (m *Down) code(c *Coder) {
	c.flag(&m.Playing)
	number(c, &m.Seat, MaxSeats)
	number(c, &m.Seats, MaxSeats)
	number(c, &m.Waiting, MaxSeats)
	number(c, &m.Clock, 365*24*time.Hour)
	number(c, &m.Echo, math.MaxUint16)
	number(c, &m.Save, MaxTick)
	number(c, &m.Differs, MaxTick)
}

func (m *Want) code(c *Coder) {
	m.File.code(c)
	number(c, &m.Count, len(m.Chunks))
	for i := range m.Count {
		number(c, &m.Chunks[i], MaxSave/chunkSize)
	}
}

func (m *Part) code(c *Coder) {
	m.File.code(c)
	number(c, &m.Size, m.File.limit())
	number(c, &m.Chunk, MaxSave/chunkSize)
	c.bytes(&m.Data, chunkSize)
}
