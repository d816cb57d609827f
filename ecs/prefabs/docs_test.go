package prefabs_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheFileAndTheErrorInTheDocsAreReal(t *testing.T) {
	page, err := os.ReadFile("../../docs/prefabs.md")
	ok(t, err)
	block := func(language string) string {
		return strings.TrimSpace(regexp.MustCompile("(?s)```" + language + "(.*?)```").FindStringSubmatch(string(page))[1])
	}
	w := read(t, newWorld(), block("toml"))
	equal(t, "the boss", spawned[Health](w, "boss"), &Health{900, 1})
	_ = refused(t, w, strings.Replace(block("toml"), "Armour", "Armor", 1), strings.Replace(block("text"), "kinds.toml: ", "", 1))
}
