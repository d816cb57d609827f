package inspect_test

import (
	"image/color"
	"math"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	mood   uint8
	target ecs.Entity
	chain  struct{ Next *chain }
	inner  struct{ Level int }
	// dated gets MarshalText from the time, which would lose Count.
	dated struct {
		time.Time
		Count int
	}
	registry struct {
		lock  sync.Mutex
		Names map[string]int
	}
)

func (m mood) String() string { return [...]string{"calm", "cross"}[m] }

// Zoo has a field of every kind.
type Zoo struct {
	_ struct{}
	inner
	Small                   int8
	Least                   int64
	Most                    uint64
	NaN, Inf, Tenth         float32
	Tiny                    float64
	Wave                    complex64
	On                      bool
	Plain, Raw, Quote, Long string
	Mood, BadMood           mood
	Overflow                pools.Overflow
	Wait                    time.Duration
	When                    time.Time
	Dated                   dated
	Address                 netip.Addr
	Sprite                  components.Sprite
	Unnamed                 components.Image
	Glow, Flare             color.RGBA
	Edge                    components.Edge
	Pool, NoPool            *ecs.Pool
	Friend, Ghost, Nobody   ecs.Entity
	Target                  target
	Wrapped                 struct {
		registry
		Scores map[int]int
	}
	World             *ecs.World
	Func, NoFunc      func()
	Channel           chan int
	Loop, Deep        *chain
	Any, Self         any
	Nest              []any
	Huge              []byte
	Grid              [2][2]int
	Stock             map[string]inner
	ByNumber, HugeMap map[int]int
	Odd               map[any]int
	Registry          *registry
	hidden            inner
	rival             ecs.Entity
}

func (z *Zoo) fill(g *game) {
	ghost := g.world.Spawn()
	g.world.Despawn(ghost)
	g.NameImages("bat", "rat")
	*z = Zoo{
		Least: math.MinInt64, Most: math.MaxUint64, NaN: float32(math.NaN()), Inf: float32(math.Inf(-1)), Tenth: 0.1, Tiny: 5e-324, Wave: 1 + 2i,
		Plain: " <b>é</b> ", Raw: "a\xff\n", Quote: `"hi"`, Long: strings.Repeat("é", 1<<20),
		Mood: 1, BadMood: 9, Overflow: pools.Grow, Wait: 1500 * time.Millisecond, When: time.Unix(1e9, 5).UTC(), Dated: dated{Count: 3}, Address: netip.IPv6Loopback(),
		Sprite: components.Sprite{Image: components.ImageNamed("bat"), Tint: color.NRGBA{R: 255, G: 128, A: 64}}, Unnamed: 0xabc, Glow: color.RGBA{R: 64, A: 64}, Flare: color.RGBA{R: 255, A: 1},
		Edge: components.Wrap,
		Pool: g.pool, Friend: g.ships[0], Target: target(g.ships[2]), Ghost: ghost, World: g.world, Func: func() {}, Channel: make(chan int, 2),
		Loop: &chain{}, Any: inner{4}, Nest: []any{nil}, Huge: make([]byte, 1<<20),
		Stock: map[string]inner{"a.b": {1}, "gold": {2}}, ByNumber: map[int]int{10: 1, 9: 2}, HugeMap: map[int]int{}, Odd: map[any]int{1: 1, "1": 2, math.NaN(): 3, inner{1}: 4},
		Registry: &registry{lock: sync.Mutex{}}, hidden: inner{5}, rival: g.ships[1],
	}
	z.Loop.Next, z.Self, z.Nest[0] = z.Loop, &z.Self, z.Nest
	for i := range 2000 {
		z.HugeMap[i], z.Deep = i, &chain{z.Deep}
	}
}

func playZoo(t *testing.T, test func(*testing.T, *game, *Zoo)) {
	play(t, func(t *testing.T, g *game) {
		z := ecs.Resource[Zoo](g.world)
		z.fill(g)
		test(t, g, z)
	})
}

func (g *game) zoo() node { return call[node](g, "GET /api/resource?type=Zoo") }

func (g *game) zooText() string { return g.send(local("GET /api/resource?type=Zoo", "")).Body.String() }

func TestEveryKindOfValueIsShownSensibly(t *testing.T) {
	playZoo(t, func(t *testing.T, g *game, _ *Zoo) {
		zoo := g.zoo()
		for path, want := range map[string]string{
			"Least": "-9223372036854775808", "Most": "18446744073709551615", "NaN": "NaN", "Inf": "-Inf", "Tenth": "0.1", "Tiny": "5e-324", "Wave": "(1+2i)",
			"Plain": " <b>é</b> ", "Raw": `"a\xff\n"`, "Quote": `"\"hi\""`, "Long": strings.Repeat("é", 500) + "…",
			"Mood": "1|cross", "Overflow": "2|Grow", "BadMood": "9|(panic: runtime error: index out of range [9] with length 2)",
			"Wait": "1.5s", "When": "2001-09-09T01:46:40.000000005Z", "Dated.Count": "3", "Address": "::1",
			"Sprite.Image": "bat", "Sprite.Tint": "#ff800040", "Glow": "#ff000040", "Flare": "{255 0 0 1}", "Unnamed": "0x00000abc", "Edge": "wrap", "Pool": "ship", "NoPool": "",
			"Friend": "1v1|ship", "Ghost": "4v1|dead", "Nobody": "", "Target": "3v1|ship", "Wrapped": "shared with other goroutines", "rival": "2v1|ship", "hidden.Level": "5", "_": "no part _",
			"World": "part of the world", "Func": "func", "NoFunc": "nil", "Channel": "channel holding 0 of 2", "Registry": "shared with other goroutines",
			"Loop.Next": "cycle", "Self": "cycle", "Nest.0": "cycle", "Any.Level": "4", "Huge": "1048576 elements", "HugeMap": "2000 entries", "Stock.gold.Level": "2", "Odd.{1}": "4",
		} {
			n := zoo.at(path)
			equal(t, path, strings.TrimSuffix(n.Text+"|"+n.Note, "|"), want)
		}
		for path, want := range map[string]bool{"inner.Level": true, "Any.Level": true, "Long": false, "hidden.Level": false, "rival": false, "Func": false, "Odd.1": false} {
			equal(t, path+" is editable", zoo.at(path).Editable, want)
		}
		prints(t, "choices", [][]string{zoo.at("Sprite.Image").Choices, zoo.at("Pool").Choices}, "[[bat rat] [ship]]")
		prints(t, "what is left out", []int{len(zoo.at("Huge").Fields), zoo.at("Huge").More, zoo.at("HugeMap").More}, "[64 1048512 2000]")
		equal(t, "the first key", zoo.at("ByNumber").Fields[0].Name, "9")
		prints(t, "resources", call[[]struct{ Name string }](g, "GET /api/resources"), "[{Rules} {Zoo}]")
	})
}

func TestAVastValueIsCutAtItsDeepestParts(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		type vast struct {
			Cube [100][100][100]byte
			Last int
		}
		ecs.Resource[vast](g.world)
		root, nodes := call[node](g, "GET /api/resource?type=vast"), 0
		root.each(nil, func([]string, node) { nodes++ })
		equal(t, "at most 2,100 nodes", nodes <= 2100, true)
		equal(t, "the field after it", root.at("Last").Text, "0")
	})
}
