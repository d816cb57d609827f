package sound

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The decoder takes some frames at 22,050 Hz to be a byte shorter than they are, which makes
// noise, and refuses the rates below 16,000 Hz. So at those rates it is given the same data in
// frames of 160 kbit/s, whose size it gets right. 11,025 and 12,000 Hz have the bands of 16,000.

// repack returns frames that the decoder reads rightly. There are count, all of one rate.
func repack(frames []byte, rate int, count int64) ([]byte, error) {
	var header [3]byte
	switch rate {
	case 8000:
		return nil, errors.New("its rate of 8,000 Hz is below the least of 11,025; save it as WAV or Ogg Vorbis")
	case 11025, 12000:
		header = [3]byte{0xff, 0xf3, 0xe8}
	case 22050:
		header = [3]byte{0xff, 0xf3, 0xe0}
	default:
		return frames, nil
	}
	roomy, _ := mp3FrameAt(append(header[:], 0))
	if count*int64(roomy.size) > maxFile {
		return nil, fmt.Errorf("it has %d frames, and the limit at its rate is %d", count, maxFile/roomy.size)
	}
	// A frame's data may begin up to 255 bytes back, in the room that earlier frames left.
	// from and to are that room of all the frames, joined.
	var from, to, sides []byte
	var f mp3Frame
	for n := 0; len(frames) > 0; n, frames = n+1, frames[f.size:] {
		f, _ = mp3FrameAt(frames)
		at := 4 + 2*int(^frames[1]&1) // after a CRC
		side, room := frames[at:at+f.sideInfo], roomy.size-4-f.sideInfo
		begin, size := len(from)-int(side[0]), (dataBits(side, f.channels)+7)/8
		from = append(from, frames[at+f.sideInfo:f.size]...)
		to = append(to, make([]byte, max(0, n*room-255-len(to)))...)
		sides = append(append(append(sides, header[:]...), frames[3], byte(n*room-len(to))), side[1:]...)
		if begin < 0 { // it was cut from a longer file, with its data
			clear(sides[len(sides)-len(side):])
			continue
		}
		if begin+size > len(from) || len(to)+size > (n+1)*room {
			return nil, fmt.Errorf("frame %d has more data than room", n)
		}
		to = append(to, from[begin:begin+size]...)
	}
	head := 4 + f.sideInfo
	room, packed := roomy.size-head, make([]byte, int(count)*roomy.size)
	for n := range int(count) {
		copy(packed[n*roomy.size:], sides[n*head:][:head])
		copy(packed[n*roomy.size+head:][:room], to[min(n*room, len(to)):])
	}
	return packed, nil
}

// dataBits adds up the lengths in the side information of a frame of MPEG-2.
func dataBits(side []byte, channels int) (bits int) {
	for c := range channels {
		at := 8 + channels + 63*c
		bits += int(binary.BigEndian.Uint32(side[at/8:]) >> (20 - at%8) & 0xfff)
	}
	return bits
}
