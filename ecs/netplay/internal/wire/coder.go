// Package wire is the packets that sessions and relays exchange. It may not know a world.
//
// A packet is its Kind in one byte, and then a message. Up and Down are followed by runs of
// records. Any packet may be lost, repeated or late, so each says how things stand, and
// none says what has changed.
package wire

import (
	"encoding/binary"
	"errors"
)

// The limits of the protocol.
const (
	MaxPacket = 1100
	MaxSeats  = 8
	MaxInput  = 32 // bytes
	MaxTick   = 1 << 30
	MaxText   = 256
)

// ErrBad is for a packet that no session or relay would send.
var ErrBad = errors.New("a packet is malformed")

// Coder writes or reads one packet. A message is described once, for both.
type Coder struct {
	packet  []byte // what has been written, or what is left to read
	reading bool
	bad     bool
	record  [1 + MaxInput]byte
}

// Message is the fixed part of a packet.
type Message interface {
	Kind() Kind
	code(*Coder)
}

// Write begins a packet in the memory of c's last one.
func (c *Coder) Write(m Message) {
	if c.reading = false; c.packet == nil {
		c.packet = make([]byte, 0, MaxPacket)
	}
	c.packet = append(c.packet[:0], byte(m.Kind()))
	m.code(c)
}

// Packet returns what has been written.
func (c *Coder) Packet() []byte { return c.packet }

// Read fills m, whose kind the packet has. What m refers to lasts as long as the packet.
func (c *Coder) Read(packet []byte, m Message) error {
	c.packet, c.reading, c.bad = packet[1:], true, false
	m.code(c)
	return c.err()
}

func (c *Coder) err() error {
	if c.bad {
		return ErrBad
	}
	return nil
}

// number codes a whole number from 0 to most. A bad one is read as 0.
func number[T ~int | ~int64 | ~uint8 | ~uint16](c *Coder, x *T, most T) {
	if !c.reading {
		c.packet = binary.AppendUvarint(c.packet, uint64(*x))
		return
	}
	value, size := binary.Uvarint(c.packet)
	if size <= 0 || value > uint64(most) {
		value, size, c.bad = 0, len(c.packet), true
	}
	*x, c.packet = T(value), c.packet[size:]
}

func (c *Coder) flag(on *bool) {
	var x uint8
	if *on {
		x = 1
	}
	number(c, &x, 1)
	*on = x == 1
}

// fixed codes exactly len(b) bytes.
func (c *Coder) fixed(b []byte) {
	if !c.reading {
		c.packet = append(c.packet, b...)
		return
	}
	n := copy(b, c.packet)
	c.packet, c.bad = c.packet[n:], c.bad || n < len(b)
}

func (c *Coder) hash(x *uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], *x)
	c.fixed(b[:])
	*x = binary.LittleEndian.Uint64(b[:])
}

func (c *Coder) bytes(b *[]byte, most int) {
	n := len(*b)
	if number(c, &n, most); !c.reading {
		c.fixed(*b)
		return
	}
	if n > len(c.packet) {
		n, c.bad = 0, true
	}
	*b, c.packet = c.packet[:n], c.packet[n:]
}

func (c *Coder) text(s *string) {
	b := []byte(*s)
	c.bytes(&b, MaxText)
	*s = string(b)
}
