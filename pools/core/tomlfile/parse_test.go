package tomlfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

func parse(file string) (*tomlfile.Node, error) {
	return tomlfile.Parse([]byte(file), tomlfile.Limits{Keys: 1 << 16, KeyBytes: 512, Errorf: func(format string, args ...any) error {
		return fmt.Errorf("limit: "+format, args...)
	}})
}

func show(n *tomlfile.Node) string {
	if n.Kind != tomlfile.Table && n.Kind != tomlfile.Array {
		return n.Text
	}
	var parts []string
	for _, part := range n.Parts {
		parts = append(parts, part.Key+":"+show(part))
	}
	return fmt.Sprint(parts)
}

var right = map[string]string{
	"\ufeffb = 0x1_0\r\n\r\na = 1_0.5e1 # [[[":     "[b:16 a:10.5e1]",
	"\xff\xfea = true":                             "[a:true]",
	"a = {\n b = \"\\e\\x41\", # TOML 1.1\n}":      "[a:[b:\x1bA]]",
	"[[a]]\n[a.b]\nc = 1\n[[a]]\n[a.b]\nc = [[2]]": "[a:[0:[b:[c:1]] 1:[b:[c:[0:[0:2]]]]]]",
	// Stored files may be written in these ways, which TOML forbids.
	"a = { b.c = 1, b = 2 }":       "[a:[b:2]]",
	"[[a.b]]\n[a]\nb = [2]":        "[a:[b:[0:2]]]",
	"a.b = 1\n[a]\nc = 2":          "[a:[b:1 c:2]]",
	"a = { b = 1 }\na.c = 2":       "[a:[b:1 c:2]]",
	"a = { b = 1 }\n[a.c]":         "[a:[b:1 c:[]]]",
	"[a.b]\nc = 1\n[a]\nb.d = 2":   "[a:[b:[c:1 d:2]]]",
	"[[a.b]]\nc = 1\n[a]\nb.d = 2": "[a:[b:[0:[c:1 d:2]]]]",
}

func TestAFileGivesItsValuesInTheOrderWritten(t *testing.T) {
	for file, want := range right {
		if top, err := parse(file); err != nil {
			t.Errorf("%q: %v", file, err)
		} else if show(top) != want {
			t.Errorf("%q gave %q, want %q", file, show(top), want)
		}
	}
}

var wrong = map[string]string{
	"[a]\nb = 1\n\nb = 2": "line 4: [a] b: it is given twice; see line 2",
	"a =\u00a01":          "line 1: unexpected character U+00A0",
	"a = “b”":             "U+201C '“'; use plain",
	"[a]\n[a]":            "line 2: [a]: it is given twice",
	"[a]\n[[a]]":          "line 2: [a]: it is given twice",
	"[[a]]\n[a]":          "line 2: [a]: it is given twice",
	"a = []\n[[a]]":       "line 2: [a]: it is given twice",
	"a.b = 1\na = {}":     "line 2: [a]: it is given twice",
	"a.b.c = 1\na.b = 2":  "line 2: [a] b: it is given both as a table and as a value",
	"a = 1\n[a.b]":        "line 2: [a]: it is given both",
	"a.'b c' = [\n1,\n0x1_0000_0000_0000_0000]": `line 3: [a] "b c"[1]: 0x1_0000_0000_0000_0000 does not fit`,
	"a = '''\n\n'''\nb = 2s":                    "line 4: strings must be quoted",
	"a = 1\nb = '\xe9'":                         "line 2: invalid UTF-8",
	"\xff\xfea\x00=\x001\x00":                   "save it as UTF-8",
	"a = " + strings.Repeat("[", 20_000):        "line 1: limit: keys or values nest more than 32 deep",
}

func TestAWrongFileGivesItsLineAndCause(t *testing.T) {
	for file, want := range wrong {
		if _, err := parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %s", file, err, want)
		}
	}
}

func FuzzParseTakesAllTOML(f *testing.F) {
	for _, files := range []map[string]string{right, wrong} {
		for file := range files {
			f.Add(file[:min(len(file), 100)])
		}
	}
	f.Fuzz(func(t *testing.T, file string) {
		var strict map[string]any
		top, err := parse(file)
		if toml.Unmarshal([]byte(file), &strict) != nil || err != nil && strings.Contains(err.Error(), "limit: ") {
			return
		}
		if err != nil || len(top.Parts) != len(strict) {
			t.Errorf("got %v, %v, want %v", top, err, strict)
		}
	})
}
