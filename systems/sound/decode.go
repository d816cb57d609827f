package sound

import (
	"bytes"
	"fmt"
	"io/fs"

	wav "github.com/tphakala/go-wav"
)

// maxFile is the largest file, in bytes. It is 46 minutes of stereo WAV at 48,000 Hz and 16 bits.
const maxFile = 512 << 20

// Decode returns the clip in the bytes of a WAV file (PCM of 8 to 32 bits, or float), an Ogg
// Vorbis file or an MP3, mono or stereo, of up to 512 MiB. It does not keep file.
//
// An MP3 must be at 11,025 Hz or more. It loops with no gap if it says how much silence its
// encoder added, as those from LAME, Audacity and ffmpeg do.
func Decode(file []byte) (*Clip, error) {
	c, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("sound: %w", err)
	}
	return c, nil
}

// Load is [Decode] for a file in files, such as an embed.FS or an os.DirFS. Its errors name the file.
func Load(files fs.FS, name string) (*Clip, error) {
	var file []byte
	var c *Clip
	info, err := fs.Stat(files, name)
	if err == nil {
		err = checkSize(info.Size())
	}
	if err == nil {
		file, err = fs.ReadFile(files, name)
	}
	if err == nil {
		c, err = decode(file)
	}
	if err != nil {
		return nil, fmt.Errorf("sound: %s: %w", name, err)
	}
	return c, nil
}

func checkSize(size int64) error {
	if size > maxFile {
		return fmt.Errorf("the file has %d bytes, and the limit is %d; save it as Ogg Vorbis", size, maxFile)
	}
	return nil
}

func decode(file []byte) (*Clip, error) {
	if err := checkSize(int64(len(file))); err != nil {
		return nil, err
	}
	kind, read, start := "MP3", readMP3, afterID3(file)
	switch sound := file[start:]; {
	case wav.Sniff(sound):
		kind, read = "WAV", readWAV
	case bytes.HasPrefix(sound, []byte("OggS")):
		kind, read = "Ogg Vorbis", readOgg
	case !isMP3(sound):
		return nil, fmt.Errorf("a file that starts with %q is not WAV, Ogg Vorbis or MP3: convert it to one of those", sound[:min(4, len(sound))])
	}
	c, err := readAs(read, bytes.Clone(file), start)
	if err != nil {
		return nil, fmt.Errorf("cannot read it as %s: %w", kind, err)
	}
	return c, nil
}

func readAs(read func(file []byte, start int) (track, error), file []byte, start int) (c *Clip, err error) {
	defer damaged(&err)
	t, err := read(file, start)
	if err == nil {
		err = t.check()
	}
	if err != nil {
		return nil, err
	}
	return newClip(t)
}

// afterID3 returns where a file begins after its ID3v2 tags, which taggers put before any format.
func afterID3(file []byte) (start int) {
	for tag := file; len(tag) >= 10 && string(tag[:3]) == "ID3"; tag = file[start:] {
		size := int(tag[6]&127)<<21 | int(tag[7]&127)<<14 | int(tag[8]&127)<<7 | int(tag[9]&127)
		footer := 10 * int(tag[5]>>4&1)
		start = min(start+10+size+footer, len(file))
	}
	return start
}

func severalStreams(at int) error {
	return fmt.Errorf("a second stream, such as a video or another song, begins at byte %d; save the sound by itself", at)
}
