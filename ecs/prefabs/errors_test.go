package prefabs_test

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
)

// busyWorld has full pools, one of them made in code.
func busyWorld(t testing.TB) *ecs.World {
	w := read(t, newWorld(), "[old]\nwarm = 3\nmax = 3\noverflow = 'evict-oldest'\nspare = ['Burn']\ncomponents.Health.Points = 1")
	coded, err := ecs.NewPool(w, "coded", ecs.Prefab{ecs.Value(Loose{}), ecs.Value(Health{2, 2})}, pools.Config{Warm: 2})
	ok(t, err)
	for range 3 {
		coded.Spawn()
		w.PoolNamed("old").Spawn()
	}
	return w
}

// sound is ten lines that would change a budget and a value, and make a pool.
const sound = `[old]
warm = 1
max = 1
overflow = "evict-oldest"
spare = ["Burn"]
components.Health.Points = 99
[new]
warm = 5
components = { Emitter.Pool = "new", Path.Steps = [1] }

`

// mistakes go after sound. Those in field are the last line of a table of Mixed.
var mistakes = map[string]string{
	"[z.components]\ncomponents.Swept = {}":  `this key belongs under [z]`,
	"[z.components]\nprefabs_test.Burn = {}": `put a name that has a dot in quotes`,
	"[z.components]\nSpeed.X = 1\nSpeed = 2": `[z] components.Speed: it is given both as a table and as a value`,
	"[z]\nwram = 1":                          `line 12: [z] wram: unknown key "wram"; the nearest is "warm"`,
	"[z]\n[z.componets]":                     `line 12: [z] componets: unknown key "componets"; the nearest is "components"`,
	"[z]\nHealth = {}":                       `line 12: [z] Health: a component belongs under [z.components]`,
	"[z.components]\nwarm = 1":               `line 12: [z] components.warm: this key belongs under [z]`,
	"[z.components]\n\nHelth.Points = 1":     `line 13: [z] components.Helth: unknown component "Helth"; the nearest is "Health"`,
	"[z.components]\nHealth = {Armor=1}":     `line 12: [z] components.Health.Armor: unknown field "Armor"; the nearest is "Armour"`,
	"[z.components]\nSwept.X = 1":            `unknown field "X"; there are none`,
	"[z]\nspare = ['Speed', 'Brun']":         `line 12: [z] spare[1]: unknown component "Brun"; the nearest is "Burn"`,
	"[z]\nextends = 'nwe'":                   `line 12: [z] extends: unknown table "nwe"; the nearest is "new"`,
	"[z]\nextends = 'coded'":                 `unknown table "coded"`,
	"[z]\nextends = ['new']":                 `must be the name of one table`,
	"[z]\nextends = 'z'":                     `line 12: [z] extends: there is a cycle: z extends z`,
	"[z]\noverflow = 'evict-olest'":          `the nearest is "evict-oldest"`,
	"[z]\noverflow = 1":                      `must be one of reject, evict-oldest, grow, not 1`,
	"[z]\nwarm = 1\nWARM = 1":                `given twice, under "WARM" and under "warm"`,
	"[z]\n[Z]":                               `line 12: [Z]: it is given twice`,
	"[z.components]\nBurn={}\nburn={}":       `given twice`,
	"[z]\nspare = ['Burn', 'burn']":          `given twice`,
	"[z]\nspare = 'Burn'":                    `must be an array of names`,
	"[z]\nspare = [1]":                       `must be a component's name`,
	"[z]\ncomponents = ['Burn']":             `must be a table with a key for each component, not an array`,
	"[z]\ncomponents.Swept = true":           `must be a table of fields, such as {}, not true`,
	"[[z]]":                                  `line 11: [z]: must be a pool's table`,
	"[z]\nwarm = 1.5":                        `line 12: [z] warm: must be a whole number, not 1.5`,
	"[z]\nwarm = '1'":                        `must be a whole number, not the text "1"`,
	"[z]\nmax = -1":                          `line 12: [z] max: must be 0 or more`,
	"[z]\nwarm = ":                           `line 12`,
	"[z]\nwarm = 1\nwarm = 1":                `line 13`,
	"[z]\nwarm = 2\nmax = 1":                 `line 11: [z]: ecs: pool "z": pools: Warm (2) is above Max (1)`,
	"[z]\noverflow = 'evict-oldest'":         `needs a Max`,
	"[z]\nwarm = 33554433":                   `above the limit`,
	"[z]\nwarm = 33554430":                   `too large`,
	`[""]`:                                   `a pool needs a name`,
	"[coded]\noverflow = 'grow'":             `Overflow cannot change`,
	"[coded]\nwarm = 2\nmax = 1":             `Warm (2) is above Max (1)`,
	"[coded]\nspare = ['Health']":            `whether prefabs_test.Health is a spare`,
	"[coded.components]\nHealth = {}":        `line 11: [coded]: ecs: pool "coded": its set of components is fixed, so it cannot lose prefabs_test.Loose`,
	"[coded]\nspare = ['Burn']":              `gain prefabs_test.Burn`,
	"[z.components]\nSprite.Image = 7":       `must be an image's name`,
	"[z.components]\nSprite.Tint='#fff'":     `must be a colour, as #rrggbb or #rrggbbaa, not the text "#fff"`,
	"[z.components]\nBounded.Edge='warp'":    `must be one of despawn, wrap, bounce, not "warp"; the nearest is "wrap"`,
	"[z.components]\nEmitter.Pool='odl'":     `unknown pool "odl"; the nearest is "old"`,
	"[z.components]\nEmitter.Pool={}":        `must be a pool's name`,
	"[z.components]\nEmitter.Wait='2'":       `must be a duration`,
	"[z.components]\nEmitter.Speed='2m'":     `must be a number`,

	"[x]\nextends='y'\n[y]\nextends='z'\n[z]\nextends='y'":          `line 14: [y] extends: there is a cycle: y extends z extends y`,
	"[y]\nextends='z'\n[z]\ncomponents.Burn.Ticks=40000":            `line 14: [z] components.Burn.Ticks: must be a whole number from -32768 to 32767, not 40000`,
	"[z.components.Mixed]\n[[z.components.Mixed.Loot]]\nChanse = 1": `line 13: [z] components.Mixed.Loot[0].Chanse`,

	field + "I8 = 128":                    `line 12: [z] components.Mixed.I8: must be a whole number from -128 to 127, not 128`,
	field + "U8 = 256.0":                  `from 0 to 255, not 256.0`,
	field + "U64 = -1":                    `from 0 to 18446744073709551615, not -1`,
	field + "I64 = 9007199254740993.0":    `too large to be exact`,
	field + "I64 = inf":                   `to 9223372036854775807, not inf`,
	field + "I64 = nan":                   `must be a whole number`,
	field + "F32 = 3.5e38":                `must be a number that fits a float32`,
	field + "F32 = 1e-60":                 `must be a number that fits a float32`,
	field + "F64 = nan":                   `must be a number that fits a float64, not nan`,
	field + "On = 'yes'":                  `must be true or false`,
	field + "Name = 1":                    `must be text in quotes`,
	field + "When = 2020-01-02":           `must be text in quotes, not a date or time`,
	field + "Wait = 2":                    `must be a duration with its unit`,
	field + "Glow = 'red'":                `must be a colour`,
	field + "Team = 'green'":              `Mixed.Team: no such team`,
	field + "Team = 1":                    `must be text in quotes`,
	field + "Team = ''":                   `panicked`,
	field + "Three = [1, 2, 3, 4]":        `it has 4 elements, and there is room for 3`,
	field + "Three = 1":                   `must be an array`,
	field + "Loot = [{}, { Chanse = 1 }]": `line 12: [z] components.Mixed.Loot[1].Chanse: unknown field "Chanse"; the nearest is "Chance"`,
	field + "Box.Min.Z = 1":               `line 12: [z] components.Mixed.Box.Min.Z: unknown field`,
	field + "Next = {Points=1, points=2}": `given twice`,
	field + "Level = 1\nBase.Level = 2":   `given twice`,
	field + "id = 1":                      `could be "ID" or "Id"`,
	field + "Three = [\n1,\n1.5]":         `line 14: [z] components.Mixed.Three[1]: must be a whole number`,
	field + "Counts = 1":                  `must be a table`,
	field + "ByLevel.300 = {}":            `from 0 to 255, not 300`,
	field + "ByTeam = { r = 1, red = 2 }": `given twice`,
	field + "Target = '1v1'":              `cannot name an entity`,
	field + "Secret = 1":                  `unexported`,
	field + "Far = 1":                     `unexported pointer`,
	field + "Do = 1":                      `cannot give a value of type func()`,
	field + "Any = 1":                     `cannot give a value of type interface {}`,
}

