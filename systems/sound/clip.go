package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"
)

const (
	// maxFrames is the longest clip. A frame is one sample for each channel.
	maxFrames = 1 << 25
	// maxSample leaves room for a synthesised sum, keeps a mix finite, and
	// catches samples that are still in the range of an integer.
	maxSample = 16
	// frameBytes is the size of the stereo float32 frames that Ebitengine's
	// decoders give and its players take.
	frameBytes = 8
)

// Clip is a sound in memory, at 4 bytes a sample. It never changes, so any
// number of voices and mixers can share it. It has at most 33,554,432 samples
// for each channel, which is over 11 minutes at 48,000 Hz.
type Clip struct {
	samples        []float32
	rate, channels int
	frames         int
}

// NewClip returns a clip with a copy of samples, of which each channel has rate
// a second. There are 1 or 2 channels; with 2, left and right alternate. Full
// scale is -1 to 1, and a sample that is NaN or beyond ±16 is an error.
func NewClip(rate, channels int, samples []float32) (*Clip, error) {
	c, err := newClip(rate, channels, samples)
	if err != nil {
		return nil, fmt.Errorf("sound: %w", err)
	}
	c.samples = slices.Clone(samples)
	return c, nil
}

func newClip(rate, channels int, samples []float32) (*Clip, error) {
	switch {
	case rate < 1 || rate > math.MaxInt32:
		return nil, fmt.Errorf("the sample rate is %d, but must be from 1 to %d", rate, math.MaxInt32)
	case channels != 1 && channels != 2:
		return nil, fmt.Errorf("there are %d channels, but must be 1 or 2", channels)
	case len(samples) == 0:
		return nil, errors.New("there are no samples")
	case len(samples)%channels != 0:
		return nil, fmt.Errorf("%d samples do not divide between 2 channels", len(samples))
	case len(samples)/channels > maxFrames:
		return nil, tooLong(int64(len(samples) / channels))
	}
	for i, s := range samples {
		if !(s >= -maxSample && s <= maxSample) {
			return nil, fmt.Errorf("sample %d is %v, but full scale is -1 to 1", i, s)
		}
	}
	return &Clip{samples: samples, rate: rate, channels: channels, frames: len(samples) / channels}, nil
}

func tooLong(frames int64) error {
	return fmt.Errorf("it is too long: %d samples for each channel, and the limit is %d", frames, maxFrames)
}

// Decode returns the clip in the bytes of a WAV file (8- or 16-bit PCM) or an
// Ogg Vorbis file, mono or stereo, at any sample rate. It does not keep file.
func Decode(file []byte) (*Clip, error) {
	var kind string
	var open func(io.Reader) (stream, error)
	switch {
	case bytes.HasPrefix(file, []byte("RIFF")):
		kind, open = "8- or 16-bit PCM WAV", func(r io.Reader) (stream, error) { return wav.DecodeF32(r) }
	case bytes.HasPrefix(file, []byte("OggS")):
		kind, open = "Ogg Vorbis", func(r io.Reader) (stream, error) { return vorbis.DecodeF32(r) }
	default:
		return nil, fmt.Errorf("sound: a file that starts with %q is neither WAV nor Ogg Vorbis: convert it to one of those", file[:min(4, len(file))])
	}
	c, err := decode(file, open)
	if err != nil {
		return nil, fmt.Errorf("sound: cannot read the file as %s: %w", kind, err)
	}
	return c, nil
}

// stream is what Ebitengine's decoders have in common.
type stream interface {
	io.Reader
	Length() int64
	SampleRate() int
}

func decode(file []byte, open func(io.Reader) (stream, error)) (c *Clip, err error) {
	// The Vorbis decoder indexes its tables with numbers from the file.
	defer func() {
		if p := recover(); p != nil {
			c, err = nil, fmt.Errorf("it is damaged: %v", p)
		}
	}()
	s, err := open(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	stated := s.Length() / frameBytes
	if stated > maxFrames {
		return nil, tooLong(stated)
	}
	// The stated length may be false, so memory follows what is really there.
	var samples []float32
	buffer := make([]byte, 4096*frameBytes)
	for err == nil {
		var n int
		n, err = s.Read(buffer)
		for i := 0; i+4 <= n; i += 4 {
			samples = append(samples, math.Float32frombits(binary.LittleEndian.Uint32(buffer[i:])))
		}
		if len(samples)/2 > maxFrames {
			return nil, tooLong(int64(len(samples) / 2))
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if got := int64(len(samples) / 2); got < stated {
		return nil, fmt.Errorf("it is cut short: it has %d of its %d samples for each channel", got, stated)
	}
	channels, samples := compact(samples)
	return newClip(s.SampleRate(), channels, samples)
}

// compact copies stereo samples to a slice that just fits, with one channel if
// the two are the same, as they are when a decoder has doubled a mono file.
func compact(stereo []float32) (channels int, samples []float32) {
	for i := 0; i+1 < len(stereo); i += 2 {
		if stereo[i] != stereo[i+1] {
			return 2, slices.Clone(stereo)
		}
	}
	samples = make([]float32, len(stereo)/2)
	for i := range samples {
		samples[i] = stereo[2*i]
	}
	return 1, samples
}

// Duration returns how long the clip takes to play once.
func (c *Clip) Duration() time.Duration {
	if c.frames == 0 {
		return 0
	}
	return time.Duration(c.frames) * time.Second / time.Duration(c.rate)
}

func (c *Clip) frame(i int64) stereo {
	if c.channels == 1 {
		return stereo{c.samples[i], c.samples[i]}
	}
	return stereo{c.samples[2*i], c.samples[2*i+1]}
}
