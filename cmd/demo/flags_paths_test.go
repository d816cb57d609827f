//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

func TestPathsAreCheckedWhereTheirLinksLead(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, os.MkdirAll("real/deep", 0o777))
	ok(t, os.WriteFile("real/game", nil, 0o666))
	ok(t, os.Link("real/game", "hard"))
	for link, target := range map[string]string{
		"soft": "real/game", "shortcut": "real/deep", "real/deep/dangling": "../new", "astray": "missing/file", "loop": "loop",
	} {
		ok(t, os.Symlink(target, link))
	}
	for args, want := range map[string]string{
		"-load real/game -trace soft":             "both name",
		"-load real/game -trace hard":             "both name",
		"-save real/new -trace shortcut/dangling": "both name",
		"-save real/deep/new -trace shortcut/new": "both name",
		"-save astray":                            "cannot write astray",
		"-trace astray":                           "cannot write astray",
		"-write-sizes loop":                       "cannot write loop",
		"-load real/game -save soft":              "",
		"-save shortcut/dangling":                 "",
		"-save new -trace shortcut/../new":        "",
	} {
		o, err := parseOptions(strings.Fields(args))
		ok(t, err)
		err = o.checkPaths()
		if equal(t, args+" is refused", err != nil, want != ""); err != nil {
			contains(t, err, want)
		}
	}
}