const field = "[z.components.Mixed]\n"

func TestAMistakeInTheLastTableIsNamedAndChangesNothing(t *testing.T) {
	w := busyWorld(t)
	for mistake, words := range mistakes {
		_ = refused(t, w, sound+mistake, words)
		_ = refused(t, w, strings.ReplaceAll("\ufeff"+sound+mistake, "\n", "\r\n"), words)
	}
	_ = refused(t, w, "warm = 1\n"+sound, "line 1: [warm]: must be a pool's table")
	_ = refused(t, newWorld(), sound+"[z]\nwarm = 2\nmax = 1", "above Max")
	equal(t, "without a mistake", spawned[Health](read(t, w, sound), "old").Points, 99)
}

func TestKindsOfErrorCanBeToldApart(t *testing.T) {
	for file, kind := range map[string]error{
		"a.components.Nothing = {}":       ecs.ErrUnknownType,
		"a.components.Emitter.Pool = 'b'": ecs.ErrUnknownPool,
		"a.components.Mixed.Team = 'x'":   errNoTeam,
		"a.warm = 33554433":               ecs.ErrLimit,
	} {
		equal(t, file, errors.Is(refused(t, newWorld(), file), kind), true)
	}
	broken := io.MultiReader(strings.NewReader(enemies), iotest.ErrReader(io.ErrClosedPipe))
	equal(t, "a reader's error", errors.Is(prefabs.Read(newWorld(), broken), io.ErrClosedPipe), true)
}

