package prefabs_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func bat(budget string, points int) string {
	return fmt.Sprintf("[bat]\n%s\ncomponents.Health.Points = %d", budget, points)
}

func TestAReloadReachesLaterSpawnsOfEveryKindAndNoLiveEntity(t *testing.T) {
	const file = "[gun.components]\nPosition = {}\nEmitter.Pool = 'bat'\n[bat]\nwarm = 9\nspare = ['Burn']\n[bat.components]\nPosition = {}\n"
	w := read(t, newWorld(), file+"Path.Steps = [1]")
	bats := w.PoolNamed("bat")
	spawner, paths, burns := ecs.NewSpawner1[components.Position](bats), ecs.NewAccessor[Path](w), ecs.NewAccessor[Burn](w)
	emitters, burning := systems.NewEmitters(w), ecs.NewQuery2[Path, Burn](w)
	w.PoolNamed("gun").Spawn()
	old, _ := bats.Spawn()

	read(t, w, file+"Burn.Ticks = 4\nPath.Steps = [1, 2, 3, 4, 5, 6, 7, 8, 9]")
	allocations := ecstest.Allocs(func() {
		bats.Spawn()
		spawner.Spawn(components.Position{})
		spawner.SpawnBatch(2, nil)
		emitters.Update(ecs.Tick{Dt: 1})
	})
	equal(t, "allocations", allocations, 0)
	_, err := tiled.Load(w, fstest.MapFS{"a.tmx": {Data: []byte(
		`<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object type="bat"/></objectgroup></map>`)}}, "a.tmx")
	ok(t, err)
	twin, _ := w.Clone(old)

	equal(t, "new", burning.Count(), 6)
	for _, row := range burning.All() {
		path, burn := row.Get()
		equal(t, "new values", fmt.Sprint(len(path.Steps), burn.Ticks), "9 4")
	}
	for _, e := range []ecs.Entity{old, twin} {
		equal(t, "old values", fmt.Sprint(paths.Get(e).Steps, burns.Has(e)), "[1] false")
	}
}

func TestAFileGivesTheSameResultWhateverWasReadBefore(t *testing.T) {
	files := []string{
		"[coded]\n[made.components]\nHealth = {}",
		"[coded]\nwarm = 7\nmax = 9\n[made]\nwarm = 4\nmax_idle = 6\ncomponents.Health.Points = 1",
		"[CODED]\nmax_idle = 8\ncomponents = { Burn.Ticks = 1, Stringer = {}, Mixed = { I8 = 9, Next.Points = 9, Counts.b = 2 } }\n[made]\nmax = 2\ncomponents.Health.Armour = 1",
		"[coded]\nspare = ['Burn']\ncomponents = { Stringer = {}, Mixed.U8 = 1 }\n[made]\nwarm = 1\ncomponents.Health = {}",
	}
	shared := &Health{1, 2}
	inCode := func() *ecs.World {
		w := newWorld()
		_, err := ecs.NewPool(w, "coded", ecs.Prefab{
			ecs.Spare[Burn](), ecs.Value[fmt.Stringer](pools.Grow), ecs.Value(Mixed{I8: 1, secret: 5, Next: shared, Counts: map[string]int{"a": 1}}),
		}, pools.Config{Warm: 2, Max: 3, Overflow: pools.Grow})
		ok(t, err)
		return w
	}
	for _, last := range files {
		for _, first := range files {
			equal(t, first+"\nthen\n"+last, describe(read(t, inCode(), first, last)), describe(read(t, inCode(), last)))
		}
	}
	w := read(t, inCode(), files[1], files[2])
	got := spawned[Mixed](w, "coded")
	equal(t, "over the code's values", fmt.Sprint(got.I8, got.secret, got.Next, got.Counts, shared), "9 5 &{9 2} map[a:1 b:2] &{1 2}")
	equal(t, "over the code's budget", w.PoolNamed("coded").Config(), pools.Config{Warm: 2, Max: 3, MaxIdle: 8, Overflow: pools.Grow})
}

