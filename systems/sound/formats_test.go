package sound

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/pools"
)

var pitches = [2]float64{440, 660}

// encode has SoX or ffmpeg write some seconds of the pitches. The command has IN and OUT.ext,
// or else prints the file.
func encode(t testing.TB, command string, seconds float64) []byte {
	t.Helper()
	words, folder := strings.Fields(strings.Replace(command, "ffmpeg", "ffmpeg -v error -i IN", 1)), t.TempDir()
	if _, err := exec.LookPath(words[0]); testing.Short() || err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("it needs SoX and ffmpeg")
	}
	left, right := tone(mixRate, pitches[0], seconds), tone(mixRate, pitches[1], seconds)
	both := make([]float32, 0, 2*len(left))
	for i := range left {
		both = append(both, left[i], right[i])
	}
	if err := os.WriteFile(filepath.Join(folder, "IN"), wave(3, 2, mixRate, 32, both), 0o600); err != nil {
		t.Fatal(err)
	}
	var complaints bytes.Buffer
	run := exec.CommandContext(t.Context(), words[0], words[1:]...)
	run.Dir, run.Stderr = folder, &complaints
	printed, err := run.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, "OUT.") }); i >= 0 {
		return must(os.ReadFile(filepath.Join(folder, words[i])))
	}
	return printed
}

// mustLoop checks that a file is the pitches, to the sample, through the seam of a loop too.
func mustLoop(t *testing.T, name string, file []byte, seconds float64, want [2]float64) {
	t.Helper()
	c, err := Decode(file)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	m := mixer(1, pools.Reject)
	m.Loop(c, 1, 0)
	// Lossy encoders blur the ends, and LAME is a twentieth quieter.
	mixed, frames := mix(m, int((seconds+0.2)*mixRate)), int(seconds*mixRate)
	before, after := errorFrom(mixed[:2*(frames-1000)], mixRate, 1000, want, 0.5), errorFrom(mixed, mixRate, frames+1000, want, 0.5)
	if max(before, after) > 0.06 || c.Duration().Round(100*time.Microsecond).Seconds() != seconds {
		t.Errorf("%s: it lasts %v, and is off by %v and then %v", name, c.Duration(), before, after)
	}
}

func TestTheFilesOfSoXAndFfmpegPlayAndLoop(t *testing.T) {
	for _, command := range []string{
		"sox IN -b 8 OUT.wav", "sox IN -b 16 -r 44100 OUT.wav", "sox IN -b 24 -r 96000 OUT.wav", "sox IN -b 32 -e signed OUT.wav",
		"sox IN -b 64 OUT.wav", "sox IN -e u-law OUT.wav", "sox IN -r 22050 OUT.ogg", "sox IN -t wav -b 16 - tempo 1 pad 0",
		"ffmpeg -c:a pcm_s24le -metadata title=x OUT.wav", "ffmpeg -c:a pcm_f32le OUT.wav", "ffmpeg -rf64 always OUT.wav", "ffmpeg -f wav -",
		"ffmpeg -ar 44100 OUT.ogg", "ffmpeg -ar 44100 -metadata title=x -write_id3v1 1 OUT.mp3", "ffmpeg -q:a 2 OUT.mp3", "ffmpeg -ar 16000 OUT.mp3",
		"ffmpeg -ar 22050 -af pan=mono|c0=c0 OUT.mp3", "ffmpeg -ar 22050 -b:a 160k OUT.mp3", "ffmpeg -ar 11025 OUT.mp3", "ffmpeg -ar 12000 -q:a 2 OUT.mp3",
	} {
		want := pitches
		if strings.Contains(command, "mono") {
			want[1] = want[0]
		}
		mustLoop(t, command, encode(t, command, 0.4), 0.4, want)
	}
	if c, err := Decode(encode(t, "sox IN OUT.mp3", 0.4)); err != nil || c.Duration() < 400*time.Millisecond {
		t.Errorf("an MP3 that does not say where it ends: %v", err)
	}
}

func TestMusicStreamsAndLoops(t *testing.T) {
	for _, command := range []string{"ffmpeg -ar 32000 OUT.ogg", "ffmpeg -ar 22050 OUT.mp3", "sox IN -b 16 OUT.wav"} {
		file := encode(t, command, longestHeld+1)
		mustLoop(t, command, file, longestHeld+1, pitches)
		before := heapTotal()
		if c := must(Decode(file)); c.samples != nil || heapTotal()-before > uint64(len(file))+4<<20 {
			t.Errorf("%s: a file of %d bytes took %d", command, len(file), heapTotal()-before)
		}
	}
}

func TestTagsAndALateStartChangeNothing(t *testing.T) {
	id3v1, id3v2 := append([]byte("TAG"), bytes.Repeat([]byte{0xff, 0xfb, 0x90, 0x44, 0x20}, 25)...), []byte("ID3\x04\x00\x00\x00\x00\x00\x04\xff\xfb\x90\x44")
	for _, kind := range []string{"ogg", "mp3", "wav"} {
		mustLoop(t, kind+" with tags", slices.Concat(id3v2, encode(t, "ffmpeg OUT."+kind, 0.4), id3v1), 0.4, pitches)
	}
	shifted := func(by int64) []byte {
		return changeOgg(encode(t, "ffmpeg OUT.ogg", 2.5), func(page []byte) {
			if granule := int64(binary.LittleEndian.Uint64(page[6:])); granule > 0 {
				binary.LittleEndian.PutUint64(page[6:], uint64(granule+by))
			}
		})
	}
	mustLoop(t, "a late start", shifted(1e6), 2.5, pitches)
	mustLoop(t, "a start before 0", shifted(-mixRate/10), 2.4, pitches)
}

func TestAFileThatCannotBePlayedSaysWhy(t *testing.T) {
	file := encode(t, "ffmpeg -id3v2_version 0 OUT.mp3", 0.4)
	const info, frame = 192, 384
	for want, bad := range map[string][]byte{
		"MP3: it is cut short at byte 576":      file[:info+frame+100],
		"it has 4 of its 18 frames":             file[:info+4*frame],
		"MP3: it is damaged at byte 576":        slices.Concat(file[:info+frame], []byte("junk"), file[info+frame:]),
		"sample rate or channels change":        slices.Concat(file, encode(t, "sox IN -r 32000 OUT.mp3", 0.1)),
		"a second stream":                       slices.Concat(file, encode(t, "ffmpeg OUT.mp3", 0.1)),
		"8,000 Hz is below the least of 11,025": encode(t, "sox IN -r 8000 OUT.mp3", 0.1),
		`it holds "OpusHead" and not Vorbis`:    encode(t, "ffmpeg OUT.opus", 0.1),
	} {
		if _, err := Decode(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkFiles(b *testing.B) {
	for _, kind := range []string{"wav", "ogg", "mp3"} {
		for _, seconds := range []float64{2, 20, 30, 300} {
			file := encode(b, "ffmpeg -ar 44100 -af aeval=val(ch)/2+random(ch)/9:c=same OUT."+kind, seconds)
			b.Run(fmt.Sprintf("decode/%s/%vs", kind, seconds), func(b *testing.B) {
				for b.ReportAllocs(); b.Loop(); {
					must(Decode(file))
				}
			})
			b.Run(fmt.Sprintf("play-a-second/%s/%vs", kind, seconds), func(b *testing.B) {
				m, out := mixer(1, pools.Reject), make([]float32, 2*mixRate)
				m.Loop(must(Decode(file)), 1, 0)
				for b.ReportAllocs(); b.Loop(); {
					m.Mix(out)
				}
			})
		}
	}
}
