package sound

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/pools"
)

// wave returns a WAV file. Format 1 is PCM.
func wave(format, channels uint16, rate uint32, bits uint16, samples any) []byte {
	size, block := uint32(binary.Size(samples)), channels*bits/8
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), format, channels, rate, rate * uint32(block), block, bits,
		[]byte("data"), size, samples,
	} {
		file = must(binary.Append(file, binary.LittleEndian, field))
	}
	return file
}

func TestAWavPlaysItsSamples(t *testing.T) {
	m := mixer(1, pools.Reject)
	m.Play(must(Decode(wave(1, 2, 48000, 16, []int16{16384, -8192, -32768, 0}))), 1, 0)
	expect(t, m, 0.5, -0.25, -1, 0, 0, 0)
	m.Play(must(Decode(wave(1, 1, 24000, 16, []int16{16384, -16384}))), 1, 0)
	expect(t, m, 0.5, 0.5, 0, 0, -0.5, -0.5, -0.25, -0.25, 0, 0)
	c := must(Decode(wave(1, 1, 8000, 8, []uint8{0, 128, 192, 255})))
	for i, want := range []float32{-1, 0, 0.5, 1} {
		if math.Abs(float64(c.samples[i]-want)) > 0.01 || c.channels != 1 || c.Duration() != 500*time.Microsecond {
			t.Fatalf("decoded %+v", c)
		}
	}
}

// The files hold a quarter of a second at half of full scale: 440 Hz, with 660 Hz
// on the right in stereo. They were encoded with oggenc -q 6.
func TestAnOggPlaysItsTone(t *testing.T) {
	for name, pitches := range map[string][2]float64{"mono22050": {440, 440}, "stereo44100": {440, 660}} {
		c := must(Decode(must(os.ReadFile("testdata/" + name + ".ogg"))))
		if c.Duration().Round(time.Millisecond) != 250*time.Millisecond {
			t.Errorf("%s lasts %v", name, c.Duration())
		}
		m := mixer(1, pools.Reject)
		m.Play(c, 1, 0)
		for i, s := range mix(m, 11000) {
			if want := 0.5 * math.Sin(2*math.Pi*pitches[i%2]*float64(i/2)/defaultRate); math.Abs(float64(s)-want) > 0.05 {
				t.Fatalf("%s: sample %d is %v, want %v", name, i, s, want)
			}
		}
	}
}

func TestABadFileGetsAClearError(t *testing.T) {
	good, ogg := wave(1, 1, 8000, 16, make([]int16, 100)), must(os.ReadFile("testdata/stereo44100.ogg"))
	long := slices.Clone(good)
	binary.LittleEndian.PutUint32(long[40:], 2*(maxFrames+1))
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "neither WAV nor Ogg"},
		{[]byte("ID3\x04 an MP3"), "neither WAV nor Ogg"},
		{wave(3, 1, 8000, 32, []float32{0}), "must be linear PCM"},
		{wave(1, 1, 8000, 24, []byte{0, 0, 0}), "8 or 16 but was 24"},
		{wave(1, 6, 8000, 16, make([]int16, 6)), "1 or 2 but was 6"},
		{wave(1, 1, 0, 16, []int16{0}), "sample rate"},
		{wave(1, 1, 8000, 16, []int16{}), "no samples"},
		{good[:100], "cut short"},
		{long, "limit is 33554432"},
		{ogg[:100], "Ogg Vorbis"},
		{ogg[:len(ogg)-50], "Ogg Vorbis"},
	} {
		if _, err := Decode(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestBadSamplesAreRefused(t *testing.T) {
	for _, c := range []struct {
		rate, channels int
		samples        []float32
	}{
		{0, 1, []float32{0}}, {8000, 0, []float32{0}}, {8000, 3, []float32{0, 0, 0}}, {8000, 2, []float32{0}}, {8000, 1, nil},
		{8000, 1, []float32{float32(math.NaN())}}, {8000, 1, []float32{32767}}, {8000, 1, make([]float32, maxFrames+1)},
	} {
		if _, err := NewClip(c.rate, c.channels, c.samples); err == nil {
			t.Errorf("%d Hz, %d channels and %d samples were accepted", c.rate, c.channels, len(c.samples))
		}
	}
}

func TestAClipCopiesItsSamples(t *testing.T) {
	m, samples := mixer(1, pools.Reject), []float32{0.5}
	m.Play(mono(samples...), 1, 0)
	samples[0] = 1
	expect(t, m, 0.5, 0.5)
}

func FuzzDecode(f *testing.F) {
	f.Add(wave(1, 2, 44100, 16, []int16{1, 2, 3, 4}))
	f.Add(must(os.ReadFile("testdata/mono22050.ogg")))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := Decode(file)
		if err != nil {
			return
		}
		m := mixer(1, pools.Reject)
		m.Loop(c, 1, 0)
		for _, s := range mix(m, 64) {
			if !(s >= -1 && s <= 1) {
				t.Fatalf("mixed %v", s)
			}
		}
	})
}
