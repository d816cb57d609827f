package sound

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/pools"
)

func tone(rate int, pitch, seconds float64) []float32 {
	samples := make([]float32, int(seconds*float64(rate)))
	for i := range samples {
		samples[i] = float32(0.5 * math.Cos(2*math.Pi*pitch*float64(i)/float64(rate)))
	}
	return samples
}

// errorFrom returns how far a mix, after some frames, is at worst from a tone on each side.
func errorFrom(mixed []float32, rate, skip int, pitches [2]float64, level float64) (worst float64) {
	for i := 2 * skip; i < len(mixed); i++ {
		worst = max(worst, math.Abs(float64(mixed[i])-level*math.Cos(2*math.Pi*pitches[i%2]*float64(i/2)/float64(rate))))
	}
	return worst
}

func TestAToneKeepsItsShapeOrIsTooHighToHear(t *testing.T) {
	for _, c := range []struct {
		rate         int
		pitch, level float64
	}{
		{96000, 43000, 0}, {96000, 24100, 0}, {192000, 60000, 0}, {88200, 30000, 0},
		{96000, 19000, 0.5}, {44100, 18000, 0.5}, {22050, 9000, 0.5}, {8000, 440, 0.5}, {maxRate, 1000, 0.5},
	} {
		m := mixer(1, pools.Reject)
		m.Play(must(NewClip(c.rate, 1, tone(c.rate, c.pitch, 0.1))), 1, 0)
		if worst := errorFrom(mix(m, 4000), mixRate, 400, [2]float64{c.pitch, c.pitch}, c.level); worst > 0.0005 {
			t.Errorf("%+v: it is off by %v", c, worst)
		}
	}
}

func TestALoopHasNoSeamAtAnyRateOrLength(t *testing.T) {
	for _, rate := range []int{8000, 44100, mixRate, 96000} {
		for _, seconds := range []float64{0.01, 0.5, longestHeld + 1} {
			if testing.Short() && seconds > 1 && rate != 8000 {
				continue
			}
			m, clip := mixer(1, pools.Reject), must(NewClip(rate, 1, tone(rate, 500, seconds)))
			m.Loop(clip, 1, 0)
			if worst := errorFrom(mix(m, int((seconds+1)*mixRate)), mixRate, 400, [2]float64{500, 500}, 0.5); worst > 0.0005 || (clip.samples == nil) != (seconds > longestHeld) {
				t.Errorf("%v s at %d Hz: it is off by %v, and holds %d samples", seconds, rate, worst, len(clip.samples))
			}
		}
	}
}

func TestAClipEndsOnTime(t *testing.T) {
	for _, seconds := range []int{1, longestHeld + 1} {
		m := mixer(1, pools.Reject)
		v := m.Play(must(NewClip(11025, 1, make([]float32, 11025*seconds))), 1, 0)
		if mix(m, mixRate*seconds-1); !v.Playing() {
			t.Fatal("it ended early")
		}
		if mix(m, 1); v.Playing() {
			t.Fatal("it ended late")
		}
	}
}

func TestAPlayerOfAnotherRateGetsTheSameSound(t *testing.T) {
	for _, rate := range []int{22050, 44100, 96000} {
		m := mixer(1, pools.Reject)
		m.Loop(mono(tone(mixRate, 5000, 0.1)...), 1, 0)
		r, data, got := newReader(m, rate), make([]byte, 8*5000), make([]float32, 2*5000)
		for p := data; len(p) > 0; {
			p = p[must(r.Read(p[:min(len(p), 1000)])):]
		}
		must(binary.Decode(data, binary.LittleEndian, got))
		if worst := errorFrom(got, rate, 400, [2]float64{5000, 5000}, 0.5); worst > 0.0005 {
			t.Errorf("%d Hz: it is off by %v", rate, worst)
		}
	}
}
