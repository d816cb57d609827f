package netplay

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// DesyncError says that the same input gave this peer another world than the others, or in
// a sync test or a replay, than before. Where more peers agree with each other than not, they play on.
type DesyncError struct {
	// Tick is the first that differed, counted from the start of the match.
	Tick int
	// Parts are named as by [ecs.World.Checksums], or are "the order of entities" or "the order of free IDs".
	// A recording does not know them, and gives "the replay".
	Parts []string
}

func (e *DesyncError) Error() string {
	return fmt.Sprintf("tick %d gave another result in %s; ecstest.Deterministic can find the system", e.Tick, strings.Join(e.Parts, ", "))
}

// Peers exchange one digest for each block of ticks, and the parts of each tick only after a
// difference. Block b covers the states after 16b-15 to 16b ticks.
const block = 16

// maxParts is how many parts have their own names. Any more share the last.
const maxParts = 128

// sums keeps digests of the world after each of the latest ticks, by how many had been played.
type sums struct {
	after   [history]state
	latest  int
	names   []string
	indexes map[string]int

	block    int // the last that is confirmed, or 0
	blockSum uint64

	noting state
	add    func(name string, piece uint64, summed bool)
}

type state struct {
	checksum uint64 // the world's own
	whole    uint64 // with the orders
	parts    [maxParts]uint32
}

func newSums() *sums {
	s := &sums{names: make([]string, 0, maxParts), indexes: make(map[string]int, maxParts)}
	s.add = func(name string, piece uint64, summed bool) {
		if s.noting.whole += piece; summed {
			s.noting.checksum += piece
		}
		s.noting.parts[s.index(name)] += uint32(piece)
	}
	return s
}

func (s *sums) index(name string) int {
	i, known := s.indexes[name]
	if !known {
		if i = len(s.names); i >= maxParts-1 {
			i, s.names = maxParts-1, append(s.names[:maxParts-1], "another type")
		} else {
			s.names, s.indexes[name] = append(s.names, name), i
		}
	}
	return i
}

func (s *sums) of(w *ecs.World) *state {
	s.noting = state{}
	bridge.EachPart(w, s.add)
	return &s.noting
}

func (s *sums) begin(w *ecs.World, ticks int) {
	s.after[ticks%history], s.latest, s.block = *s.of(w), ticks, 0
}

// note takes the world after some ticks. With again, one that was noted before must be the same.
func (s *sums) note(w *ecs.World, ticks int, again bool) error {
	now, kept := s.of(w), &s.after[ticks%history]
	if again && ticks <= s.latest && now.whole != kept.whole {
		return &DesyncError{ticks - 1, differing(s.named(now), s.named(kept))}
	}
	*kept, s.latest = *now, max(s.latest, ticks)
	return nil
}

func (s *sums) confirm(ticks, first int) {
	if ticks%block != 0 || ticks-block < first {
		return
	}
	s.block, s.blockSum = ticks/block, 0
	for n := ticks - block + 1; n <= ticks; n++ {
		s.blockSum = digest.Key(s.blockSum + s.after[n%history].whole)
	}
}

func (s *sums) named(of *state) map[string]uint32 {
	parts := map[string]uint32{}
	for i, name := range s.names {
		parts[name[:min(len(name), 255)]] += of.parts[i]
	}
	return parts
}

func differing(a, b map[string]uint32) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return a[name] == b[name] })
}

// holds reports whether a block is confirmed and not yet forgotten.
func (s *sums) holds(b int) bool { return b > 0 && b <= s.block && b*block-block >= s.latest-history }

// file returns each part of a block: the length of its name, the name, and its sum in each tick.
// It leaves out those that the block lacks, so it stays the same as the game gains types.
func (s *sums) file(b int) (file []byte) {
	for i, name := range s.names {
		before, used := len(file), false
		name = name[:min(len(name), 255)]
		file = append(append(file, byte(len(name))), name...)
		for n := b*block - block + 1; n <= b*block; n++ {
			sum := s.after[n%history].parts[i]
			file, used = binary.LittleEndian.AppendUint32(file, sum), used || sum != 0
		}
		if !used {
			file = file[:before]
		}
	}
	return file
}

// compare returns the first difference from another peer's file of a block.
func (s *sums) compare(b int, file []byte) error {
	var theirs [block]map[string]uint32
	for i := range theirs {
		theirs[i] = map[string]uint32{}
	}
	for len(file) > 0 {
		end := 1 + int(file[0])
		if len(file) < end+4*block {
			return wire.ErrBad
		}
		for i := range theirs {
			theirs[i][printable(string(file[1:end]))] += binary.LittleEndian.Uint32(file[end+4*i:])
		}
		file = file[end+4*block:]
	}
	for i := 0; s.holds(b) && i < block; i++ {
		n := b*block - block + 1 + i
		if parts := differing(s.named(&s.after[n%history]), theirs[i]); len(parts) > 0 {
			return &DesyncError{n - 1, parts}
		}
	}
	return &DesyncError{b*block - 1, []string{"a part that the other peer did not show"}}
}
