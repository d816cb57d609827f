package netplay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// recordCouch plays two players for some ticks, and returns the file and the checksum after each count of ticks.
func recordCouch(g *game, ticks int, c netplay.Config) (file []byte, sums []uint64) {
	var out bytes.Buffer
	c.Players, c.Record = 2, &out
	dice := rand.New(rand.NewPCG(1, 2))
	s := must(netplay.Start[pads](g.world, g.schedule, func(int) pad { return pad{X: int8(dice.IntN(2)), Fire: dice.IntN(4) == 0} }, c))
	netplay.OnConfirmed(s, func(bang) {})
	for sums = append(sums, g.world.Checksum()); len(sums) <= ticks; sums = append(sums, g.world.Checksum()) {
		must(s.Advance(step))
	}
	must(0, s.Close())
	return out.Bytes(), sums
}

func replayOf(g *game, file []byte) (*netplay.Session, error) {
	r, err := netplay.ReadRecording(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return netplay.Replay[pads](g.world, g.schedule, r, "")
}

func playOut(s *netplay.Session) (err error) {
	for err == nil && !s.Status().Ended {
		_, err = s.Advance(time.Second)
	}
	return err
}

// partsOf and fileOf follow the manual, and not the package.
func partsOf(file []byte) (parts [][]byte) {
	for file = file[12:]; len(file) > 0; {
		n := binary.LittleEndian.Uint32(file)
		parts, file = append(parts, slices.Clone(file[8:8+n])), file[12+n:]
	}
	return parts
}

func fileOf(parts ...[]byte) []byte {
	file, crc := []byte("RESPLAY\x00\x01\x00\x00\x00"), crc32.NewIEEE()
	for _, part := range parts {
		for _, b := range [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(part))), part} {
			must(crc.Write(b))
			file = binary.LittleEndian.AppendUint32(append(file, b...), crc.Sum32())
		}
	}
	return file
}

func TestEveryKindOfPeerRecordsWhatItConfirmed(t *testing.T) {
	m, files := newMatch(t, 1), make([]bytes.Buffer, 4)
	for i, c := range []netplay.Config{{}, {}, {}, {Spectate: true}} {
		c.Record, c.About, c.Players, c.Quorum = &files[i], "cave 7", 3, 2
		if m.join(trip(150*ms, 0.1), c); i > 0 {
			m.run(7 * time.Second)
		}
	}
	for i, p := range m.peers {
		p.quit()
		m.run(2 * time.Second)
		r, g := must(netplay.ReadRecording(&files[i])), newGame()
		if r.About != "cave 7" || r.Players != 3 || r.Step != step || !r.Checked || (r.First > 0) != (i > 1) || r.End != p.Status().Confirmed || r.End < r.First+100 {
			t.Fatalf("peer %d: from %d to %d, of %+v", i, r.First, r.End, p.Status())
		}
		s := must(netplay.Replay[pads](g.world, g.schedule, r, ""))
		for tick := r.First + 1; tick <= r.End; tick++ {
			if must(s.Advance(step)); g.world.Checksum() != p.sums[tick] || s.Status().Ended != (tick == r.End) {
				t.Fatalf("peer %d differs after %d ticks", i, tick)
			}
		}
		if must(s.Advance(time.Second)); s.Status().Tick != r.End || i < 3 && p.changed == 0 {
			t.Errorf("peer %d: %+v", i, s.Status())
		}
	}
}

func TestAReplayStartsFromTheSaveOrElseFromTheSetUp(t *testing.T) {
	for _, saves := range []bool{true, false} {
		seeded := func(seed uint64) *game {
			g := newGame()
			if g.score.Mix = seed; !saves {
				ecs.Resource[unsaveable](g.world).hidden = 1
			}
			return g
		}
		file, sums := recordCouch(seeded(1), 100, netplay.Config{SyncTest: 5})
		for seed := range uint64(2) {
			g := seeded(seed)
			if s, err := replayOf(g, file); !saves && seed != 1 {
				if err == nil || !strings.Contains(err.Error(), "another seed") {
					t.Errorf("got %v", err)
				}
			} else if err != nil || playOut(s) != nil || g.world.Checksum() != sums[100] {
				t.Errorf("saves %v, seed %d: %v", saves, seed, err)
			}
		}
	}
}

