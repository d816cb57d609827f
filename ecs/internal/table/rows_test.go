package table_test

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

func TestUnpinTakesBackOnlyTheLastPin(t *testing.T) {
	var r table.Rows[rune]
	r.Bind(make([]rune, 4))
	for _, owner := range "abcd" {
		r.Take(owner)
	}
	r.Pin(0)
	r.Pin(2)
	r.Unpin('x')
	if owners := string(r.Owners()); owners != "\x00bxd" || r.Holes() != 1 {
		t.Fatalf("the owners are %q, with %d holes", owners, r.Holes())
	}
	var moves []int
	r.Fill(func(to, from int, _ rune) { moves = append(moves, to, from) })
	if owners := string(r.Owners()); owners != "dbx" || !slices.Equal(moves, []int{0, 3}) {
		t.Fatalf("after the moves %v the owners are %q", moves, owners)
	}
}