func TestAFileReplacesWhatIsSharedAndNeverWritesToIt(t *testing.T) {
	type kit struct {
		*Extra `ecs:"shared"`
		Stats  *Health        `ecs:"shared"`
		Table  []int64        `ecs:"shared"`
		Names  map[string]int `ecs:"shared"`
		Own    []int8
		Bare   *Health
	}
	w, code := newWorld(), kit{Extra: &Extra{1}, Stats: &Health{1, 1}, Table: []int64{1}, Names: map[string]int{"a": 1}}
	_, err := ecs.NewPool(w, "a", ecs.Prefab{ecs.Value(code)}, pools.Config{})
	ok(t, err)
	live := spawned[kit](w, "a")
	read(t, w, "a.components.kit = { Bonus = 2, Stats.Points = 2, Table = [2], Names.a = 2 }\nb.extends = 'a'\nb.components.kit.Stats.Points = 3")
	for k, want := range map[*kit]string{
		&code: "1 &{1 1} [1] map[a:1]", live: "1 &{1 1} [1] map[a:1]",
		spawned[kit](w, "a"): "2 &{2 1} [2] map[a:2]", spawned[kit](w, "b"): "2 &{3 0} [2] map[a:2]",
	} {
		equal(t, "values", fmt.Sprint(k.Bonus, k.Stats, k.Table, k.Names), want)
	}
	_ = refused(t, w, "c.components.kit.Bare.Points = 1", "line 1: [c]", "kit.Bare", `ecs:"owned"`, `ecs:"shared"`)
	// What is shared takes its memory once, and not for each entity.
	long := "c.warm = 10_000\nc.components.kit.%s = [" + strings.Repeat("1,", 60_000) + "]"
	_ = refused(t, w, fmt.Sprintf(long, "Own"), "1 GiB")
	read(t, w, fmt.Sprintf(long, "Table"))
}

func TestLeavingOutWhatCannotChangeIsAnError(t *testing.T) {
	w := read(t, newWorld(), bat("overflow = 'grow'", 1))
	_ = refused(t, w, bat("", 1), "cannot change from Grow to Reject")
	_ = refused(t, w, "bat.overflow = 'grow'", "cannot lose")
}

func TestAPoolWhoseTableHasGoneStaysAsItWas(t *testing.T) {
	w := read(t, newWorld(), bat("warm = 3", 5))
	before := describe(w)
	equal(t, "the pool", strings.HasPrefix(describe(read(t, w, "gun.components.Emitter.Pool = 'bat'")), before), true)
}

func TestALowerMaxKillsNothing(t *testing.T) {
	w := busyWorld(t)
	before := w.Checksum()
	equal(t, "live", read(t, w, sound).PoolNamed("old").Stats().Live, 3)
	equal(t, "checksum", w.Checksum(), before)
}

func TestAFileCanBeReadInsideALoopAndAHook(t *testing.T) {
	w := read(t, newWorld(), bat("warm = 1", 1))
	bats := w.PoolNamed("bat")
	bats.Spawn()
	for _, row := range ecs.NewQuery1[Health](w).All() {
		held := row.Get()
		read(t, w, bat("warm = 500", 2)+"\n[rat]\nextends = 'bat'")
		equal(t, "in a loop", []int32{held.Points, spawned[Health](w, "bat").Points, spawned[Health](w, "rat").Points}, []int32{1, 2, 2})
	}
	bats.SpawnFunc(func(ecs.Entity) { read(t, w, bat("warm = 4", 3)) })
	equal(t, "idle", bats.Stats().Idle, 1)
	equal(t, "after a hook", spawned[Health](w, "bat").Points, 3)
}

