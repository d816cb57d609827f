package ecs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Calls are most of the cost of the hot paths. This reads their machine code,
// and allows only the calls that lead to a rare case.
func TestTheHotPathsMakeNoNeedlessCalls(t *testing.T) {
	skipIfQuick(t)
	dir := t.TempDir()
	run := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "GOFLAGS=-buildvcs=false", "GOARCH=amd64")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	for _, name := range []string{"hot", "objects"} {
		run("build", "-o", filepath.Join(dir, name), "./testdata/"+name)
	}
	callee := regexp.MustCompile(`CALL (.*)`)
	routine := regexp.MustCompile(`^runtime\.(panic|gopanic|morestack|gcWriteBarrier|growslice)`)
	for symbol, allowed := range map[string][]string{
		`^main\.narrow$`:     {"begin", "next", "leave"},
		`^main\.wide$`:       {"begin", "next", "wideRow", "getSome", "leave", "Find", "Despawn"},
		`^main\.access$`:     {"Find"},
		`Spawner1.*\.Spawn$`: {"spawnFully", "runIrregular", "fillDefaults", "announceSpawn"},
		`Pool\)\.Spawn$`:     {"spawnFully", "runIrregular", "fillDefaults", "announceSpawn"},
		`World\)\.Despawn$`:  {"despawnFully", "shiftIrregular"},
		`\.despawnFully$`:    {"despawn", "killPlain", "shiftIrregular", "Vacate", "reserveIDs"},
		`Store\)\.Move$`:     {"mustEdge", "makeRoomForGuest", "runIrregular", "carryMarks", "shiftIrregular"},
		`^github.*/pools\.\(\*Pool.*\.(Get|Recycle)$`: {"getSlowly", "takeBack"},
	} {
		binary := filepath.Join(dir, "hot")
		if strings.Contains(symbol, "/pools") {
			binary = filepath.Join(dir, "objects")
		}
		calls := callee.FindAllStringSubmatch(run("tool", "objdump", "-s", symbol, binary), -1)
		equal(t, symbol+" was found", len(calls) > 0, true)
		for _, call := range calls {
			name, _, _ := strings.Cut(call[1], "(SB)")
			if !routine.MatchString(name) && !slices.Contains(allowed, name[strings.LastIndex(name, ".")+1:]) {
				t.Errorf("%s calls %s", symbol, name)
			}
		}
	}
}
