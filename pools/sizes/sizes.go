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
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// MaxFileSize is the largest file that Load reads.
const MaxFileSize = 1 << 20

// Pool is what *pools.Pool, *pools.Sync and *ecs.Pool have in common.
type Pool interface {
	Config() pools.Config
	Configure(pools.Config) error
	Stats() pools.Stats
	Trim(keep int) int
	WarmUp(n int) int
}

type entry struct {
	Warm    int `toml:"warm"`
	Max     int `toml:"max"`
	MaxIdle int `toml:"max_idle"`
}

// Write replaces the file at path with what [pools.Advise] recommends for each
// named pool. It writes the whole file or leaves the old one. As with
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
		a := pools.Advise(named[name].Config(), named[name].Stats())
		fmt.Fprintf(&out, "\n# %v: %s\n", a.Verdict, a.Reason)
		encoder := toml.NewEncoder(&out)
		encoder.Indent = ""
		if err := encoder.Encode(map[string]entry{name: {a.Config.Warm, a.Config.Max, a.Config.MaxIdle}}); err != nil {
			return nil, fmt.Errorf("sizes: pool %q: %w", name, err)
		}
	}
	return out.Bytes(), nil
}

// Load configures the named pools from the file at path, and trims each that it
// lists to its Warm; for entity pools, ecs.World.Shrink then frees the memory.
// An entity pool keeps these sizes when a save is loaded, as after its Tune.
// If anything in the file is wrong, the error names it and every pool keeps its
// budget.
func Load(path string, named map[string]Pool) error {
	configs, err := read(path, named)
	if err == nil {
		err = apply(configs, named)
	}
	if err != nil {
		return fmt.Errorf("sizes: %s: %w", path, err)
	}
	return nil
}

func read(path string, named map[string]Pool) (map[string]pools.Config, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxFileSize {
		return nil, errors.New("the file is over the limit of 1 MiB")
	}
	bare := stringOrComment.ReplaceAll(data, nil)
	if err := cmp.Or(checkDepth(bare), checkThousands(bare)); err != nil {
		return nil, err
	}
	var tables map[string]any
	if err := toml.Unmarshal(data, &tables); err != nil {
		return nil, err
	}
	configs := map[string]pools.Config{}
	for _, written := range slices.Sorted(maps.Keys(tables)) {
		keys, isTable := tables[written].(map[string]any)
		if !isTable {
			return nil, fmt.Errorf("%q must be a pool's table, such as [bullet], with the keys below it", written)
		}
		name, err := resolve(written, named)
		if err != nil {
			return nil, err
		}
		if _, twice := configs[name]; twice {
			return nil, fmt.Errorf("pool %q is listed twice", name)
		}
		if configs[name], err = overlay(named[name].Config(), keys); err != nil {
			return nil, fmt.Errorf("pool %q: %w", name, err)
		}
	}
	return configs, nil
}

var stringOrComment = regexp.MustCompile(`(?s:"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5})|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*`)

// checkDepth refuses deep keys, which take the parser quadratic time and memory.
func checkDepth(bare []byte) error {
	const limit = 8
	open, dots := 0, 0
	for _, c := range bare {
		switch c {
		case '[', '{':
			open++
		case ']', '}':
			open--
		case '.':
			dots++
		case '=', '\n':
			dots = 0
		}
		if open+dots > limit {
			return fmt.Errorf("keys or values nest more than %d deep; a pool's table holds only numbers", limit)
		}
	}
	return nil
}

var pointAndThreeZeros = regexp.MustCompile(`\w*[ \t]*=[ \t]*\+?([1-9]\d{0,2})\.000\b`)

// checkThousands refuses 4.000, which is 4 to TOML and 4000 to much of the world.
func checkThousands(bare []byte) error {
	if m := pointAndThreeZeros.FindSubmatch(bare); m != nil {
		return fmt.Errorf("%s is ambiguous; write %s or %[2]s000", m[0], m[1])
	}
	return nil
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

func overlay(c pools.Config, keys map[string]any) (pools.Config, error) {
	fields := map[string]*int{"warm": &c.Warm, "max": &c.Max, "max_idle": &c.MaxIdle}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		lower := strings.ToLower(key)
		field, known := fields[lower]
		n, err := wholeNumber(keys[key])
		switch {
		case !known:
			return c, fmt.Errorf("unknown key %q; the keys are warm, max and max_idle", key)
		case field == nil:
			return c, fmt.Errorf("key %q is given twice", lower)
		case err != nil:
			return c, fmt.Errorf("%s %w", key, err)
		}
		*field, fields[lower] = n, nil
	}
	return c, c.Validate()
}

// wholeNumber takes 100, 100.0 and 1e2 alike. Its error follows the key's name.
func wholeNumber(value any) (int, error) {
	switch v := value.(type) {
	case int64:
		if int64(int(v)) == v {
			return int(v), nil
		}
	case float64:
		if v != math.Trunc(v) {
			return 0, fmt.Errorf("must be a whole number, not %v", v)
		}
		if math.Abs(v) < -math.MinInt {
			return int(v), nil
		}
	case string:
		return 0, fmt.Errorf("must be a whole number with no quotes, not %q", v)
	default:
		return 0, fmt.Errorf("must be a whole number, not %v", v)
	}
	return 0, fmt.Errorf("is out of range: %v", value)
}

// apply can still fail on a valid Config, at a limit that only the pool knows.
// It then puts back the budgets, and the numbers of idle, that it has changed.
func apply(configs map[string]pools.Config, named map[string]Pool) error {
	var undo []func() error
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		p := named[name]
		old, idle := p.Config(), p.Stats().Idle
		if err := p.Configure(configs[name]); err != nil {
			err = fmt.Errorf("pool %q: %w", name, err)
			for _, step := range slices.Backward(undo) {
				err = errors.Join(err, step())
			}
			return err
		}
		undo = append(undo, func() error {
			err := p.Configure(old)
			p.Trim(idle)
			p.WarmUp(idle - p.Stats().Idle)
			return err
		})
	}
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		p := named[name]
		if entities, ok := p.(interface{ Tune(pools.Config) error }); ok {
			_ = entities.Tune(configs[name]) // it has just taken this budget
		}
		p.Trim(configs[name].Warm - p.Stats().Live)
	}
	return nil
}
