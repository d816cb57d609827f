package inspect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
)

type pool struct {
	Name, Overflow                  string
	Entities, Editable              bool
	Warm, Max, MaxIdle              int
	Live, Idle, Peak                int
	Hits, Misses, Rejected, Evicted int
	Advice                          struct {
		Verdict   string
		Warm, Max int
	}
}

// voices has a fixed budget, as the sound mixer does.
type voices struct{}

func (voices) Config() pools.Config { return pools.Config{Warm: 8, Max: 8} }
func (voices) Stats() pools.Stats   { return pools.Stats{Live: 2, Idle: 6, Peak: 8, Hits: 9} }

func watchPaths(g *game) *pools.Pool[int] {
	paths, err := pools.New(pools.Config{Warm: 2}, pools.Hooks[int]{})
	ok(g.t, err)
	g.Watch("path", paths)
	g.Watch("voice", voices{})
	return paths
}

func TestPoolsOfEntitiesAndObjectsAreReportedWithAdvice(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		spawn(g.newPool("spark", pools.Config{Warm: 1, Max: 2, Overflow: pools.EvictOldest}), 5)
		watchPaths(g).Get()
		g.Watch("ship", voices{})
		all := call[[]pool](g, "GET /api/pools")
		equal(t, "pools", len(all), 4)
		for i, want := range []string{
			"{ship Reject true true 4 4 0 3 1 3 3 0 0 0 {right size 4 4}}",
			"{spark EvictOldest true true 1 2 0 2 0 2 4 1 0 3 {too small 4 4}}",
			"{path Reject false true 2 0 0 1 1 1 1 0 0 0 {right size 2 0}}",
			"{voice Reject false false 8 8 0 2 6 8 9 0 0 0 {right size 8 8}}",
		} {
			prints(t, "pool", all[i], want)
		}
	})
}

func TestABudgetChangesOnlyWhereItIsGivenAndValid(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		paths := watchPaths(g)
		equal(t, "the answer", call[pool](g, "POST /api/budget", `{"pool": "ship", "max": 9}`).Max, 9)
		call[pool](g, "POST /api/budget", `{"pool": "path", "warm": 5, "maxIdle": 6}`)
		equal(t, "idle paths", paths.Stats().Idle, 5)
		g.refuses(400, "Warm (10) is above Max (9)", "POST /api/budget", `{"pool": "ship", "warm": 10}`)
		g.refuses(400, "negative", "POST /api/budget", `{"pool": "ship", "max": -1}`)
		for _, size := range []string{"1.5", "99999999999999999999", "1e20", `"many"`} {
			g.refuses(400, "max must be a whole number from 0 to 33554432, not", "POST /api/budget", `{"pool": "ship", "max": %s}`, size)
		}
		g.refuses(400, "cannot be a JSON number", "POST /api/budget", `{"pool": 7}`)
		g.refuses(400, "at most 1048576 more", "POST /api/budget", `{"pool": "ship", "max": 0, "warm": 30000000}`)
		g.refuses(400, "fixed", "POST /api/budget", `{"pool": "voice", "max": 9}`)
		g.refuses(404, `no pool named "boat"`, "POST /api/budget", `{"pool": "boat", "max": 9}`)
		equal(t, "the ships' budget", g.pool.Config(), pools.Config{Warm: 4, Max: 9})
		equal(t, "the paths' budget", paths.Config(), pools.Config{Warm: 5, MaxIdle: 6})
	})
}

func TestTheDownloadedSizesFileLoads(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		paths := watchPaths(g)
		spawn(g.pool, 3) // two are refused
		file := filepath.Join(t.TempDir(), "sizes.toml")
		ok(t, os.WriteFile(file, g.send(local("GET /api/sizes", "")).Body.Bytes(), 0o600))
		ok(t, sizes.Load(file, map[string]sizes.Pool{"ship": g.pool, "path": paths}))
		equal(t, "budget", g.pool.Config(), pools.Config{Warm: 6, Max: 6})
	})
}

func TestTheSizesFileHasABudgetAsItWasApplied(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		file := func() string { return g.send(local("GET /api/sizes", "")).Body.String() }
		call[pool](g, "POST /api/budget", `{"pool": "ship", "warm": 4000, "max": 4000}`)
		equal(t, "the applied sizes are in "+file(), strings.Contains(file(), "warm = 4000\nmax = 4000\n"), true)
		ok(t, g.pool.Configure(pools.Config{Warm: 3000, Max: 3000}))
		equal(t, "advice for the game's own budget is in "+file(), strings.Contains(file(), "warm = 4\nmax = 3000\n"), true)
	})
}

func TestAdviceCountsFromTheLastChangeOfBudget(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		sparks := g.newPool("spark", pools.Config{Warm: 100, Max: 100, Overflow: pools.EvictOldest})
		advice := func() any { return call[[]pool](g, "GET /api/pools")[1].Advice }
		spawn(sparks, 150)
		prints(t, "at first", advice(), "{too small 150 150}")
		call[pool](g, "POST /api/budget", `{"pool": "spark", "warm": 150, "max": 150}`)
		for range 40 {
			g.world.Despawn(spawn(sparks, 1)[0])
		}
		prints(t, "with room", advice(), "{right size 150 150}")
		var roomy ecs.Snapshot
		ok(t, g.world.Snapshot(&roomy))
		spawn(sparks, 60)
		prints(t, "after 10 more evictions", advice(), "{too small 160 160}")
		ok(t, sparks.Configure(pools.Config{Warm: 160, Max: 160, Overflow: pools.EvictOldest}))
		prints(t, "after the game's own change", advice(), "{right size 160 160}")
		ok(t, g.world.Restore(&roomy))
		prints(t, "after a rewind", advice(), "{right size 150 150}")
	})
}
