package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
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
	for _, file := range [][]byte{
		wave(1, 1, 48000, 8, []uint8{0, 192}), wave(1, 1, 48000, 24, []byte{0, 0, 0x80, 0, 0, 0x40}), wave(1, 1, 48000, 32, []int32{-1 << 31, 1 << 30}),
		wave(3, 1, 48000, 32, []float32{-1, 0.5}), wave(3, 1, 48000, 64, []float64{-1, 0.5}),
	} {
		m.Play(must(Decode(file)), 1, 0)
		expect(t, m, -1, -1, 0.5, 0.5, 0, 0)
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
			if want := 0.5 * math.Sin(2*math.Pi*pitches[i%2]*float64(i/2)/mixRate); math.Abs(float64(s)-want) > 0.05 {
				t.Fatalf("%s: sample %d is %v, want %v", name, i, s, want)
			}
		}
	}
}

func TestABadFileGetsAClearError(t *testing.T) {
	good, ogg := wave(1, 1, 8000, 16, make([]int16, 100)), must(os.ReadFile("testdata/stereo44100.ogg"))
	lastPage, flipped := bytes.LastIndex(ogg, []byte("OggS")), slices.Clone(ogg)
	flipped[len(ogg)-9]++
	late := make([]float32, 8000*(longestHeld+1))
	late[len(late)-1] = float32(math.NaN())
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "not WAV, Ogg Vorbis or MP3"},
		{[]byte("fLaC"), `starts with "fLaC"`},
		{[]byte("ID3\x04 a tag alone"), "not WAV, Ogg Vorbis or MP3"},
		{wave(2, 1, 8000, 4, []byte{0}), "unsupported"},
		{wave(3, 1, 8000, 32, late), "sample 167999 is NaN"},
		{wave(1, 6, 8000, 16, make([]int16, 6)), "6 channels"},
		{wave(1, 1, 0, 16, []int16{0}), "sample rate"},
		{wave(1, 1, maxRate+1, 16, []int16{0}), "from 1 to 768000"},
		{wave(1, 1, 8000, 16, []int16{}), "no samples"},
		{good[:100], "cut short"},
		{ogg[:100], "cut short at byte 58"},
		{ogg[:len(ogg)-50], "cut short"},
		{ogg[:lastPage], "cut short"},
		{slices.Concat(ogg[:58], ogg[lastPage:]), "a part is missing before byte 58"},
		{slices.Concat(ogg, ogg), "a second stream"},
		{flipped, "damaged at byte"},
		{changeOgg(ogg, func(page []byte) {
			if i := bytes.Index(page, []byte("BCV")); i >= 0 {
				copy(page[i+3:], "\xff\xff\xff\xff\xff")
			}
		}), "codebooks are past the limit"},
	} {
		if _, err := Decode(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// changeOgg returns a file whose pages have been changed, with right checksums.
func changeOgg(file []byte, change func(page []byte)) []byte {
	file = slices.Clone(file)
	for at := 0; ; {
		p, err := pageAt(file, at)
		if err != nil {
			return file
		}
		change(p.whole)
		binary.LittleEndian.PutUint32(p.whole[22:], p.checksum())
		at += len(p.whole)
	}
}

func TestLoadNamesTheFile(t *testing.T) {
	files := fstest.MapFS{"a.wav": {Data: wave(1, 1, 8000, 16, make([]int16, 80))}, "b.wav": {Data: []byte("text")}}
	if c, err := Load(files, "a.wav"); err != nil || c.Duration() != 10*time.Millisecond {
		t.Errorf("got %v, %v", c, err)
	}
	for _, name := range []string{"b.wav", "c.wav"} {
		if _, err := Load(files, name); err == nil || !strings.HasPrefix(err.Error(), "sound: "+name+": ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFilePastTheLimitIsNotRead(t *testing.T) {
	folder := t.TempDir()
	file := must(os.Create(folder + "/long.wav"))
	if err := errors.Join(file.Truncate(maxFile+1), file.Close()); err != nil {
		t.Fatal(err)
	}
	before := heapTotal()
	if _, err := Load(os.DirFS(folder), "long.wav"); err == nil || !strings.Contains(err.Error(), "the limit is 536870912") || heapTotal()-before > 1<<20 {
		t.Errorf("got %v, with %d bytes", err, heapTotal()-before)
	}
}

func heapTotal() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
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
	f.Add(wave(3, 1, 1, 32, make([]float32, 21)))
	f.Add(must(os.ReadFile("testdata/mono22050.mp3")))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := Decode(changeOgg(file, func([]byte) {}))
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
