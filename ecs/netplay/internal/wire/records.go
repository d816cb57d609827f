package wire

import "bytes"

// A record is what one seat did in one tick: one of these, and then its input, which is zero unless Given.
const (
	Absent byte = iota
	// Missed is for a player whose input came too late, and who is taken to have changed nothing.
	Missed
	Given
	// same stands in a run for the record before it.
	same
)

// Log holds one seat's latest records.
type Log struct {
	records []byte
	size    int
}

// NewLog returns room for the records of some ticks.
func NewLog(ticks, inputSize int) Log { return Log{make([]byte, ticks*(1+inputSize)), 1 + inputSize} }

// At returns the place of a tick's record, which is also that of others long before and after.
func (l Log) At(tick int) []byte {
	i := tick % (len(l.records) / l.size) * l.size
	return l.records[i : i+l.size : i+l.size]
}

// WriteRun adds as many as fit of a seat's records from first to end, and returns the tick after them.
func (c *Coder) WriteRun(seat, first, end int, l Log) int {
	const header = 1 + 5 + 1
	count := min(end-first, (MaxPacket-len(c.packet)-header)/l.size, 127)
	if count <= 0 {
		return first
	}
	c.run(&seat, &first, &count)
	var before []byte
	for tick := first; tick < first+count; tick++ {
		switch record := l.At(tick); {
		case bytes.Equal(record, before):
			c.packet = append(c.packet, same)
		case record[0] == Given:
			c.packet, before = append(c.packet, record...), record
		default:
			c.packet, before = append(c.packet, record[0]), record
		}
	}
	return first + count
}

func (c *Coder) run(seat, first, count *int) {
	number(c, seat, MaxSeats-1)
	number(c, first, MaxTick)
	number(c, count, 127)
}

// ReadRuns calls take with each record in the rest of the packet, in order.
func (c *Coder) ReadRuns(inputSize int, take func(seat, tick int, record []byte)) error {
	record := c.record[:1+inputSize]
	for len(c.packet) > 0 && !c.bad {
		var seat, first, count int
		c.run(&seat, &first, &count)
		for i := 0; i < count && !c.bad; i++ {
			var kind uint8
			if number(c, &kind, same); kind == same {
				c.bad = c.bad || i == 0
			} else if clear(record); kind == Given {
				record[0] = kind
				c.fixed(record[1:])
			} else {
				record[0] = kind
			}
			if !c.bad {
				take(seat, first+i, record)
			}
		}
	}
	return c.err()
}
