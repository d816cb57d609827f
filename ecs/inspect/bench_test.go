package inspect_test

import (
	"fmt"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func BenchmarkIdlePoll(b *testing.B) {
	g := newGame(b)
	for b.Loop() {
		g.Poll()
	}
}

// Velocity is answered by whole tables, and the spare Follows row by row.
func BenchmarkLastPage(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		g := newGame(b)
		bats := g.newPool("bat", pools.Config{Warm: n}, ecs.Value(components.Velocity{}), ecs.Spare[Follows](), ecs.Value(Follows{}))
		spawn(bats, n)
		for _, component := range []string{"Velocity", "Follows"} {
			b.Run(fmt.Sprintf("%s/%d", component, n), func(b *testing.B) {
				for b.Loop() {
					g.answer(fmt.Sprintf("GET /api/entities?pool=bat&component=%s&offset=%d", component, n-50))
				}
			})
		}
	}
}
