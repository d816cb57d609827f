package sound

import (
	"encoding/binary"
	"fmt"
	"math"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
)

// unknownSize is the least size that programs state when they write to a pipe, and cannot go back to correct it.
const unknownSize = 0x7fff0000

func readWAV(file []byte, start int) (track, error) {
	data, info, err := pcm.DecodeInterleavedBytes(file[start:])
	if err != nil {
		return track{}, err
	}
	frame, size := info.BytesPerFrame(), info.BytesPerSample()
	t := track{rate: info.SampleRate, channels: info.Channels, frames: int64(len(data) / frame)}
	if stated := info.TotalFrames; stated > uint64(t.frames) && stated*uint64(frame) < unknownSize {
		return t, fmt.Errorf("it is cut short: it has %d of its %d samples for each channel", t.frames, stated)
	}
	t.open = func() decoder {
		left, samples := data, make([]float32, block*t.channels)
		return func() ([]float32, error) {
			n := min(len(left)/frame, block) * t.channels
			toFloats(samples[:n], left, size, info.Format == wav.SampleFormatFloat)
			left = left[n*size:]
			return samples[:n], nil
		}
	}
	if err = t.check(); err == nil && info.Format == wav.SampleFormatFloat {
		err = t.checkAll()
	}
	return t, err
}

// toFloats fills samples from little-endian ones of a size in bytes.
func toFloats(samples []float32, data []byte, size int, float bool) {
	for i := range samples {
		switch b := data[i*size:]; {
		case size == 1:
			samples[i] = float32(int(b[0])-128) / (1 << 7)
		case size == 2:
			samples[i] = float32(int16(binary.LittleEndian.Uint16(b))) / (1 << 15)
		case size == 3:
			samples[i] = float32(int32(int8(b[2]))<<16|int32(binary.LittleEndian.Uint16(b))) / (1 << 23)
		case !float:
			samples[i] = float32(int32(binary.LittleEndian.Uint32(b))) / (1 << 31)
		case size == 4:
			samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(b))
		default:
			samples[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(b)))
		}
	}
}