func TestSeekingGoesBothWaysAndPlaysNoEffects(t *testing.T) {
	const ticks = 20000 // enough to thin the snapshots twice
	played := 0
	long := func() *game {
		g := newGame()
		g.ticks, g.mixes, g.meddle = slices.Repeat(g.ticks, 3), slices.Repeat(g.mixes, 3), func(uint64) { played++ }
		return g
	}
	file, sums := recordCouch(long(), ticks, netplay.Config{})
	g, heard := long(), 0
	s := must(replayOf(g, file))
	netplay.OnPredicted(s, func(bang) { heard++ })
	netplay.OnConfirmed(s, func(bang) { heard++ })
	for i, to := range []int{0, 300, 256, ticks + 5, 0, 19000, 8192, 8191, -3, 16385, 1023, ticks, 7} {
		played, heard = 0, 0
		must(0, s.Seek(to))
		to = min(max(to, 0), ticks)
		if g.world.Checksum() != sums[to] || s.Status().Tick != to || s.Status().Ended != (to == ticks) || heard != 0 || i > 3 && played > ticks/16 {
			t.Fatalf("to %d: %d ticks played, %d effects, %+v", to, played, heard, s.Status())
		}
		before := g.score.Shots[0] + g.score.Shots[1]
		if must(s.Advance(10 * step)); heard != 2*(g.score.Shots[0]+g.score.Shots[1]-before) {
			t.Fatalf("after %d: %d effects", to, heard)
		}
	}
	g = newGame()
	if must(netplay.Start[pads](g.world, g.schedule, func(int) pad { return pad{} }, netplay.Config{})).Seek(0) == nil {
		t.Error("a live match could seek")
	}
}

