package sound

import (
	"bytes"
	"encoding/binary"
	"fmt"

	mp3 "github.com/hajimehoshi/go-mp3"
)

// The decoder takes any bytes for frames, a tag's too, and a cut for the end. It also plays the
// silence that an encoder adds at both ends, which is a gap in a loop. So the frames are counted here.

// mp3Frame is what the header of a frame of Layer III says.
type mp3Frame struct {
	rate, channels int
	size, sideInfo int // in bytes
	length         int // in samples for each channel
}

func mp3FrameAt(b []byte) (f mp3Frame, valid bool) {
	if len(b) < 4 || b[0] != 0xff || b[1]&0xe6 != 0xe2 {
		return f, false
	}
	version, bitRate, rate := b[1]>>3&3, b[2]>>4, b[2]>>2&3
	if version == 1 || bitRate == 0 || bitRate == 15 || rate == 3 {
		return f, false
	}
	f.rate, f.channels = [...]int{44100, 48000, 32000}[rate]/[...]int{4, 0, 2, 1}[version], 2-int(b[3]>>6)/3
	kilobits := [...]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	if f.length, f.sideInfo = 1152, 2+15*f.channels; version != 3 {
		kilobits = [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
		f.length, f.sideInfo = 576, 1+8*f.channels
	}
	f.size = f.length*125*kilobits[bitRate]/f.rate + int(b[2]>>1&1)
	return f, true
}

// Some taggers leave zeros before the first frame.
func isMP3(sound []byte) bool {
	_, valid := mp3FrameAt(bytes.TrimLeft(sound, "\x00"))
	return valid
}

func isTag(b []byte) bool {
	for _, tag := range [...]string{"TAG", "APETAGEX", "LYRICSBEGIN", "ID3"} {
		if bytes.HasPrefix(b, []byte(tag)) {
			return true
		}
	}
	return len(bytes.TrimLeft(b, "\x00")) == 0
}

func readMP3(file []byte, start int) (track, error) {
	start = len(file) - len(bytes.TrimLeft(file[start:], "\x00"))
	first, _ := mp3FrameAt(file[start:])
	t, end, count := track{rate: first.rate, channels: first.channels}, start, int64(0)
	for ; !isTag(file[end:]); count++ {
		switch f, valid := mp3FrameAt(file[end:]); {
		case len(file)-end < max(4, f.size):
			return t, fmt.Errorf("it is cut short at byte %d", end)
		case !valid:
			return t, fmt.Errorf("it is damaged at byte %d", end)
		case f.rate != t.rate || f.channels != t.channels:
			return t, fmt.Errorf("its sample rate or channels change at byte %d", end)
		default:
			end += f.size
		}
	}
	rest := file[end:]
	if bytes.HasPrefix(rest, []byte("TAG")) {
		rest = rest[min(len(rest), 128):]
	}
	if isMP3(rest[afterID3(rest):]) {
		return t, severalStreams(end)
	}
	t.frames = count * int64(first.length)
	if info, found := readMP3Info(file[start:start+first.size], first); found {
		if info.count >= count {
			return t, fmt.Errorf("it is cut short: it has %d of its %d frames", count-1, info.count)
		}
		count, start, t.skip, t.frames = count-1, start+first.size, info.before, t.frames-int64(first.length)-info.before-info.after
	}
	frames, err := repack(file[start:end], t.rate, count)
	t.open = func() decoder { return decodeMP3(frames, t.channels) }
	return t, err
}

// mp3Info is what LAME and ffmpeg write in place of a first frame: how many follow, and how
// many samples at each end are no part of the sound.
type mp3Info struct{ count, before, after int64 }

func readMP3Info(frame []byte, f mp3Frame) (info mp3Info, found bool) {
	const decoderDelay = 529
	b := frame[min(4+f.sideInfo, len(frame)):]
	if len(b) < 12 || string(b[:4]) != "Xing" && string(b[:4]) != "Info" {
		return info, false
	}
	flags, at := b[7], 8
	if flags&1 != 0 {
		info.count = int64(binary.BigEndian.Uint32(b[at:]))
	}
	for bit, size := range [...]int{4, 4, 100, 4} {
		at += size * int(flags>>bit&1)
	}
	if len(b) >= at+24 && b[at] != 0 {
		ends := binary.BigEndian.Uint32(b[at+20:])
		info.before, info.after = int64(ends>>12&0xfff)+decoderDelay, max(0, int64(ends&0xfff)-decoderDelay)
	}
	return info, true
}

func decodeMP3(frames []byte, channels int) decoder {
	// Given a Seeker, it would first read the whole file.
	d, err := mp3.NewDecoder(bytes.NewBuffer(frames))
	data, samples := make([]byte, 4*block), make([]float32, 2*block)
	return func() ([]float32, error) {
		if err != nil {
			return nil, err
		}
		n, err := d.Read(data) // always 16-bit stereo
		if toFloats(samples[:n/2], data, 2, false); channels == 1 {
			for i := range n / 4 {
				samples[i] = samples[2*i]
			}
		}
		return samples[:n/4*channels], err
	}
}
