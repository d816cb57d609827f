package render

import "math"

// endless stands for no end to a span. A sum of three fits in 32 bits.
const endless = 1 << 29

// span is the whole numbers from first to before end.
type span struct{ first, end int }

// spanOf returns the numbers of count things, or of all their repeats.
func spanOf(count int, repeated bool) span {
	if repeated {
		return span{-endless, endless}
	}
	return span{0, count}
}

func (s span) within(o span) span { return span{max(s.first, o.first), min(s.end, o.end)} }

func (s span) count() int { return max(s.end-s.first, 0) }

func (s span) nth(n int, backwards bool) int {
	if backwards {
		return s.end - 1 - n
	}
	return s.first + n
}

// reach is where a picture lies along one axis of a view that goes from 0 to length.
type reach struct{ low, high, length float64 }

// steps returns the multiples of step by which it could be moved and be in view.
func (r reach) steps(step float64) span {
	first, end := math.Floor((min(r.length, 0)-r.high)/step)+1, math.Ceil((max(r.length, 0)-r.low)/step)
	if !(first < end) {
		return span{}
	}
	clamp := func(n float64) int { return int(min(max(n, -endless), endless)) }
	return span{clamp(first), clamp(end)}
}