type (
	circle *circle
	Odd    struct {
		Circle circle
		ByPool map[*ecs.Pool]int
	}
	Position struct{}
)

func TestTypesThatAFileCannotGiveAreRefused(t *testing.T) {
	w := newWorld()
	ecs.Register[Odd](w)
	ecs.Register[Position](w)
	ecs.Register[fmt.Stringer](w)
	ecs.Register[ecs.ArcheOwner](w)
	for component, words := range map[string]string{
		"Odd.Circle = 1": "pointer to a pointer", "Odd.ByPool.a = 1": "keys are pointers", "Position = {}": "fits 2 types",
		"Stringer = {}": "is an interface", "ArcheOwner = {}": "for Arche code only",
	} {
		_ = refused(t, w, "a.components."+component, words)
	}
}

func TestTheWorldsLimitsOnTypesAndSparesChangeNothing(t *testing.T) {
	w := busyWorld(t)
	var names []string
	for i := range ecs.MaxComponentTypes {
		typ := reflect.ArrayOf(i, reflect.TypeFor[Burn]())
		names = append(names, fmt.Sprintf("%q", typ))
		if i < ecs.MaxComponentTypes-7 {
			w.Despawn(w.Spawn(ecs.SpareOf(typ)))
		}
	}
	_ = refused(t, w, sound+"[z]\nspare = ["+strings.Join(names[:ecs.MaxSpares+1], ",")+"]", "line 11", "16 spares")
	const four = "[z.components]\nSprite = {}\nSolid = {}\nSwept = {}\nSpeed = {}"
	_ = refused(t, w, sound+four, "line 11", "239 component types")
	read(t, w, four) // the refused files used none of the four places
}
