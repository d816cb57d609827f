// Package sizes keeps pool budgets in a TOML file that a designer can edit. One
// profiling run writes it, and the game loads it at start:
//
//	[bullet]
//	warm = 1200
//	max = 4096
//	max_idle = 0
//
// There is one table for each pool. A pool or key that is left out keeps the
// value from the code. Keys match in any letter case, and so do pool names
// where that is not ambiguous.
package sizes

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// MaxFileSize is the largest file that Load reads.
const MaxFileSize = tomlfile.MaxSize

// Pool is what *pools.Pool, *pools.Sync and *ecs.Pool have in common: the methods
// Config, Configure, Stats, Trim and WarmUp.
type Pool interface{ tomlfile.Pool }

type entry struct {
	Warm    int `toml:"warm"`
	Max     int `toml:"max"`
	MaxIdle int `toml:"max_idle"`
}

// Write replaces the file at path with what [pools.Advise] recommends for each
// named pool, or with what its method Advice() pools.Advice returns, if it has one.
// It writes the whole file or leaves the old one. As with
// [os.Create], symbolic links are followed and an existing file keeps its mode.
func Write(path string, named map[string]Pool) error {
	file, err := Marshal(named)
	if err != nil {
		return err
	}
	if err := core.ReplaceFile(path, bytes.NewReader(file)); err != nil {
		return fmt.Errorf("sizes: %s: %w", path, err)
	}
	return nil
}

// Marshal returns the file that [Write] would write, for a game that has no disk.
func Marshal(named map[string]Pool) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString("# Pool sizes. warm: made at start. max: most live at once.\n" +
		"# max_idle: most kept for reuse. A max or max_idle of 0 is no limit.\n")
	for _, name := range slices.Sorted(maps.Keys(named)) {
		a := advise(named[name])
		fmt.Fprintf(&out, "\n# %v: %s\n", a.Verdict, a.Reason)
		if err := toml.NewEncoder(&out).Encode(map[string]entry{name: {a.Config.Warm, a.Config.Max, a.Config.MaxIdle}}); err != nil {
			return nil, fmt.Errorf("sizes: pool %q: %w", name, err)
		}
	}
	return out.Bytes(), nil
}

func advise(p Pool) pools.Advice {
	if own, has := p.(interface{ Advice() pools.Advice }); has {
		return own.Advice()
	}
	return pools.Advise(p.Config(), p.Stats())
}

// Load configures the named pools from the file at path, and trims each that it
// lists to its Warm; for entity pools, ecs.World.Shrink then frees the memory.
// An entity pool keeps these sizes when a save is loaded, as after its Tune.
// If anything in the file is wrong, the error names it and every pool keeps its
// budget.
//
// The file is TOML 1.1 in UTF-8, of at most [MaxFileSize]. Sizes are whole numbers, and
// 100, 100.0 and 1e2 are the same. 4.000 is refused, since it could mean 4 or 4000. An
// unknown pool or key is an error.
func Load(path string, named map[string]Pool) error {
	budgets, err := read(path, named)
	if err == nil {
		err = tomlfile.Apply(budgets)
	}
	if err != nil {
		return fmt.Errorf("sizes: %s: %w", path, err)
	}
	return nil
}

// limits are more than any right file of MaxFileSize can hold.
var limits = tomlfile.Limits{Keys: MaxFileSize / 4, KeyBytes: MaxFileSize, Errorf: fmt.Errorf}

func read(path string, named map[string]Pool) (budgets []tomlfile.Budget, err error) {
	data, err := tomlfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	top, err := tomlfile.Parse(data, limits)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, table := range top.Sorted() {
		if table.Kind != tomlfile.Table {
			return nil, table.MustBe("a pool's table, such as [bullet], with the keys below it")
		}
		name, err := resolve(table.Key, named)
		if err != nil {
			return nil, table.Blame(err)
		} else if listed[name] {
			return nil, table.Errorf("pool %q is listed twice", name)
		}
		config, err := overlay(named[name].Config(), table)
		if err != nil {
			return nil, err
		}
		listed[name], budgets = true, append(budgets, tomlfile.Budget{Table: table, Pool: named[name], Config: config})
	}
	return budgets, nil
}

func resolve(written string, named map[string]Pool) (string, error) {
	if _, exact := named[written]; exact {
		return written, nil
	}
	known := slices.Sorted(maps.Keys(named))
	like := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !strings.EqualFold(name, written) })
	if len(like) != 1 {
		return "", fmt.Errorf("unknown pool %q; the pools are %q", written, known)
	}
	return like[0], nil
}

func overlay(c pools.Config, table *tomlfile.Node) (_ pools.Config, err error) {
	fields := map[string]*int{"warm": &c.Warm, "max": &c.Max, "max_idle": &c.MaxIdle}
	for _, n := range table.Parts {
		key := strings.ToLower(n.Key)
		if field, known := fields[key]; !known {
			return c, n.Errorf("unknown key %.60q; the keys are warm, max and max_idle", n.Key)
		} else if field == nil {
			return c, n.Errorf("it is given twice")
		} else if *field, err = n.Size(); err != nil {
			return c, err
		}
		fields[key] = nil
	}
	return c, nil
}
