package docs_test

import (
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
	_ "github.com/respawn-ecs/respawn/pools/sizes"
	_ "github.com/respawn-ecs/respawn/systems"
	_ "github.com/respawn-ecs/respawn/systems/render"
	_ "github.com/respawn-ecs/respawn/systems/tiled"
)

const module = "github.com/respawn-ecs/respawn/"

// A page with no package clause gets those of these imports that it uses.
var imports = []string{
	"errors", "fmt", "image", "image/color", "io", "io/fs", "maps", "math/rand/v2", "runtime/pprof", "slices", "testing", "time",
	"github.com/hajimehoshi/ebiten/v2", "github.com/hajimehoshi/ebiten/v2/inpututil",
	"github.com/mlange-42/arche/ecs", "github.com/mlange-42/arche/generic", "github.com/jakecoffman/cp/v2",
	module + "components", module + "ecs", module + "ecs/ecstest", module + "pools", module + "pools/sizes", module + "systems", module + "systems/render",
	module + "systems/tiled",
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
	head := "package page\n"
	for _, full := range imports {
		name := path.Base(strings.TrimSuffix(strings.Replace(full, "arche/ecs", "arche", 1), "/v2"))
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(code) {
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

// source returns a page's Go blocks as one file, or "" if it has none.
func source(page string) string {
	code := blocks(page, "go")
	if code == "" || strings.HasPrefix(code, "package ") {
		return code
	}
	return withImports(code)
}

// compile gives a go command the files, by name, as a package of this module.
// It returns the file made.
func compile(t *testing.T, files map[string]string, command ...string) string {
	dir, replace := t.TempDir(), map[string]string{}
	for name, code := range files {
		replace[must(filepath.Abs("page/"+name))] = filepath.Join(dir, name)
		must(name, os.WriteFile(filepath.Join(dir, name), []byte(code), 0o600))
	}
	overlay, built := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "page.exe")
	must(overlay, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": replace})), 0o600))
	goTool(t, append(command, "-buildvcs=false", "-overlay", overlay, "-o", built, "./page")...)
	return built
}

func build(t *testing.T, code string) string {
	return compile(t, map[string]string{"page.go": code}, "build")
}

func TestTheCodeOfEveryPageCompiles(t *testing.T) {
	for _, page := range pages() {
		if code := source(page); code != "" {
			t.Run(path.Base(page), func(t *testing.T) { build(t, code) })
		}
	}
}

// Each testdata/NAME_test.go is joined to the code of NAME.md, and run in an empty folder.
func TestTheCodeOfAPagePassesItsTests(t *testing.T) {
	for _, tests := range must(filepath.Glob("testdata/*_test.go")) {
		page := strings.TrimSuffix(filepath.Base(tests), "_test.go") + ".md"
		t.Run(page, func(t *testing.T) {
			files := map[string]string{
				"page.go":      strings.Replace(source(page), "package main\n", "package page\n", 1),
				"page_test.go": read(tests),
				"helpers.go":   read("testdata/helpers.go"),
			}
			cmd := exec.Command(compile(t, files, "test", "-c", "-vet=off"), "-test.timeout=1m")
			cmd.Dir = t.TempDir()
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

func TestTheFirstProgramPrintsWhatTheReadmeSays(t *testing.T) {
	got := string(must(exec.Command(build(t, blocks("../README.md", "go"))).Output()))
	if want := blocks("../README.md", "text"); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png))(#[\w-]+)?\)`).FindAllStringSubmatch(read(page), -1) {
			headings := strings.NewReplacer("# ", "#", " ", "-", ",", "").Replace(strings.ToLower(read(filepath.Join(filepath.Dir(page), m[1]))))
			if m[2] != "" && !strings.Contains(headings, m[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, m[1], m[2])
			}
		}
	}
}

func TestAServerNeedsNoCgoAndLinksNoEbitengine(t *testing.T) {
	server := []string{module + "ecs", module + "components", module + "systems", module + "systems/tiled"}
	goTool(t, append([]string{"build"}, server...)...)
	if linked := goTool(t, append([]string{"list", "-deps"}, server...)...); strings.Contains(linked, "ebiten") {
		t.Errorf("a server links:\n%s", linked)
	}
	if outside := goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"pools"); outside != module+"pools\n" {
		t.Errorf("pools links:\n%s", outside)
	}
}

// The benchmarks' peers are in go.mod, but only the benchmarks may import them.
// Arche is no mere peer: it holds the columns.
func TestNoGameLinksAPeer(t *testing.T) {
	peers := []string{"github.com/mlange-42/ark", "github.com/yohamta/donburi", "github.com/akmonengine/volt", "github.com/jakecoffman/cp"}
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
