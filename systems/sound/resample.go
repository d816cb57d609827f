package sound

import (
	"math"
	"slices"
	"sync"
)

// The filter is a windowed sinc. It keeps what is below 0.83 of the highest pitch that both
// rates can hold, and takes at least 70 dB from what is above that pitch. Ebitengine's resampler
// would fold that down into what is heard.
const (
	filterTaps, filterPhases = 64, 2048 // when the rate goes up
	cutoff                   = 0.915
)

// filter is a row of weights for each place between two frames.
type filter struct {
	taps, phases int
	weights      []float32
}

var upFilter = sync.OnceValue(func() filter { return newFilter(1) })

// newFilter returns the filter for a rate that is divided by ratio.
func newFilter(ratio float64) filter {
	f := filter{taps: 4 * int(math.Ceil(filterTaps*ratio/4)), phases: int(math.Ceil(filterPhases / ratio))}
	f.weights = make([]float32, (f.phases+1)*f.taps)
	for phase := range f.phases + 1 {
		row, sum := f.weights[phase*f.taps:][:f.taps], float32(0)
		for i := range row {
			x := float64(i+1-f.taps/2) - float64(phase)/float64(f.phases)
			c := math.Cos(2 * math.Pi * x / float64(f.taps))
			weight := 0.34 + 0.5*c + 0.16*c*c // Blackman's window
			if angle := math.Pi * x * cutoff / ratio; angle != 0 {
				weight *= math.Sin(angle) / angle
			}
			row[i] = float32(weight)
			sum += row[i]
		}
		for i := range row {
			row[i] /= sum
		}
	}
	return f
}

// resampler makes out frames from every in.
type resampler struct {
	filter
	in, out int64
	// Each channel's samples begin with the first under the filter, whose middle is part/out past one of them.
	held [][]float32
	part int64
}

func newResampler(channels int, in, out int64) *resampler {
	r := &resampler{in: in, out: out, held: make([][]float32, channels)}
	if in > out {
		r.filter = newFilter(float64(in) / float64(out))
	} else {
		r.filter = upFilter()
	}
	for c := range r.held {
		r.held[c] = make([]float32, r.taps/2-1, r.taps+8*block)
	}
	return r
}

// reach returns how many frames of the result, on either side, one frame affects.
func (r *resampler) reach() int64 { return int64(r.taps/2+1)*r.out/r.in + 1 }

func (r *resampler) write(samples []float32) {
	for c := range r.held {
		for i := c; i < len(samples); i += len(r.held) {
			r.held[c] = append(r.held[c], samples[i])
		}
	}
}

// appendTo appends as many frames as it can, up to most.
func (r *resampler) appendTo(dst []float32, most int) []float32 {
	first, step, rest, toPhase := 0, int(r.in/r.out), r.in%r.out, float64(r.phases)/float64(r.out)
	for ; most > 0 && first+r.taps <= len(r.held[0]); most-- {
		row := r.weights[int(float64(r.part)*toPhase+0.5)*r.taps:][:r.taps]
		for _, held := range r.held {
			dst = append(dst, dot(row, held[first:]))
		}
		if first, r.part = first+step, r.part+rest; r.part >= r.out {
			first, r.part = first+1, r.part-r.out
		}
	}
	for c, held := range r.held {
		r.held[c] = slices.Delete(held, 0, first)
	}
	return dst
}

func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for b = b[:len(a)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	return s0 + s1 + s2 + s3
}

// stretch returns frames from to to of the result for a whole sound, which has silence
// on both sides, or in a loop, itself.
func (r *resampler) stretch(samples []float32, from, to int64, loop bool) []float32 {
	channels, half := int64(len(r.held)), int64(r.taps/2)
	first, end := from*r.in/r.out+1-half, to*r.in/r.out+1+half
	r.part = from * r.in % r.out
	for c := range channels {
		held := make([]float32, end-first)
		for i := range held {
			if frame := first + int64(i); frame >= 0 && frame < r.in {
				held[i] = samples[frame*channels+c]
			} else if loop {
				held[i] = samples[(frame%r.in+r.in)%r.in*channels+c]
			}
		}
		r.held[c] = held
	}
	return r.appendTo(make([]float32, 0, (to-from)*channels), int(to-from))
}
