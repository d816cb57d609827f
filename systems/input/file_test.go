package input

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func textOf(c *Controls) string {
	text, _ := c.MarshalText()
	return string(text)
}

func TestSavedBindingsLoad(t *testing.T) {
	from, to, path := newControls(t), newControls(t), filepath.Join(t.TempDir(), "controls.toml")
	equal(t, "there is no file", errors.Is(to.Load(path), fs.ErrNotExist), true)
	ok(t, errors.Join(from.Bind(0, jump, ""), from.Bind(1, fire, "Digit1 RightStickUp"), from.SetDeadZone(0), from.Save(path), to.Load(path)))
	equal(t, "bindings", textOf(to), textOf(from))
	equal(t, "a line", strings.Contains(textOf(to), "\nfire = [\"Digit1\", \"RightStickUp\"]\n"), true)
	equal(t, "the dead zone", to.DeadZone(), 0)
}

func TestAFileAsPeopleWriteItChangesOnlyWhatItNames(t *testing.T) {
	c := newControls(t)
	ok(t, c.UnmarshalText([]byte("\ufeffDead_Zone = 0.3\r\n\r\n[Player2] # mine\r\nJUMP = ' z '\r\nleft = [\r\n  \"left\",\r\n  \"PADLEFT\",\r\n]")))
	equal(t, "bound", c.Bound(1, jump)+", "+c.Bound(1, left)+", "+c.Bound(1, right), "Z, ArrowLeft PadLeft, ArrowRight LeftStickRight")
	equal(t, "the dead zone", c.DeadZone(), 0.3)
}

func TestABadFileNamesItsLineAndChangesNothing(t *testing.T) {
	const good = "dead_zone = 0.5\n[player1]\nleft = \"Q\"\n"
	for text, want := range map[string]string{
		good + "jump = [\"W\",\n\"Spcae\"]": `line 5: [player1] jump[1]: no key or button is named "Spcae"`,
		good + `jump = "Spacee"`:            `did you mean "Space"?`,
		good + `jump = ""`:                  `line 4: [player1] jump: no key or button is named ""`,
		good + `jump = 1`:                   "line 4: [player1] jump: must be the name of a key or a button in quotes",
		good + `jump = Space`:               "line 4: ",
		good + `leap = "W"`:                 "line 4: [player1] leap: unknown name; here the game has left, right, jump, fire",
		good + `LEFT = "W"`:                 "line 4: [player1] LEFT: it is given twice",
		good + "[player3]":                  "line 4: [player3]: unknown name; here the game has dead_zone, player1, player2",
		`player1 = "W"`:                     "must be a table of actions",
		"dead_zone = 20":                    "line 1: [dead_zone]: must be a number from 0 to 0.9, not 20",
		"dead_zone = nan":                   "must be a number from 0 to 0.9",
		strings.Repeat("\n", 1<<20+1):       "larger than 1 MiB",
	} {
		c := newControls(t)
		if err := c.UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		equal(t, "bindings", textOf(c), textOf(newControls(t)))
	}
}

func FuzzWhatLoadsIsSavedAndLoadsAgain(f *testing.F) {
	f.Add(textOf(newControls(f)))
	f.Add("dead_zone = 1e-9\nplayer2.jump = '1'")
	f.Fuzz(func(t *testing.T, text string) {
		if first, second := newControls(t), newControls(t); first.UnmarshalText([]byte(text)) == nil {
			ok(t, second.UnmarshalText([]byte(textOf(first))))
			equal(t, "bindings", textOf(second), textOf(first))
		}
	})
}
