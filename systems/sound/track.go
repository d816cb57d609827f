package sound

import (
	"errors"
	"fmt"
	"io"
)

// maxSample leaves room for a synthesised sum, keeps a mix finite, and
// catches samples that are still in the range of an integer.
const maxSample = 16

// track is a sound at its own rate, in any format.
type track struct {
	rate, channels int
	// It is the frames that a decoder gives after the first skip. Encoders add some at both ends.
	skip, frames int64
	open         func() decoder
}

// decoder returns the next whole frames, which may be none. They last until the next call.
type decoder func() ([]float32, error)

func (t *track) check() error {
	switch {
	case t.rate < 1 || t.rate > maxRate:
		return fmt.Errorf("the sample rate is %d, but must be from 1 to %d", t.rate, maxRate)
	case t.channels != 1 && t.channels != 2:
		return fmt.Errorf("there are %d channels, but must be 1 or 2", t.channels)
	case t.frames <= 0:
		return errors.New("there are no samples")
	case t.frames > 1<<32:
		return fmt.Errorf("there are %d samples for each channel, and the limit is %d", t.frames, int64(1<<32))
	}
	return nil
}

func checkSamples(samples []float32, first int64) error {
	for i, s := range samples {
		if !(s >= -maxSample && s <= maxSample) {
			return fmt.Errorf("sample %d is %v, but full scale is -1 to 1", first+int64(i), s)
		}
	}
	return nil
}

// playing is one pass through a track.
type playing struct {
	*track
	decode decoder
	at     int64 // frames decoded, less those to skip
}

func (t *track) play() playing { return playing{track: t, at: -t.skip} }

// next returns at least one frame, or io.EOF after the last.
func (p *playing) next() (samples []float32, err error) {
	defer damaged(&err)
	if p.decode == nil {
		p.decode = p.open()
	}
	for channels := int64(p.channels); p.at < p.frames; {
		if samples, err = p.decode(); errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("it is cut short: it has %d of its %d samples for each channel", max(p.at, 0), p.frames)
		} else if err != nil {
			return nil, fmt.Errorf("%.2f seconds in: %w", float64(max(p.at, 0))/float64(p.rate), err)
		}
		first := p.at
		p.at += int64(len(samples)) / channels
		if from, to := max(first, 0), min(p.at, p.frames); from < to {
			samples = samples[(from-first)*channels : (to-first)*channels]
			return samples, checkSamples(samples, from*channels)
		}
	}
	return nil, io.EOF
}

// damaged turns a panic into an error. The decoders index their tables with numbers from the file.
func damaged(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("it is damaged: %v", p)
	}
}

// checkAll decodes the whole track, and keeps none of it.
func (t *track) checkAll() (err error) {
	for p := t.play(); err == nil; {
		_, err = p.next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