func TestAnotherGameIsRefusedAndAnotherBuildIsChecked(t *testing.T) {
	file, _ := recordCouch(newGame(), 200, netplay.Config{})
	r, g := must(netplay.ReadRecording(bytes.NewReader(file))), newGame()
	second := func(_ *netplay.Session, err error) error { return err }
	for want, err := range map[string]error{
		`the game "", not "chess"`: second(netplay.Replay[pads](g.world, g.schedule, r, "chess")),
		"the input type":           second(netplay.Replay[[8]uint32](g.world, g.schedule, r, "")),
		"a step of":                second(netplay.Replay[pads](g.world, ecs.NewSchedule(g.world, 2*step), r, "")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for edition := range byte(2) {
		parts, later := partsOf(file), newGame()
		parts[0][2] += edition
		later.meddle = func(tick uint64) { later.score.Mix += tick / 77 }
		err := playOut(must(replayOf(later, fileOf(parts...))))
		if d, differs := errors.AsType[*netplay.DesyncError](err); edition == 0 && (!differs || d.Tick != 77) || edition == 1 && err != nil {
			t.Errorf("edition %d: got %v", edition, err)
		}
	}
}

func TestACutRecordingPlaysAndADamagedOneIsAnError(t *testing.T) {
	file, sums := recordCouch(newGame(), 150, netplay.Config{})
	parts, ends := partsOf(file), map[int]int{}
	for i, ticks := range []int{0, 60, 120, 150} {
		ends[len(fileOf(parts[:5+i]...))] = ticks
	}
	for n, want := 0, -1; n <= len(file); n++ {
		if ticks, whole := ends[n]; whole {
			want = ticks
		}
		r, err := netplay.ReadRecording(bytes.NewReader(file[:n]))
		if want < 0 && (err == nil || !strings.Contains(err.Error(), "before its match begins")) || want >= 0 && (err != nil || r.End != want) {
			t.Fatalf("cut at %d: %v", n, err)
		}
		damaged := slices.Clone(file)
		damaged[n%len(file)] ^= 1 << (n % 8)
		if _, err := netplay.ReadRecording(bytes.NewReader(damaged)); err == nil {
			t.Fatalf("damage at %d was not seen", n)
		}
	}
	if g := newGame(); playOut(must(replayOf(g, file[:len(file)-1]))) != nil || g.world.Checksum() != sums[120] {
		t.Error("a cut file played differently")
	}
	huge := binary.LittleEndian.AppendUint32(nil, 64<<20+1)
	for want, from := range map[string]io.Reader{
		"not a recording": strings.NewReader("RESPAWN\x00"),
		"of version 2":    strings.NewReader("RESPLAY\x00\x02\x00\x00\x00"),
		"past the limit":  bytes.NewReader(binary.LittleEndian.AppendUint32(append(fileOf(), huge...), crc32.ChecksumIEEE(huge))),
		"damaged before":  bytes.NewReader(fileOf(append(parts, []byte{4, 2, 0, 0, 0, 0, 0, 0, 0, 0})...)),
		"disk":            io.MultiReader(bytes.NewReader(file[:len(file)-1]), iotest.ErrReader(errDisk)),
	} {
		if _, err := netplay.ReadRecording(from); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

var errDisk = errors.New("the disk is full")

// disk takes some writes, and then fails.
type disk struct{ writes int }

func (d *disk) Write(b []byte) (int, error) {
	if d.writes--; d.writes < 0 {
		return 0, errDisk
	}
	return len(b), nil
}

func TestRecordingAllocatesNothingInAFrame(t *testing.T) {
	g, d, n := newGame(), &disk{100}, uint8(0)
	s := must(netplay.Start[pads](g.world, g.schedule, func(int) pad { n++; return pad{Spare: n} }, netplay.Config{Players: 8, Record: d}))
	must(s.Advance(step))
	if allocs := ecstest.Allocs(func() {
		for range 600 {
			must(s.Advance(step))
		}
	}); allocs != 0 || d.writes != 100-11 {
		t.Errorf("%d allocations, %d writes left", allocs, d.writes)
	}
}

func TestAFailingRecordingEndsNoMatch(t *testing.T) {
	m, d := newMatch(t, 2), &disk{3}
	p, other := m.join(trip(100*ms, 0.05), netplay.Config{Record: d}), m.join(trip(100*ms, 0.05), netplay.Config{})
	m.run(8 * time.Second)
	m.mustAgree(other, p)
	if !errors.Is(p.Status().RecordErr, errDisk) || !errors.Is(p.Close(), errDisk) || d.writes != -1 {
		t.Errorf("%d writes left: %+v", d.writes, p.Status())
	}
	if err := startWith[pad](netplay.Config{Record: d}); !errors.Is(err, errDisk) {
		t.Errorf("got %v", err)
	}
}

// The fixture's game has its own types, since their names are in its save and its checksums.
func TestARecordingOfVersion1Replays(t *testing.T) {
	type tally struct{ Sum, Visits int64 }
	type stick struct {
		X    int16
		Keys [2]bool
	}
	w := ecs.NewWorld()
	ecs.Register[tally](w, ecs.SaveAs("tally"))
	ecs.Register[[8]stick](w, ecs.SaveAs("sticks"))
	s, total := ecs.NewSchedule(w, step), ecs.Resource[tally](w)
	s.Add("count", ecs.SystemFunc(func(ecs.Tick) {
		for i, in := range ecs.Resource[[8]stick](w) {
			if total.Sum += int64(in.X); in.Keys[1] && ecs.Resource[netplay.Seats](w).Present[i] {
				total.Visits++
			}
		}
	}))
	r := must(netplay.ReadRecording(bytes.NewReader(must(os.ReadFile("testdata/version1.replay")))))
	// It began with a Sum of 1,000. In tick n of 150, player p of 2 had an X of n/10 + p, and player 1 held a key.
	if err := playOut(must(netplay.Replay[[8]stick](w, s, r, "tally 1"))); err != nil || *total != (tally{1000 + 2*1050 + 150, 150}) || r.About != "seed 7" {
		t.Errorf("got %+v, %v; if checksums have changed, raise checksumEdition", *total, err)
	}
}

func FuzzRecordings(f *testing.F) {
	file, _ := recordCouch(newGame(), 20, netplay.Config{})
	parts := partsOf(file)
	f.Add(file, parts[0], parts[4], parts[5])
	f.Fuzz(func(t *testing.T, raw, facts, save, ticks []byte) {
		for _, file := range [][]byte{raw, fileOf(facts, nil, nil, parts[3], save, ticks)} {
			r, err := netplay.ReadRecording(bytes.NewReader(file))
			if err != nil {
				continue
			}
			w := ecs.NewWorld()
			s, err := netplay.Replay[pads](w, ecs.NewSchedule(w, step), r, r.Name)
			if r.Checked = false; err != nil {
				g := newGame()
				s, err = netplay.Replay[pads](g.world, ecs.NewSchedule(g.world, step), r, r.Name)
			}
			if err == nil && playOut(s) == nil && (s.Status().Tick != r.End || s.Seek(0) != nil || s.Status().Tick != r.First) {
				t.Errorf("from %d to %d: %+v", r.First, r.End, s.Status())
			}
		}
	})
}