func TestRestoreUndoesAReloadsBudgetButNotItsValues(t *testing.T) {
	w := read(t, newWorld(), bat("max = 5", 1))
	var s ecs.Snapshot
	ok(t, w.Snapshot(&s))
	ok(t, read(t, w, bat("max = 9", 2)).Restore(&s))
	equal(t, "max", w.PoolNamed("bat").Config().Max, 5)
	equal(t, "points", spawned[Health](w, "bat").Points, 2)
	equal(t, "max, once the key has gone", read(t, w, bat("", 2)).PoolNamed("bat").Config().Max, 0)
}

func TestALoadedGameTakesItsBudgetsAndPrefabsFromTodaysFile(t *testing.T) {
	saver := read(t, newWorld(), bat("max = 5", 1), bat("max = 6", 2))
	e, _ := saver.PoolNamed("bat").Spawn()
	var save bytes.Buffer
	ok(t, saver.Save(&save))
	w := read(t, newWorld(), bat("max = 9", 3))
	ok(t, w.Load(&save))
	equal(t, "checksum", w.Checksum(), saver.Checksum())
	equal(t, "max, saved and new", fmt.Sprint(w.PoolNamed("bat").Config().Max, ecs.NewAccessor[Health](w).Get(e), spawned[Health](w, "bat")), "9 &{2 0} &{3 0}")
}

func TestAGameSavesTheSameWhetherItsPoolsCameFromAFileOrFromCode(t *testing.T) {
	fromFile, fromCode := read(t, newWorld(), enemies), newWorld()
	for p := range fromFile.Pools() {
		_, err := ecs.NewPool(fromCode, p.Name(), p.Prefab(), p.Config())
		ok(t, err)
	}
	var saves [2]bytes.Buffer
	for i, w := range []*ecs.World{fromFile, fromCode} {
		w.PoolNamed("enemy").Spawn()
		ok(t, w.Save(&saves[i]))
	}
	equal(t, "checksum", fromFile.Checksum(), fromCode.Checksum())
	equal(t, "save", saves[0].String(), saves[1].String())
}

func TestOfAPrefabFileAndASizesFileTheLaterWinsKeyByKey(t *testing.T) {
	w, path := read(t, newWorld(), bat("max = 50", 1)), filepath.Join(t.TempDir(), "sizes.toml")
	bats := w.PoolNamed("bat")
	ok(t, os.WriteFile(path, []byte("[bat]\nwarm = 20\nmax = 30"), 0o600))
	ok(t, sizes.Load(path, map[string]sizes.Pool{"bat": bats}))
	equal(t, "after the sizes", bats.Config(), pools.Config{Warm: 20, Max: 30})
	read(t, w, bat("max = 40", 2))
	equal(t, "after the reload", bats.Config(), pools.Config{Warm: 20, Max: 40})
}

func TestATableWithNoSizesLeavesTheGamesOwnBudgetInItsSaves(t *testing.T) {
	w := read(t, newWorld(), bat("", 1))
	ok(t, w.PoolNamed("bat").Configure(pools.Config{Max: 7}))
	var save bytes.Buffer
	ok(t, read(t, w, bat("", 2)).Save(&save))
	w = read(t, newWorld(), bat("", 2))
	ok(t, w.Load(&save))
	equal(t, "max", w.PoolNamed("bat").Config().Max, 7)
}

func TestAWarmThatIsLeftOutComesDownToALimitUntilThatGoes(t *testing.T) {
	w := read(t, newWorld(), bat("", 1))
	bats := w.PoolNamed("bat")
	ok(t, bats.Configure(pools.Config{Warm: 100}))
	read(t, w, bat("max = 50\nmax_idle = 20", 1))
	equal(t, "under both limits", bats.Config(), pools.Config{Warm: 20, Max: 50, MaxIdle: 20})
	read(t, w, bat("max = 50", 1))
	equal(t, "under one", bats.Config(), pools.Config{Warm: 50, Max: 50})
	_ = refused(t, w, bat("warm = 60\nmax = 50", 1), "Warm (60) is above Max (50)")
	read(t, w, bat("", 1))
	equal(t, "under none", bats.Config(), pools.Config{Warm: 100})
}
