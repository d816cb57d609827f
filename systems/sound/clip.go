package sound

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

const (
	// mixRate is how many frames a mixer makes in a second. A frame is one sample for each channel.
	mixRate = 48000
	// maxRate is twice what studios use. A filter's length grows with the rate.
	maxRate = 768000
	// maxFrames is the most that NewClip takes.
	maxFrames = 1 << 25
	// longestHeld is the longest clip that is decoded at once, in seconds.
	longestHeld = 20
)

// Clip is a sound. It never changes, so any number of voices and mixers can share it.
//
// One of up to 20 seconds is decoded once, and held at 48,000 Hz and 4 bytes a
// sample. A longer one is held as it was given, and decoded while it plays.
type Clip struct {
	track
	length int64 // in the mixer's frames
	// samples is nil if the clip streams. In a loop, head and foot stand for its two
	// ends, since there the filter must hear the other end and not silence.
	samples, head, foot []float32
}

// NewClip returns a clip with a copy of samples, of which each channel has rate a second,
// up to 768,000. There are 1 or 2 channels; with 2, left and right alternate. Full
// scale is -1 to 1, and a sample that is NaN or beyond ±16 is an error.
func NewClip(rate, channels int, samples []float32) (*Clip, error) {
	t, err := trackOf(rate, channels, samples)
	if err != nil {
		return nil, fmt.Errorf("sound: %w", err)
	}
	return newClip(t) // whose errors are those of damaged files
}

func trackOf(rate, channels int, samples []float32) (track, error) {
	t := track{rate: rate, channels: channels, frames: int64(len(samples) / max(channels, 1))}
	switch err := t.check(); {
	case err != nil:
		return t, err
	case len(samples)%channels != 0:
		return t, fmt.Errorf("%d samples do not divide between 2 channels", len(samples))
	case t.frames > maxFrames:
		return t, fmt.Errorf("there are %d samples for each channel, and the limit is %d", t.frames, maxFrames)
	}
	samples = slices.Clone(samples)
	t.open = func() decoder {
		left := samples
		return func() (some []float32, err error) {
			n := min(len(left), 2*block)
			some, left = left[:n], left[n:]
			return some, nil
		}
	}
	return t, checkSamples(samples, 0)
}

func newClip(t track) (*Clip, error) {
	c := &Clip{track: t, length: max(1, (t.frames*mixRate+int64(t.rate/2))/int64(t.rate))}
	source := t.play()
	if t.frames > longestHeld*int64(t.rate) {
		_, err := source.next()
		return c, err
	}
	samples := make([]float32, 0, min(t.frames, longestHeld*mixRate)*int64(t.channels)) // the stated length may be false
	for {
		some, err := source.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		samples = append(samples, some...)
	}
	c.open = nil
	c.hold(samples)
	return c, nil
}

// hold stretches the samples over a whole number of the mixer's frames, so that they loop.
func (c *Clip) hold(samples []float32) {
	if c.channels == 2 && bothSidesAlike(samples) {
		for i := range c.frames {
			samples[i] = samples[2*i]
		}
		c.channels, samples = 1, samples[:c.frames]
	}
	if c.rate == mixRate {
		c.samples = slices.Clone(samples)
		return
	}
	r := newResampler(c.channels, c.frames, c.length)
	edge := min(r.reach(), c.length)
	c.samples, c.head, c.foot = r.stretch(samples, 0, c.length, false), r.stretch(samples, 0, edge, true), r.stretch(samples, c.length-edge, c.length, true)
}

func bothSidesAlike(samples []float32) bool {
	for i := 0; i+1 < len(samples); i += 2 {
		if samples[i] != samples[i+1] {
			return false
		}
	}
	return true
}

// from returns some of the held samples, from a frame on.
func (c *Clip) from(frame int64, loop bool) []float32 {
	i, foot := int(frame)*c.channels, len(c.samples)-len(c.foot)
	switch {
	case !loop:
		return c.samples[i:]
	case i < len(c.head):
		return c.head[i:]
	case i >= foot:
		return c.foot[i-foot:]
	}
	return c.samples[i:foot]
}

// Duration returns how long the clip takes to play once.
func (c *Clip) Duration() time.Duration {
	if c.frames == 0 {
		return 0
	}
	return time.Duration(c.frames) * time.Second / time.Duration(c.rate)
}
