package docs_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestAServerNeedsNoCgoAndLinksNoEbitengineOrHTTP(t *testing.T) {
	server := []string{module + "ecs", module + "components", module + "systems", module + "systems/sheets", module + "systems/tiled"}
	goTool(t, append([]string{"build"}, server...)...)
	if linked := goTool(t, append([]string{"list", "-deps"}, server...)...); strings.Contains(linked, "ebiten") || strings.Contains(linked, "net/http") {
		t.Errorf("a server links:\n%s", linked)
	}
	if outside := goTool(t, "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"pools"); outside != module+"pools/core\n"+module+"pools\n" {
		t.Errorf("pools links:\n%s", outside)
	}
}

// Whatever go.mod requires is in the module graph of every game.
func TestTheMainModuleRequiresOnlyWhatItLinksAndReplacesNothing(t *testing.T) {
	var file struct {
		Require []struct {
			Path     string
			Indirect bool
		}
		Replace []any
	}
	must(0, json.Unmarshal([]byte(goTool(t, "-C", "..", "mod", "edit", "-json")), &file))
	if len(file.Replace) > 0 {
		t.Errorf("go install refuses a module that replaces another: %v", file.Replace)
	}
	linked := strings.Fields(goTool(t, "-C", "..", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./..."))
	const propertyTests = "pgregory.net/rapid" // which reach into internal packages
	for _, required := range file.Require {
		if !required.Indirect && required.Path != propertyTests && !slices.Contains(linked, required.Path) {
			t.Errorf("only tests use %s; move them to another module", required.Path)
		}
	}
	for _, peer := range []string{"github.com/mlange-42/ark", "github.com/yohamta/donburi", "github.com/akmonengine/volt", "github.com/jakecoffman/cp/v2"} {
		if slices.Contains(linked, peer) {
			t.Errorf("a game can link %s, which is for the benchmarks", peer)
		}
	}
}

func TestAProgramLinksOnlyTheTransportsThatItImports(t *testing.T) {
	const websocket, quic = "github.com/coder/websocket", "github.com/quic-go"
	for program, unwanted := range map[string][]string{
		"ecs/netplay":           {"ebiten", "net/http", websocket, quic},
		"ecs/netplay/link":      {"ebiten", "net/http", websocket, quic},
		"ecs/netplay/websocket": {"ebiten", quic},
		"ecs/netplay/quic":      {"ebiten", websocket},
		"systems/render":        {websocket, quic},
		"cmd/relay":             {"ebiten"},
	} {
		linked := goTool(t, "-C", "..", "list", "-deps", module+program)
		for _, library := range unwanted {
			if strings.Contains(linked, library) {
				t.Errorf("%s links %s", program, library)
			}
		}
	}
}
