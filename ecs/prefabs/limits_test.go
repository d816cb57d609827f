package prefabs_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Large  struct{ Bytes [1 << 20]byte }
	Larges []Large
	Tree   struct {
		Next *Tree `ecs:"owned"`
	}
)

// tables repeats a format, which is given each number and the next.
func tables(n int, format string) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, format+"\n", i, i+1)
	}
	return file.String()
}

func steps(n int) string { return "components.Path.Steps = [" + strings.Repeat("1,", n) + "]\n" }

func TestAFilePastALimitIsRefusedBeforeItTakesMemory(t *testing.T) {
	long := strings.Repeat("k", 513)
	for _, c := range [][2]string{
		{"larger than 1 MiB", strings.Repeat("\n", 1<<20+1)},
		{"line 2: ", "\na" + strings.Repeat(".a", 100_000) + " = 1"},
		{"32 deep", "[a" + strings.Repeat(".a", 100_000) + "]"},
		{"32 deep", "a = " + strings.Repeat("[\n", 100_000)},
		{"32 deep", "a = " + strings.Repeat("{b='}',a.a.a.a.a.a.a.a=", 10) + "1" + strings.Repeat("}", 10)},
		{"512 bytes", "[" + long + "]"},
		{"512 bytes", "[" + long[:200] + "]\n" + long[:200] + " = [{ a = 1, " + long[:200] + " = 1 }]"},
		{"32 deep", "[a" + strings.Repeat(".a", 20) + "]\na" + strings.Repeat(".a", 20) + " = 1"},
		{"512 bytes", "[a]\nb = { '" + long + "' = 1 }"},
		{"4097 tables", tables(4097, "[t%d] # %d")},
		{"65536 keys", tables(40_000, "[t%d.t%d]")},
		{"65536 keys", tables(10_000, "k%d_%d"+strings.Repeat(".a", 30)+" = 1")},
		{"65536 keys", tables(10_000, "[k%d_%d"+strings.Repeat(".a", 30)+"]")},
		{"65536 keys", "[a" + strings.Repeat(".a", 28) + "]\nb = [" + strings.Repeat("{a=1},", 170_000) + "]"},
		{"65536 keys", "a = [" + strings.Repeat(strings.Repeat("{a=", 28)+"1"+strings.Repeat("}", 28)+",", 9000) + "]"},
		{"32 tables", tables(32, "t%d.extends = 't%d'") + "[t32]"},
		{"is a cycle", tables(4000, "t%d.extends = 't%d'") + "t4000.extends = 't0'"},
		{"262144 values", tables(4000, "t%d.extends = 'base' # %d") + "[base]\n" + steps(5000)},
		{"line 2: [a] warm: ", "[a]\nwarm = 20_000_000\ncomponents.Sprite = {}"},
		{"[b] warm: ", "a.warm = 10_000_000\nb.warm = 10_000_000"},
		{"1 GiB", "[a]\nwarm = 1000\ncomponents.Large = {}"},
		{"1 GiB", "a.components.Larges = [" + strings.Repeat("{},", 2000) + "]"},
		{"1 GiB", "[a]\nwarm = 100_000\n" + steps(5000)},
		{"1 GiB", "[a]\nwarm = 100_000\n" + steps(0) + "[b]\n" + steps(5000)},
		{`pool "paths"`, "[a]\n" + steps(20_000)},
		{"[paths]", "[paths]\n" + steps(20_000)},
	} {
		w := newWorld()
		ecs.Register[Large](w)
		ecs.Register[Larges](w)
		_, err := ecs.NewPool(w, "paths", ecs.Prefab{ecs.Value(Path{})}, pools.Config{Warm: 10_000})
		ok(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err = refused(t, w, c[1], c[0])
		runtime.ReadMemStats(&after)
		most := uint64(100)
		if len(c[1]) > 1_000_000 {
			most = 150 // the parser holds all the tokens of one value at once
		}
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; !errors.Is(err, ecs.ErrLimit) || taken > most {
			t.Errorf("%s: took %d MiB, and gave %v", c[0], taken, err)
		}
	}
}

func TestAFileAtTheLimitsIsRead(t *testing.T) {
	w := newWorld()
	ecs.Register[Tree](w)
	read(t, w,
		strings.Repeat("\n", 1<<20),
		"["+strings.Repeat("k", 512)+"]",
		"deep.components.Tree"+strings.Repeat(".Next", 29)+" = {}",
		"text.components.Mixed.Name = '"+strings.Repeat("[.{", 1000)+"' # "+strings.Repeat("[", 100),
		"floats.components.Mixed.Loot = ["+strings.Repeat("{ Chance = 0.5 },", 100)+"]",
		"points.components.Path.Steps = ["+strings.Repeat("1.0,", 70_000)+"]",
		tables(31, "c%d.extends = 'c%d'")+"c31.max = 3",
		tables(4096, "t%d.components.Emitter.Pool = 't0' # %d"))
	equal(t, "the end of the chain", w.PoolNamed("c0").Config().Max, 3)
	equal(t, "the last table", w.PoolNamed("t4095").Name(), "t4095")
}

func TestAWorldWithNoRoomForAResourceIsAnError(t *testing.T) {
	w := newWorld()
	w.Arche(func(lent *arche.World) { // the one way to make resources of types known only now
		for i := range ecs.MaxResourceTypes {
			typ := reflect.ArrayOf(i, reflect.TypeFor[int]())
			lent.Resources().Add(arche.ResourceTypeID(lent, typ), reflect.New(typ).Interface())
		}
	})
	_ = refused(t, w, enemies, "need one resource")
}

func FuzzRead(f *testing.F) {
	f.Add(enemies)
	f.Add(sound)
	for mistake := range mistakes {
		f.Add(sound + mistake)
	}
	f.Fuzz(func(t *testing.T, file string) {
		w := busyWorld(t)
		before := state(t, w)
		if prefabs.ReadWithin(w, []byte(file), 1<<20) != nil {
			equal(t, "after an error", state(t, w), before)
			return
		}
		once := describe(w)
		equal(t, "after a second read", describe(read(t, w, file)), once)
		for p := range w.Pools() {
			p.Spawn()
		}
	})
}
