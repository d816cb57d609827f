package docs_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	// Only a page uses this, and the import keeps it in go.mod.
	_ "github.com/jakecoffman/cp/v2"

	// A change to these must not be met with a cached result.
	_ "github.com/respawn-ecs/respawn/ecs/ecstest"
	_ "github.com/respawn-ecs/respawn/ecs/inspect"
	_ "github.com/respawn-ecs/respawn/ecs/prefabs"
	_ "github.com/respawn-ecs/respawn/pools/sizes"
	_ "github.com/respawn-ecs/respawn/systems"
	_ "github.com/respawn-ecs/respawn/systems/render"
	_ "github.com/respawn-ecs/respawn/systems/sound"
	_ "github.com/respawn-ecs/respawn/systems/tiled"
)

const module = "github.com/respawn-ecs/respawn/"

// A page with no package clause gets those of these imports that it uses.
var imports = []string{
	"bytes", "errors", "fmt", "image", "image/color", "io", "io/fs", "log", "maps", "math/rand/v2", "net/http", "os",
	"runtime/pprof", "slices", "strings", "testing", "time",
	"github.com/hajimehoshi/ebiten/v2", "github.com/hajimehoshi/ebiten/v2/inpututil",
	"github.com/mlange-42/arche/ecs", "github.com/mlange-42/arche/generic", "github.com/jakecoffman/cp/v2",
	module + "components", module + "ecs", module + "ecs/ecstest", module + "ecs/inspect", module + "ecs/prefabs",
	module + "pools", module + "pools/sizes",
	module + "systems", module + "systems/render", module + "systems/sound", module + "systems/tiled",
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pages() []string { return append(must(filepath.Glob("*.md")), "../README.md") }

func read(page string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(page))), "\r\n", "\n")
}

// blocks joins a page's fenced blocks of one language.
func blocks(page, language string) (joined string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(page), -1) {
		joined += m[1]
	}
	return joined
}

func withImports(code string) string {
	head, uncommented := "package page\n", regexp.MustCompile(`(?m)(^|\s)//.*`).ReplaceAllString(code, "")
	for _, full := range imports {
		name := path.Base(strings.TrimSuffix(strings.Replace(full, "arche/ecs", "arche", 1), "/v2"))
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(uncommented) {
			head += fmt.Sprintf("import %s %q\n", name, full)
		}
	}
	return head + code
}

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &complaints)
	}
	return string(out)
}

// source returns a page's Go blocks as one file of package page.
func source(page string) string {
	code := blocks(page, "go")
	if clause := regexp.MustCompile(`^package \w+`).FindString(code); clause != "" {
		return "package page" + code[len(clause):]
	}
	return withImports(code)
}

// compile gives a go command the files, by path, as if they lay in a folder
// of this module. It returns the program made from those at the top.
func compile(t *testing.T, files map[string]string, command ...string) string {
	dir, replace := t.TempDir(), map[string]string{}
	for name, code := range files {
		file := filepath.Join(dir, strings.ReplaceAll(name, "/", "_")) // a compiler's error names this
		replace[must(filepath.Abs("page/"+name))] = file
		must(file, os.WriteFile(file, []byte(code), 0o600))
	}
	overlay, built := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "page.exe")
	must(overlay, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": replace})), 0o600))
	goTool(t, append(command, "-buildvcs=false", "-overlay", overlay, "-o", built, "./page")...)
	return built
}

