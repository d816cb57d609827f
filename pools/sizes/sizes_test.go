package sizes_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
)

// A name that would break out of a table header that was not quoted.
const awkward = "voice]\n[\"é.#"

type game struct {
	bullets *ecs.Pool
	voices  *pools.Pool[[64]byte]
	named   map[string]sizes.Pool
	file    string
}

var small = pools.Config{Warm: 4, Max: 8, MaxIdle: 6, Overflow: pools.Grow}

func newGame(t *testing.T, text string) game {
	g := game{file: filepath.Join(t.TempDir(), "sizes.toml")}
	g.bullets, _ = ecs.NewPool(ecs.NewWorld(), "bullet", ecs.Prefab{ecs.Value([1024]byte{})}, small)
	g.voices, _ = pools.New(small, pools.Hooks[[64]byte]{})
	g.named = map[string]sizes.Pool{"bullet": g.bullets, awkward: g.voices, "voice": g.voices}
	if err := os.WriteFile(g.file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return g
}

func (g game) play() {
	for wave := range 10 {
		for range 50 * wave {
			g.bullets.Spawn()
			g.voices.Get()
		}
		g.bullets.Clear()
		g.voices.Clear()
	}
}

func TestOneRunsAdviceRemovesTheNextRunsMissesAndAllocations(t *testing.T) {
	first, second := newGame(t, ""), newGame(t, "")
	if ecstest.Allocs(first.play) == 0 {
		t.Fatal("the undersized pools did not allocate")
	}
	if err := sizes.Write(first.file, first.named); err != nil {
		t.Fatal(err)
	}
	if err := sizes.Load(first.file, second.named); err != nil {
		t.Fatal(err)
	}
	allocs := ecstest.Allocs(second.play)
	if misses := second.bullets.Stats().Misses + second.voices.Stats().Misses; misses != 0 || allocs != 0 {
		t.Errorf("%d misses and %d allocations", misses, allocs)
	}
}

func TestLoadingASaveKeepsTheSizesFromTheFile(t *testing.T) {
	setUp := func(text string) (*ecs.World, *ecs.Pool) {
		w := ecs.NewWorld()
		p, _ := ecs.NewPool(w, "bullet", nil, small)
		if err := sizes.Load(newGame(t, text).file, map[string]sizes.Pool{"bullet": p}); err != nil {
			t.Fatal(err)
		}
		return w, p
	}
	for _, before := range []string{"", "[bullet]\nmax = 10"} {
		old, _ := setUp(before)
		w, p := setUp("[bullet]\nwarm = 500\nmax = 500\nmax_idle = 0")
		var save bytes.Buffer
		if err := errors.Join(old.Save(&save), w.Load(&save)); err != nil || p.Config().Max != 500 || p.Stats().Idle != 500 {
			t.Errorf("after %q: %v, %+v, %+v", before, err, p.Config(), p.Stats())
		}
	}
}

func TestAFileAsPeopleTypeItGivesTheSameSizes(t *testing.T) {
	for _, text := range []string{
		"[bullet]\nwarm = 2\nmax = 1000\n",
		"\ufeff# mine\r\n\r\n  [Bullet]  \r\nWARM=2 # few\r\n\r\n\tMax = 1_000",
		"bullet = { warm = 2, max = 1000 }",
		"[bullet]\nwarm = 2.0\nmax = 1e3 # not = 1.000",
		"[bullet]\nwarm = 2.00\n'max' = 0x3e8",
		"bullet.warm = 2\n[bullet]\nmax = 1000",
		"bullet = { warm = 0.2e1, max = 1000.000 }",
	} {
		g := newGame(t, text)
		err := sizes.Load(g.file, g.named)
		if want := (pools.Config{Warm: 2, Max: 1000, MaxIdle: 6, Overflow: pools.Grow}); err != nil || g.bullets.Config() != want || g.bullets.Stats().Idle != 2 {
			t.Errorf("%q gave %+v, %+v, %v", text, g.bullets.Config(), g.bullets.Stats(), err)
		}
	}
}

func TestABadFileNamesItsFaultAndAppliesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"[bulet]":                 `sizes.toml: line 3: [bulet]: unknown pool "bulet"`,
		"[bullet]\nwram = 1":      `line 4: [bullet] wram: unknown key "wram"`,
		"[bullet]\nwarm = \"5\"":  `warm: must be a whole number, not the text "5"`,
		"[bullet]\nwarm = 1.5":    "warm: must be a whole number, not 1.5",
		"[bullet]\nwarm = nan":    "warm: must be a whole number, not nan",
		"[bullet]\nwarm = true":   "warm: must be a whole number, not true",
		"[bullet]\nmax = inf":     "max: must be a whole number, not inf",
		"[bullet]\nmax = 1e19":    "max: 1e+19 is too large",
		"[bullet]\nmax = -1.0":    "max: must be 0 or more",
		"[bullet]\nwarm = 9":      "Warm (9) is above Max (8)",
		"[bullet]\nmax = -1":      "max: must be 0 or more",
		"[bullet]\nmax=9\nMAX=10": "given twice",
		"[bullet]\n[BULLET]":      "listed twice",
		"[bullet\n":               "line 3: expected ']'",
		"[[bullet]]":              "must be a pool's table",
		"[bullet]\nwarm = 30000000\nmax = 0\nmax_idle = 0": "too large",
		strings.Repeat("#", sizes.MaxFileSize):             "larger than 1 MiB",
	} {
		g := newGame(t, "[voice]\nwarm = 6\n"+text)
		g.named = map[string]sizes.Pool{"bullet": g.bullets, "voice": g.voices}
		err := sizes.Load(g.file, g.named)
		if err == nil || !strings.Contains(err.Error(), want) || g.voices.Config() != small || g.bullets.Config() != small {
			t.Errorf("%.40q gave %v, want %q and no change", text, err, want)
		}
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	g, folder := newGame(t, ""), t.TempDir()
	taken := filepath.Join(folder, "taken")
	if err := os.MkdirAll(filepath.Join(taken, "inside"), 0o777); err != nil {
		t.Fatal(err)
	}
	err := sizes.Write(taken, g.named)
	if left, _ := os.ReadDir(folder); err == nil || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a.", 400_000) + "a = 1", "[" + strings.Repeat(`"#".`, 200_000) + "a]",
		strings.Repeat("\"}\" = {\n", 100_000), "a = " + strings.Repeat("[", 900_000),
	} {
		g := newGame(t, text)
		if err := sizes.Load(g.file, g.named); err == nil || !strings.Contains(err.Error(), "32 deep") {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	g := newGame(t, "# [[[[[[[[[[ it's\n[bullet] # ............\nwarm = 1")
	if err := sizes.Load(g.file, g.named); err != nil {
		t.Error(err)
	}
}

func TestALimitOfOnePoolLeavesTheOthersAsTheyWere(t *testing.T) {
	early, _ := pools.New(pools.Config{Warm: 3}, pools.Hooks[int]{})
	huge, _ := pools.New(pools.Config{}, pools.Hooks[[1 << 20]byte]{})
	err := sizes.Load(newGame(t, "a.warm = 100000\nb.warm = 100000").file, map[string]sizes.Pool{"a": early, "b": huge})
	if err == nil || early.Config().Warm != 3 || early.Stats().Idle != 3 {
		t.Errorf("%v, %+v, %+v", err, early.Config(), early.Stats())
	}
}
