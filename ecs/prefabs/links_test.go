//go:build !wasm

package prefabs_test

import (
	"os/exec"
	"regexp"
	"testing"
)

func TestOnlyThisPackageLinksTOMLAndItLinksNoWindowOrServer(t *testing.T) {
	for dir, unwanted := range map[string]string{".": "ebiten|net/http", "..": "toml|levenshtein", "../../components": "toml|levenshtein"} {
		linked, err := exec.Command("go", "list", "-deps", dir).Output()
		ok(t, err)
		equal(t, dir, string(regexp.MustCompile(unwanted).Find(linked)), "")
	}
}
