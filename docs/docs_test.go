package docs_test

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/respawn-ecs/respawn/"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// An edition is the pages and their tests at one commit, by their paths from the top folder.
type edition map[string]string

func readEdition(top fs.FS) edition {
	e := edition{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/testdata/*.go"} {
		for _, name := range must(fs.Glob(top, pattern)) {
			e[name] = strings.ReplaceAll(string(must(fs.ReadFile(top, name))), "\r\n", "\n")
		}
	}
	return e
}

var today = readEdition(os.DirFS(".."))

// names returns the paths that end in suffix, in order.
func (e edition) names(suffix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e)), func(name string) bool { return !strings.HasSuffix(name, suffix) })
}

// fenced matches a block's language and its text.
var fenced = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// blocks joins a page's fenced blocks of one language.
func blocks(page, language string) (joined string) {
	for _, m := range fenced.FindAllStringSubmatch(page, -1) {
		if m[1] == language {
			joined += m[2]
		}
	}
	return joined
}

// check holds an edition to what it shows: its code, and its command lines.
func (e edition) check(t *testing.T) {
	t.Run("the code of every page compiles and passes its tests", e.checkSamples)
	t.Run("the first program prints what the README says", e.checkFirstProgram)
	t.Run("the runner takes its command lines", e.checkCommandLines)
}

func TestTodaysDocsWork(t *testing.T) { today.check(t) }

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range today.names(".md") {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png|go))?(#[\w-]+)?\)`).FindAllStringSubmatch(today[page], -1) {
			target := path.Join(path.Dir(page), cmp.Or(m[1], path.Base(page)))
			if _, err := os.Stat("../" + target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if m[2] != "" && !strings.Contains(anchors(target), m[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, target, m[2])
			}
		}
	}
}

// anchors returns a page with each heading written as a link to it is.
func anchors(page string) string {
	return strings.NewReplacer("# ", "#", " ", "-", ",", "", "'", "", "`", "").Replace(strings.ToLower(today[page]))
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	for _, page := range today.names(".md") {
		if page != "README.md" && !strings.Contains(today["README.md"], "]("+page+")") {
			t.Errorf("the README has no link to %s", page)
		}
	}
}
