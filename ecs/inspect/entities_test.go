package inspect_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/inspect"
	"github.com/respawn-ecs/respawn/pools"
)

type entityList struct {
	Total    int
	Entities []struct {
		ID         ecs.Entity
		Pool       string
		Enabled    bool
		Components []string
	}
}

func (l entityList) ids() (ids []ecs.Entity) {
	for _, e := range l.Entities {
		ids = append(ids, e.ID)
	}
	return ids
}

type relatives struct {
	More bool
	List []struct {
		ID   ecs.Entity
		Link node
	}
}

type entity struct {
	Enabled                    bool
	Components                 []node
	Parent                     *struct{ ID, Pool string }
	Children, Targets, Sources relatives
}

func TestThePagesOfEveryFilterListWhatALoopFinds(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		w, random := g.world, rand.New(rand.NewPCG(1, 2))
		prefab := []ecs.ComponentValue{ecs.Value(components.Position{}), ecs.Spare[Burn]()}
		from := []*ecs.Pool{g.newPool("bat", pools.Config{}, prefab...), g.newPool("rat", pools.Config{}, prefab...), g.newPool("rock", pools.Config{}, ecs.Value(Health{}))}
		for range 300 {
			e := w.Spawn()
			if i := random.IntN(4); i < len(from) {
				w.Despawn(e)
				e = spawn(from[i], 1)[0]
			}
			for _, v := range []ecs.ComponentValue{ecs.Value(Burn{}), ecs.Value(Health{})} {
				if random.IntN(3) == 0 {
					w.SetValue(e, v)
				}
			}
			w.SetEnabled(e, random.IntN(5) > 0)
		}
		for _, pool := range []string{"", "ship", "bat", "rock"} {
			for name, typ := range map[string]reflect.Type{"": nil, "Burn": reflect.TypeFor[Burn](), "health": reflect.TypeFor[Health](), "Rules": reflect.TypeFor[Rules]()} {
				want := slices.DeleteFunc(slices.Collect(w.Entities()), func(e ecs.Entity) bool {
					return pool != "" && w.PoolOf(e) != w.PoolNamed(pool) || typ != nil && !w.HasType(e, typ)
				})
				var got []ecs.Entity
				for offset := 0; offset <= len(want); offset += 37 {
					page := call[entityList](g, fmt.Sprintf("GET /api/entities?pool=%s&component=%s&offset=%d&limit=37", pool, name, offset))
					equal(t, "total", page.Total, len(want))
					got = append(got, page.ids()...)
				}
				prints(t, pool+" with "+name, got, fmt.Sprint(want))
			}
		}
		g.refuses(404, "no entity pool", "GET /api/entities?pool=boat")
		g.refuses(404, "no type named", "GET /api/entities?component=Boat")
	})
}

func TestTheLastPageOfAMillionTakesOneJobOrIsSpreadOverShortOnes(t *testing.T) {
	n := 1_000_000
	if testing.Short() {
		n = 100_000
	}
	play(t, func(t *testing.T, g *game) {
		bats := spawn(g.newPool("bat", pools.Config{Warm: n}, ecs.Value(components.Velocity{}), ecs.Spare[Follows]()), n)
		for _, e := range bats[n-10:] {
			g.world.SetValue(e, ecs.Value(Follows{}))
		}
		for filter, want := range map[string]struct{ offset, polls int }{
			"pool=bat":                    {n - 10, 1},
			"component=Velocity":          {n - 10, 1},
			"pool=bat&component=Velocity": {n - 10, 1},
			"component=Follows":           {0, n/inspect.WalkBudget + 1},
		} {
			page := call[entityList](g, fmt.Sprintf("GET /api/entities?%s&offset=%d", filter, want.offset))
			prints(t, filter, page.ids(), fmt.Sprint(bats[n-10:]))
			equal(t, "the polls for "+filter, g.frames, want.polls)
		}
		// The world may shrink, or be replaced, between two jobs.
		g.frame = func() { g.Poll(); g.world.PoolNamed("bat").Clear() }
		equal(t, "total", call[entityList](g, "GET /api/entities?component=Follows").Total, 0)
		spawn(g.world.PoolNamed("bat"), n)
		next := newGame(t)
		g.frame = func() { g.Poll(); g.Attach(next.world, next.schedule) }
		refused(t, g.send(local("GET /api/entities?component=Follows", "")), 409, "another world")
	})
}

func TestArchetypesHaveTheirRowsAndBytes(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		type list struct {
			Total      int
			Types      []struct{ Name string }
			Archetypes []struct {
				Components, Spares              []string
				Rows, Capacity, RowBytes, Bytes int
			}
		}
		got := call[list](g, "GET /api/archetypes")
		size := 8 + 8 + 8 + int(reflect.TypeFor[Health]().Size())
		prints(t, "archetypes", got, fmt.Sprintf("{1 [{Position} {Burn} {Health}] [{[Position Health] [Burn] 3 16 %d %d}]}", size, 16*size))
		prints(t, "past the end", call[list](g, "GET /api/archetypes?offset=1"), "{1 [{Position} {Burn} {Health}] []}")
	})
}

func TestAnEntityShowsItsComponentsFamilyAndLinks(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		w, follows := g.world, ecs.RelationOf[Follows](g.world)
		ok(t, w.SetParent(g.ships[1], g.ships[0]))
		follows.Link(g.ships[1], g.ships[2], Follows{Gap: 2.5})
		for range 101 {
			e := w.Spawn()
			ok(t, w.SetParent(e, g.ships[1]))
			follows.Link(e, g.ships[1], Follows{})
		}
		e := call[entity](g, "GET /api/entity?id=2v1")
		equal(t, "components", len(e.Components), 2)
		equal(t, "points", e.Components[1].at("Points").Text, "10")
		prints(t, "parent", *e.Parent, "{1v1 ship}")
		link := e.Targets.List[0]
		prints(t, "link", []any{link.ID, link.Link.Name, link.Link.at("Gap").Text, link.Link.at("Gap").Editable, e.Targets.More}, "[3v1 Follows 2.5 false false]")
		prints(t, "long lists", []any{len(e.Children.List), e.Children.More, len(e.Sources.List), e.Sources.More}, "[100 true 100 true]")
	})
}

func TestAnEntityIsDisabledClonedAndDespawned(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		const first = `{"entity": "1v1"}`
		call[any](g, "POST /api/disable", first)
		equal(t, "enabled", call[entity](g, "GET /api/entity?id=1v1").Enabled, false)
		prints(t, "its row", call[entityList](g, "GET /api/entities?limit=1"), "{3 [{1v1 ship false [Position Health]}]}")
		call[any](g, "POST /api/enable", first)
		equal(t, "enabled", g.world.Enabled(g.ships[0]), true)
		twin := call[struct{ ID ecs.Entity }](g, "POST /api/clone", first).ID
		equal(t, "the clone's pool", g.world.PoolOf(twin), g.pool)
		g.refuses(409, "no room", "POST /api/clone", first)
		call[any](g, "POST /api/despawn", first)
		spawn(g.pool, 1) // it takes the same index
		for _, name := range []string{"enable", "disable", "clone", "despawn"} {
			g.refuses(404, "1v1 is not alive", "POST /api/"+name, first)
			g.refuses(400, "not an entity", "POST /api/"+name, `{"entity": "ship"}`)
		}
		g.refuses(404, "not alive", "GET /api/entity?id=4000000000v1")
	})
}
