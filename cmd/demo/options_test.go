package main

import (
	"strings"
	"testing"
)

// Add each release's new flags to this list, and never take one out.
var releasedFlags = []string{
	"-headless", "-json", "-overlay", "-autopilot", "-autopilot=false",
	"-scene shooter", "-scene match3", "-scene runner", "-scene swarm",
	"-ticks 0", "-seed 0", "-entities 5000000", "-pprof :6060",
	"-screenshot file", "-cpuprofile file", "-memprofile file", "-trace file",
	"-sizes file", "-write-sizes file", "-load file", "-save file",
	"-scene horde", "-level file", "-prefabs file", "-inspect :6060",
}

// A switch that now takes a value lacks one here, and a flag that has become a
// switch leaves its value as a stray argument. Both are errors.
func TestEveryReleasedFlagIsStillAccepted(t *testing.T) {
	for _, args := range releasedFlags {
		if _, err := parseOptions(strings.Fields(args)); err != nil {
			t.Errorf("%s was released, and must keep working: %v", args, err)
		}
	}
}
