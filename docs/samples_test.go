package docs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	// These keep what the pages and their tests use in go.mod.
	_ "github.com/jakecoffman/cp/v2"
	_ "github.com/mlange-42/arche-serde"

	_ "github.com/respawn-ecs/respawn/ecs/ecstest"
	_ "github.com/respawn-ecs/respawn/ecs/inspect"
	_ "github.com/respawn-ecs/respawn/ecs/netplay/websocket"
	_ "github.com/respawn-ecs/respawn/ecs/prefabs"
	_ "github.com/respawn-ecs/respawn/pools/sizes"
	_ "github.com/respawn-ecs/respawn/systems"
	_ "github.com/respawn-ecs/respawn/systems/input"
	_ "github.com/respawn-ecs/respawn/systems/render"
	_ "github.com/respawn-ecs/respawn/systems/sheets"
	_ "github.com/respawn-ecs/respawn/systems/sound"
	_ "github.com/respawn-ecs/respawn/systems/tiled"
)

// A page with no package clause gets those of these imports that it uses.
var imports = []string{
	"bytes", "context", "errors", "fmt", "image", "image/color", "io", "io/fs", "log", "maps", "math/rand/v2", "net/http", "os",
	"runtime/pprof", "slices", "strings", "testing", "time",
	"github.com/hajimehoshi/ebiten/v2", "github.com/hajimehoshi/ebiten/v2/inpututil",
	"github.com/mlange-42/arche/ecs", "github.com/mlange-42/arche/generic", "github.com/jakecoffman/cp/v2",
	module + "components", module + "ecs", module + "ecs/ecstest", module + "ecs/inspect", module + "ecs/prefabs",
	module + "ecs/netplay", module + "ecs/netplay/websocket", module + "systems/input",
	module + "pools", module + "pools/sizes",
	module + "systems", module + "systems/render", module + "systems/sheets", module + "systems/sound", module + "systems/tiled",
}

func withImports(code string) string {
	head, uncommented := "package page\n", regexp.MustCompile(`(?m)(^|\s)//.*`).ReplaceAllString(code, "")
	for _, full := range imports {
		name := path.Base(strings.TrimSuffix(strings.Replace(full, "arche/ecs", "arche", 1), "/v2"))
		if regexp.MustCompile(`\b`+name+`\.[A-Z]`).MatchString(uncommented) && !strings.Contains(uncommented, " "+name+" := ") {
			head += fmt.Sprintf("import %s %q\n", name, full)
		}
	}
	return head + code
}

// goTool runs the go command in this module, or in the one that a leading -C names.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return string(out)
}

var packageClause = regexp.MustCompile(`^package \w+`)

// source returns a page's Go blocks as one file of package page.
func source(page string) string {
	code := blocks(page, "go")
	if clause := packageClause.FindString(code); clause != "" {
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
func (e edition) checkSamples(t *testing.T) {
	files, head, body := map[string]string{}, "package page\nimport \"testing\"\n", ""
	for _, page := range e.names(".md") {
		name := strings.TrimSuffix(path.Base(page), ".md")
		files[name+"/page/page.go"] = source(e[page])
		head += fmt.Sprintf("import _ %q\n", module+"docs/page/"+name+"/page")
	}
	tested := e.names("_test.go")
	for i, file := range tested {
		name := strings.TrimSuffix(filepath.Base(file), "_test.go")
		dir, tests := name+"/page", e[file]
		files[dir+"/tests.go"] = tests
		files[dir+"/helpers.go"] = e["docs/testdata/helpers.go"] + fmt.Sprintf("const pageTOML = %q\n", blocks(e["docs/"+name+".md"], "toml"))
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

func (e edition) checkFirstProgram(t *testing.T) {
	program := compile(t, map[string]string{"main.go": blocks(e["README.md"], "go")}, "build")
	if got, want := string(must(exec.Command(program).Output())), blocks(e["README.md"], "text"); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}
