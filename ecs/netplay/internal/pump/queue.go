package pump

import (
	"bytes"
	"encoding/binary"
)

const lengthBytes = 2

// queue holds up to maxQueued bytes of packets, each after its length. It makes room by
// dropping the oldest: a later packet says more, and the last may be a refusal.
type queue struct{ data bytes.Buffer }

func (q *queue) push(packet []byte) {
	if len(packet) == 0 {
		return
	}
	for q.data.Len()+lengthBytes+len(packet) > maxQueued {
		q.pop(nil)
	}
	var length [lengthBytes]byte
	binary.LittleEndian.PutUint16(length[:], uint16(len(packet)))
	q.data.Write(length[:])
	q.data.Write(packet)
}

// pop returns 0 if the queue is empty.
func (q *queue) pop(buffer []byte) int {
	if q.data.Len() == 0 {
		return 0
	}
	length := binary.LittleEndian.Uint16(q.data.Next(lengthBytes))
	return copy(buffer, q.data.Next(int(length)))
}
