package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestABatchLargerThanTheCacheEqualsThePrefabInUsedRows(t *testing.T) {
	type (
		ballast [1024]byte
		tint    [4]byte
	)
	const n = 40_000
	w := ecs.NewWorld()
	p, err := ecs.NewPool(w, "heavy", ecs.Prefab{ecs.Value(Position{X: 1}), ecs.Value(tint{1, 2, 3, 4}), ecs.Value(ballast{})}, pools.Config{Warm: n})
	equal(t, "error", err, nil)
	spawner, all := ecs.NewSpawner1[Position](p), ecs.NewQuery2[Position, tint](w)
	for range 2 {
		equal(t, "spawned", spawner.SpawnBatch(n, func(_ []ecs.Entity, positions []Position) {
			for i := range positions {
				positions[i].X++
			}
		}), n)
		right := 0
		all.Chunks(func(_ []ecs.Entity, positions []Position, tints []tint) {
			for i := range tints {
				if positions[i].X == 2 && tints[i] == (tint{1, 2, 3, 4}) {
					right++
				}
			}
			clear(tints)
		})
		equal(t, "rows with the right values", right, n)
		w.DespawnAll(all)
	}
}
