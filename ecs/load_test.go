package ecs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

// refuser returns a save, and a check that a damaged one is refused cheaply and
// leaves a world as it was.
func refuser(t *testing.T) (file []byte, refused func(damaged []byte, words ...string)) {
	source, g := newGame(t), newGame(t)
	source.play(40)
	g.play(25)
	before := saved(t, g.World)
	return saved(t, source.World), func(damaged []byte, words ...string) {
		t.Helper()
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		fails(t, load(g.World, damaged), append(words, "ecs: Load")...)
		runtime.ReadMemStats(&end)
		equal(t, "under a megabyte was used", end.TotalAlloc-start.TotalAlloc < 1<<20, true)
		equal(t, "the world is as it was", bytes.Equal(saved(t, g.World), before), true)
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	file, refused := refuser(t)
	for i := range file {
		refused(file[:i], "cut short")
		changed := slices.Clone(file)
		changed[i] ^= 0x10
		refused(changed)
	}
}

func TestAHeaderSaysWhatIsWrong(t *testing.T) {
	file, refused := refuser(t)
	with := func(at int, b ...byte) []byte { return slices.Concat(file[:at], b, file[at+len(b):]) }
	refused([]byte(strings.Repeat("some other file\n", 9)), "not a Respawn save")
	refused(with(8, 4), "version 4", "newer")
	refused(with(16, binary.LittleEndian.AppendUint64(nil, ecs.MaxSaveSize)...), "limit")
	refused(with(16, binary.LittleEndian.AppendUint64(nil, ecs.MaxSaveSize/2)...), "cut short")
	refused(with(len(file)-1, ^file[len(file)-1]), "checksum")
	fails(t, ecs.NewWorld().LoadFile("testdata/absent"), "absent")
}

func TestAWellFormedSaveThatDisagreesWithItselfIsRefused(t *testing.T) {
	file, refused := refuser(t)
	put := binary.LittleEndian.PutUint32
	widest := func(s *savefile.World) (i int) {
		for j := range s.Tables {
			if len(s.Tables[j].Rows.Bytes) > len(s.Tables[i].Rows.Bytes) {
				i = j
			}
		}
		return i
	}
	rows := func(s *savefile.World) []byte { return s.Tables[widest(s)].Rows.Bytes }
	for _, c := range []struct {
		words  string
		change func(s *savefile.World)
	}{
		{"of a schedule", func(s *savefile.World) { s.Schedules = []savefile.Schedule{{Done: 1}} }},
		{"of a schedule", func(s *savefile.World) { s.Schedules = []savefile.Schedule{{Done: -1}} }},
		{"of a schedule", func(s *savefile.World) { s.Schedules = []savefile.Schedule{{Ticks: s.Tick + 1}} }},
		{"of a schedule", func(s *savefile.World) { s.Schedules = []savefile.Schedule{{Lag: 1}} }},
		{"were sent", func(s *savefile.World) { s.Sent = []savefile.Sent{{Type: "x", Count: 1, Recent: 2}} }},
		{"were sent", func(s *savefile.World) { s.Sent = []savefile.Sent{{Type: "x", Count: 1}, {Type: "x", Count: 1}} }},
		{"has two", func(s *savefile.World) { copy(rows(s), rows(s)[8:12]) }},
		{"is dead", func(s *savefile.World) { put(rows(s), 1<<31) }},
		{"is in pool", func(s *savefile.World) { put(rows(s)[4:], 99) }},
		{"live IDs", func(s *savefile.World) { s.Tables = s.Tables[1:] }},
		{"claims", func(s *savefile.World) { put(s.Slots.Bytes[4:], 1<<25) }},
		{"cycle", func(s *savefile.World) {
			s.Links.Bytes = slices.Concat(rows(s)[:4], rows(s)[8:12], rows(s)[8:12], rows(s)[:4])
		}},
		{"two parents", func(s *savefile.World) { s.Links.Bytes = bytes.Repeat(s.Links.Bytes, 2) }},
		{"twice", func(s *savefile.World) { s.Pools = append(s.Pools, s.Pools[0]) }},
		{"twice", func(s *savefile.World) { copy(s.Pools[0].Ages.Bytes, s.Pools[0].Ages.Bytes[4:8]) }},
		{"twice", func(s *savefile.World) { s.Resources = append(s.Resources, s.Resources[0]) }},
		{"two columns", func(s *savefile.World) { s.Tables[0].Columns = append(s.Tables[0].Columns, s.Tables[0].Columns[0]) }},
		{"more than", func(s *savefile.World) { v := &s.Tables[0].Columns[0].Data.Bytes; *v = bytes.Repeat(*v, 2) }},
		{"are claimed", func(s *savefile.World) { s.Events[0].Count = 1 << 30 }},
		{"disagree", func(s *savefile.World) { s.Events[0].Unread[0].Count = 1 << 20 }},
		{"idle", func(s *savefile.World) { s.Pools[0].Idle = -1 }},
		{"Warm", func(s *savefile.World) { s.Pools[1].Changed, s.Pools[1].Limits[0] = true, 1<<40 }},
	} {
		refused(ecs.Rewrite(file, c.change), "corrupt", c.words)
	}
}

func TestACountOfIdleCannotAskForMuchMemory(t *testing.T) {
	file, _ := refuser(t)
	g, before := newGame(t), heap()
	ok(t, load(g.World, ecs.Rewrite(file, func(s *savefile.World) {
		s.Pools[1].Changed, s.Pools[1].Limits, s.Pools[1].Idle = true, [3]int64{1 << 25}, 1<<25
	})))
	equal(t, "it took under 128 MiB", heap()-before < 128<<20, true)
	equal(t, "something is alive", g.Len() > 0, true)
}

// spawnWithSpares adds a pool of n and a one-off, which have only some of their spares.
func spawnWithSpares(t testing.TB, w *ecs.World, n int) {
	prefab := ecs.Prefab{ecs.Value(Position{}), ecs.Value(Health{1}), ecs.Spare[Health](), ecs.Spare[Label](), ecs.Spare[Frozen](), ecs.Spare[Odd]()}
	p := newPool(t, w, "enemy", prefab, pools.Config{})
	for i := range n {
		if e, _ := p.Spawn(); i%2 == 0 {
			ecs.NewAccessor[Label](w).Set(e, Label{"even"})
			ecs.NewAccessor[Frozen](w).Set(e, Frozen{})
			ecs.NewAccessor[Health](w).Remove(e)
		}
	}
	w.Spawn(prefab[:4]...)
}

// linkAndDisable makes the model's relations known, links the first n entities in
// each of them, and switches some off.
func linkAndDisable(w *ecs.World, n int) {
	all := slices.Collect(w.Entities())
	all = all[:min(n, len(all))]
	for r, relation := range worldRelations[modelAim, modelLeash](w) {
		for i, e := range all {
			relation.link(e, all[(i+r)%len(all)], i)
			if i%3 == 0 {
				relation.link(e, all[0], r)
				w.SetEnabled(e, false)
			}
		}
	}
}

// fuzzedGame knows every type, pool and relation of the seeds, and has state to lose.
func fuzzedGame(t testing.TB) *game {
	g := newGame(t)
	spawnWithSpares(t, g.World, 2)
	ecs.Register[Rich](g.World)
	g.play(3)
	linkAndDisable(g.World, 3)
	return g
}

var loadErrors = []error{ecs.ErrCorruptSave, ecs.ErrLimit, ecs.ErrUnknownPool, ecs.ErrUnknownType}

// The fuzzer changes the body, which is then given a valid checksum.
func FuzzLoad(f *testing.F) {
	fixture, err := os.ReadFile("testdata/game.v1")
	ok(f, err)
	add := func(file []byte) { f.Add(file[8], file[24:]) }
	add(fixture)
	for _, ticks := range []int{0, 2, 6} {
		g := newGame(f)
		g.play(ticks)
		add(saved(f, g.World))
		spawnWithSpares(f, g.World, ticks)
		add(saved(f, g.World))
		linkAndDisable(g.World, 20)
		file := saved(f, g.World)
		add(file)
		ok(f, load(fuzzedGame(f).World, file))
	}
	f.Fuzz(func(t *testing.T, version byte, body []byte) {
		g := fuzzedGame(t)
		before := saved(t, g.World)
		if err := load(g.World, savefile.Seal(1+uint32(version+2)%3, body)); err != nil {
			equal(t, "it has a kind", slices.ContainsFunc(loadErrors, func(kind error) bool { return errors.Is(err, kind) }), true)
			equal(t, "the world is as it was", bytes.Equal(saved(t, g.World), before), true)
		}
		ok(t, g.CheckInvariants())
		g.play(3)
		ok(t, g.CheckInvariants())
		ok(t, g.Save(io.Discard))
	})
}

func TestSavingAndLoadingTakeMemoryInProportionToTheFile(t *testing.T) {
	used := func(fn func()) int {
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		fn()
		runtime.ReadMemStats(&end)
		return int(end.TotalAlloc - start.TotalAlloc)
	}
	for _, n := range []int{10_000, 100_000} {
		w, _, _ := fleet(t, n, pools.Config{})
		file := saved(t, w)
		equal(t, "bytes for each entity", len(file)/n, 8+8+8+4) // its two components, its row and its ID
		equal(t, "saving takes less than the file", used(func() { ok(t, w.Save(io.Discard)) }) < len(file), true)
		equal(t, "loading takes less than five times that", used(func() { ok(t, load(w, file)) }) < 5*len(file), true)
	}
}
