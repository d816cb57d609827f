package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "github.com/respawn-ecs/respawn/"
	root   = "../.."
	inner  = "ecs/internal/"
	core   = "pools/core"

	arche = "github.com/mlange-42/arche/ecs"
	cbor  = "github.com/fxamacker/cbor/v2"
)

// mayImport is all that each package under ecs/internal may import beyond the
// standard library.
var mayImport = map[string][]string{
	"archestore": {inner + "table", inner + "value", core, arche},
	"bridge":     {},
	"codec":      {"pools/core/tomlfile"},
	"fault":      {},
	"gen":        {},
	"hook":       {},
	"digest":     {inner + "layout", "github.com/zeebo/xxh3"},
	"layout":     {},
	"saves":      {inner + "fault", inner + "links", inner + "queue", inner + "savefile", inner + "table", inner + "value", "pools", "pools/core"},
	"links":      {inner + "digest", inner + "fault", inner + "savefile", inner + "value", core},
	"loops":      {},
	"watch":      {inner + "table", inner + "value", core},
	"queue":      {inner + "value"},
	"savefile":   {inner + "fault", inner + "layout", "pools/core", cbor},
	"table":      {inner + "fault", inner + "loops", inner + "value", "pools", core},
	"value":      {inner + "layout", "pools"},
	"workers":    {},
}

// layers are the library, from the bottom. Each includes the directories below it
// that are not listed.
var layers = []string{"pools", "ecs", "components", "ecs/prefabs", "ecs/inspect", "systems", "systems/render", "systems/input"}

// layerOf returns -1 for a package outside the library.
func layerOf(dir string) int {
	for i, layer := range slices.Backward(layers) {
		if strings.HasPrefix(dir+"/", layer+"/") {
			return i
		}
	}
	return -1
}

type source struct {
	*ast.File
	name, dir string
	// These leave out the standard library, and the module's prefix.
	ours, others []string
}

// sources reads the library's files, whatever their build tags, except tests.
func sources(t *testing.T) (files []source) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (layerOf(name) < 0 || entry.Name() == "testdata"):
			return fs.SkipDir
		case layerOf(name) < 0 || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		f := source{name: name, dir: path.Dir(name)}
		if f.File, err = parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ParseComments); err != nil {
			return err
		}
		for _, spec := range f.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			if dir, ours := strings.CutPrefix(imported, module); ours {
				f.ours = append(f.ours, dir)
			} else if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") {
				f.others = append(f.others, imported)
			}
		}
		files = append(files, f)
		return nil
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("read %d files, with error %v", len(files), err)
	}
	return files
}

func TestEachInternalPackageImportsOnlyWhatItMayAndSaysWhatItMayNotKnow(t *testing.T) {
	says := map[string]bool{}
	for _, f := range sources(t) {
		name, internal := strings.CutPrefix(f.dir+"/", inner)
		if !internal {
			continue
		}
		name = strings.TrimSuffix(name, "/")
		// Nothing can import a command, so it has no boundary to state.
		says[name] = says[name] || f.Name.Name == "main" || strings.Contains(strings.Join(strings.Fields(f.Doc.Text()), " "), "may not know")
		for _, imported := range slices.Concat(f.ours, f.others) {
			if !slices.Contains(mayImport[name], imported) || imported == "ecs" {
				t.Errorf("%s may not import %s", f.name, imported)
			}
		}
	}
	for name, said := range says {
		if _, listed := mayImport[name]; !listed {
			t.Errorf("%s%s needs a line in mayImport", inner, name)
		}
		if !said {
			t.Errorf(`%s%s needs a package comment that says what it "may not know"`, inner, name)
		}
	}
	for name := range mayImport {
		if _, found := says[name]; !found {
			t.Errorf("mayImport lists %s, which is gone", name)
		}
	}
}

func TestOnlyArchestoreImportsArcheAndOnlySavefileImportsCBOR(t *testing.T) {
	for _, f := range sources(t) {
		for _, imported := range f.others {
			if strings.HasPrefix(imported, path.Dir(arche)) && f.dir != inner+"archestore" && f.name != "ecs/arche.go" ||
				strings.HasPrefix(imported, path.Dir(cbor)) && f.dir != inner+"savefile" {
				t.Errorf("%s may not import %s", f.name, imported)
			}
		}
		if f.name != "ecs/arche.go" {
			continue
		}
		var uses []string
		ast.Inspect(f.File, func(n ast.Node) bool {
			if s, ok := n.(*ast.SelectorExpr); ok {
				if from, ok := s.X.(*ast.Ident); ok && from.Name == "arche" {
					uses = append(uses, s.Sel.Name)
				}
			}
			return true
		})
		if !slices.Equal(uses, []string{"World"}) {
			t.Errorf("%s uses %v of Arche, but may only name World in one signature", f.name, uses)
		}
	}
}

func TestNoLayerImportsOneAboveIt(t *testing.T) {
	for _, f := range sources(t) {
		for _, imported := range f.ours {
			if to := layerOf(imported); to < 0 || to > layerOf(f.dir) {
				t.Errorf("%s may not import %s; the order is %s", f.name, imported, strings.Join(layers, " <- "))
			}
		}
	}
}
