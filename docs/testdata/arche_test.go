package page

import (
	"testing"

	serde "github.com/mlange-42/arche-serde"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestArcheCodeMovesAndDespawnsEntities(t *testing.T) {
	w := ecs.NewWorld()
	high := w.Spawn(ecs.Value(components.Position{}))
	w.Spawn(ecs.Value(components.Position{Y: 1000}))
	wrapped(w)(ecs.Tick{})
	equal(t, "entities", w.Len(), 1)
	equal(t, "height", ecs.NewAccessor[components.Position](w).Get(high).Y, 1)
}

func TestArcheSerdeSerialisesALentWorld(t *testing.T) {
	type (
		Label struct{ Text string }
		Score struct{ Points int }
	)
	w := ecs.NewWorld()
	var ships [4]ecs.Entity
	spawner := ecs.NewSpawner1[components.Position](newPool(t, w))
	for i := range ships {
		ships[i], _ = spawner.Spawn(components.Position{X: float32(i)})
	}
	w.Despawn(ships[0])
	ecs.NewAccessor[Label](w).Set(ships[3], Label{"flagship"})
	ecs.Resource[Score](w).Points = 7
	var text []byte
	var err error
	w.Arche(func(lent *arche.World) { text, err = serde.Serialize(lent) })
	ok(t, err)

	plain, score := arche.NewWorld(), Score{}
	at, label := arche.ComponentID[components.Position](&plain), arche.ComponentID[Label](&plain)
	owner := arche.ComponentID[ecs.ArcheOwner](&plain)
	arche.AddResource(&plain, &score)
	ok(t, serde.Deserialize(text, &plain))
	var seen [4]int
	for query := plain.Query(arche.All()); query.Next(); {
		i := int((*components.Position)(query.Get(at)).X)
		seen[i]++
		equal(t, "its owner", (*ecs.ArcheOwner)(query.Get(owner)).Entity, ships[i])
		equal(t, "it has a label", query.Has(label), i == 3)
	}
	equal(t, "the times that each was seen", seen, [4]int{0, 1, 1, 1})
	equal(t, "resource", score, Score{7})
}
