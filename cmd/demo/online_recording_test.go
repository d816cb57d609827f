package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sameGame(t *testing.T, got, want report) {
	t.Helper()
	equal(t, "ticks", got.Ticks, want.Ticks)
	equal(t, "checksum", got.Checksum, want.Checksum)
	equal(t, "score", got.Score, want.Score)
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	ok(t, err)
	return data
}

func TestARecordingAloneIsThePlainGameAndReplaysToAnyTick(t *testing.T) {
	file, save := filepath.Join(t.TempDir(), "match"), filepath.Join(t.TempDir(), "save")
	recorded := headless(t, "-record", file, "-seed", "3", "-ticks", "4000")
	sameGame(t, recorded, headless(t, "-scene", "arena", "-seed", "3", "-ticks", "4000"))
	sameGame(t, headless(t, "-replay", file), recorded)
	sameGame(t, headless(t, "-replay", file, "-ticks", "9000"), recorded)
	sameGame(t, headless(t, "-replay", file, "-ticks", "500", "-save", save), headless(t, "-scene", "arena", "-seed", "3", "-ticks", "500"))

	resumed := headless(t, "-record", file, "-load", save, "-ticks", "3500")
	equal(t, "from a save", resumed.Checksum, recorded.Checksum)
	sameGame(t, headless(t, "-replay", file), resumed)

	ok(t, os.Truncate(file, int64(len(read(t, file))-5)))
	equal(t, "the ticks of one that was cut short", headless(t, "-replay", file).Ticks, 3480)
}

func TestARunThatFailsEarlyKeepsAnOlderRecording(t *testing.T) {
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, "old"), []byte("a precious file"), 0o666))
	for args, want := range map[string]string{
		"-record old -scene runner":   "cannot be played online or recorded",
		"-record old -load missing":   "missing",
		"-record old -pprof :9999999": "-pprof",
		"-record old -join nowhere":   "must begin with",
		"-record old -load old":       "both name old",
		"-record no/such":             "-record: cannot write",
		"-replay old -save old":       "both name old",
		"-replay old":                 "-replay: old: ",
		"-replay missing":             "missing",
	} {
		cmd := demo(t, strings.Fields("-headless "+args)...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		contains(t, out, want)
		equal(t, args+" fails", err != nil, true)
		equal(t, args+" leaves", string(read(t, filepath.Join(dir, "old"))), "a precious file")
	}
}

func TestWindowRecordsAPlayerAndReplaysThem(t *testing.T) {
	p := sitDown(t, "arena", "-record", "match", "-ticks", "150")
	p.do("keydown Down keydown space key F9")
	p.await("cannot change scene, restart, rewind, save or load")
	played, file := p.report(), filepath.Join(p.Dir, "match")
	equal(t, "the keys changed the game", played.Checksum != headless(t, "-scene", "arena", "-ticks", "150").Checksum, true)
	sameGame(t, decode(t, output(t, demo(t, "-replay", file, "-json"))), played)
	_, shot := screenshot(t, "-replay", file)
	sameGame(t, shot, played)
}
