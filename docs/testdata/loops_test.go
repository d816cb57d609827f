package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestABombBecomesTwentySparksWhereItWas(t *testing.T) {
	w, at := ecs.NewWorld(), components.Position{X: 3, Y: 4}
	system := explode(w, ecs.NewSpawner1[components.Position](newPool(t, w)))
	w.Spawn(ecs.Value(at), ecs.Value(Fuse{Left: 1.5}))
	for _, want := range []int{1, 20, 20} {
		system(ecs.Tick{Dt: 1})
		equal(t, "entities", w.Len(), want)
	}
	for _, row := range ecs.NewQuery1[components.Position](w).All() {
		equal(t, "a spark's position", *row.Get(), at)
	}
}
