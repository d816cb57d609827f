package sound

import (
	"errors"
	"io"
	"slices"
)

// block is the most frames that are mixed at a time.
const block = 1024

// stream is one voice's decoding of a long clip. Only Mix touches it.
type stream struct {
	source    playing
	loop      bool
	resampler *resampler // nil if the clip is at the mixer's rate
	// ready holds the mixer's frames from first on. They are counted on through the turns of a loop.
	ready       []float32
	first, from int64
	err         error
}

func newStream(c *Clip, loop bool) *stream { return &stream{source: c.play(), loop: loop} }

// fill makes a block ready, from s.from on. After the clip's end or an error, that is silence.
func (s *stream) fill() {
	channels := s.source.channels
	if s.resampler == nil && s.source.rate != mixRate {
		s.resampler = newResampler(channels, int64(s.source.rate), mixRate)
	}
	for {
		past := min(s.from-s.first, int64(len(s.ready)/channels))
		s.ready, s.first = slices.Delete(s.ready, 0, int(past)*channels), s.first+past
		had := len(s.ready)
		if had >= block*channels {
			return
		}
		if s.resampler == nil {
			s.ready = append(s.ready, s.next()...)
		} else if s.ready = s.resampler.appendTo(s.ready, block); len(s.ready) == had {
			s.resampler.write(s.next())
		}
	}
}

var silence [2 * block]float32

func (s *stream) next() []float32 {
	for s.err == nil {
		samples, err := s.source.next()
		if err == nil {
			return samples
		}
		if !errors.Is(err, io.EOF) {
			s.err = err
		} else if !s.loop {
			break
		}
		s.source = s.source.play()
	}
	return silence[:]
}