// Each page is a package, with the tests in testdata/NAME_test.go if it has any.
// Those can use testdata/helpers.go, and pageTOML, which is the page's TOML blocks.
//
// Linking is what takes the time, so all pages go into one program. Each page's
// tests still get an empty folder and a process of their own, since allocations
// are counted for the whole process.
func TestTheCodeOfEveryPageCompilesAndPassesItsTests(t *testing.T) {
	files, head, body := map[string]string{}, "package page\nimport \"testing\"\n", ""
	for _, page := range pages() {
		name := strings.TrimSuffix(path.Base(page), ".md")
		files[name+"/page/page.go"] = source(page)
		head += fmt.Sprintf("import _ %q\n", module+"docs/page/"+name+"/page")
	}
	tested := must(filepath.Glob("testdata/*_test.go"))
	for i, file := range tested {
		name := strings.TrimSuffix(filepath.Base(file), "_test.go")
		dir, tests := name+"/page", read(file)
		files[dir+"/tests.go"] = tests
		files[dir+"/helpers.go"] = read("testdata/helpers.go") + fmt.Sprintf("const pageTOML = %q\n", blocks(name+".md", "toml"))
		head += fmt.Sprintf("import page%d %q\n", i, module+"docs/page/"+dir)
		body += fmt.Sprintf("func Test%d(t *testing.T) {\n", i)
		// Examples and fuzz tests fail to compile here, rather than go unrun.
		for _, m := range regexp.MustCompile(`(?m)^func ((?:Test|Example|Fuzz)\w*)`).FindAllStringSubmatch(tests, -1) {
			body += fmt.Sprintf("t.Run(%q, page%d.%[1]s)\n", m[1], i)
		}
		body += "}\n"
	}
	files["page_test.go"] = head + body
	program := compile(t, files, "test", "-c", "-vet=off")

	for i, file := range tested {
		t.Run(filepath.Base(file), func(t *testing.T) {
			cmd := exec.Command(program, fmt.Sprintf("-test.run=^Test%d$", i), "-test.timeout=1m")
			cmd.Dir = t.TempDir()
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

func TestTheFirstProgramPrintsWhatTheReadmeSays(t *testing.T) {
	program := compile(t, map[string]string{"main.go": blocks("../README.md", "go")}, "build")
	if got, want := string(must(exec.Command(program).Output())), blocks("../README.md", "text"); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png|go))?(#[\w-]+)?\)`).FindAllStringSubmatch(read(page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(m[1], path.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if m[2] != "" && !strings.Contains(anchors(target), m[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, target, m[2])
			}
		}
	}
}

// anchors returns a page with each heading written as a link to it is.
func anchors(page string) string {
	return strings.NewReplacer("# ", "#", " ", "-", ",", "", "'", "", "`", "").Replace(strings.ToLower(read(page)))
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	for _, page := range must(filepath.Glob("*.md")) {
		if !strings.Contains(read("../README.md"), "](docs/"+page+")") {
			t.Errorf("the README has no link to %s", page)
		}
	}
}

func TestAServerNeedsNoCgoAndLinksNoEbitengineOrHTTP(t *testing.T) {
	server := []string{module + "ecs", module + "components", module + "systems", module + "systems/tiled"}
	goTool(t, append([]string{"build"}, server...)...)
	if linked := goTool(t, append([]string{"list", "-deps"}, server...)...); strings.Contains(linked, "ebiten") || strings.Contains(linked, "net/http") {
		t.Errorf("a server links:\n%s", linked)
	}
	if outside := goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"pools"); outside != module+"pools\n" {
		t.Errorf("pools links:\n%s", outside)
	}
}

// The benchmarks' peers are in go.mod, but only the benchmarks may import them.
// Arche is no mere peer: it holds the columns.
func TestNoGameLinksAPeer(t *testing.T) {
	peers := []string{"github.com/mlange-42/ark", "github.com/yohamta/donburi", "github.com/akmonengine/volt", "github.com/jakecoffman/cp/v2"}
	var shipped []string
	for name := range strings.FieldsSeq(goTool(t, "list", "-e", module+"...")) {
		if !strings.HasPrefix(name, module+"benchmarks") {
			shipped = append(shipped, name)
		}
	}
	if !slices.Contains(shipped, module+"cmd/demo") || !slices.Contains(shipped, module+"systems/render") {
		t.Fatalf("packages are missing from %v", shipped)
	}
	modules := func(packages ...string) []string {
		return strings.Fields(goTool(t, append([]string{"list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}"}, packages...)...))
	}
	linked, measured := modules(shipped...), modules(module+"benchmarks")
	for _, peer := range peers {
		if slices.Contains(linked, peer) {
			t.Errorf("a game can link %s", peer)
		}
		if !slices.Contains(measured, peer) {
			t.Errorf("the benchmarks do not link %s: has its path changed?", peer)
		}
	}
}
