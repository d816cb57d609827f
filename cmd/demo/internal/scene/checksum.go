package scene

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"

	"github.com/respawn-ecs/respawn/ecs"
)

// Checksum digests the state of the game: its resources, and its entities'
// handles, order, motion and looks. The sizes of the pools have no part in it.
func (s *Scene) Checksum() string {
	h := fnv.New64a()
	for _, resource := range s.states {
		_, _ = fmt.Fprint(h, resource) // a hash takes every write
	}
	for e := range ecs.NewQuery0(s.World, ecs.With[position]()).All() {
		text, _ := e.MarshalBinary()
		_, _ = h.Write(text)
	}
	digest[position](h, s.World)
	digest[velocity](h, s.World)
	digest[lifetime](h, s.World)
	digest[sprite](h, s.World)
	return fmt.Sprintf("%016x", h.Sum64())
}

func digest[T any](h io.Writer, w *ecs.World) {
	ecs.NewQuery1[T](w).Chunks(func(_ []ecs.Entity, values []T) { check(binary.Write(h, binary.LittleEndian, values)) })
}
