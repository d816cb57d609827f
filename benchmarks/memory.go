package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

// memoryTable is some sides that hold the same entities.
type memoryTable struct {
	title    string
	entities int
	sides    []tickSide
}

var memoryTables = []memoryTable{
	{"with 44 bytes of components", 1_000_000, []tickSide{
		{"Respawn, warmed", work.RespawnTick},
		{"Respawn, grown", work.RespawnGrownTick},
		{"Ark, reserved", work.ArkTick},
		{"Ark, grown", work.ArkGrownTick},
		{"Heap objects", work.HeapTick},
	}},
	{"in " + grouped(work.SmallTables) + " tables", 10 * work.SmallTables, []tickSide{
		{"Respawn, small tables", work.RespawnSmallTables},
		{"Ark, small tables", work.ArkSmallTables()},
		{"Ark, small tables of capacity 16", work.ArkSmallTables(16)},
	}},
}

// memory measures each side in a process of its own, whose pages are fresh.
func memory(o options) error {
	if !o.only.MatchString("Memory") {
		return nil
	}
	if runtime.GOOS != "linux" {
		fmt.Println("\nResident memory is measured only on Linux.")
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	for _, table := range memoryTables {
		printHead("Memory, "+grouped(table.entities)+" entities "+table.title, 1, "Side", "Resident bytes each", "Heap bytes each")
		for _, side := range table.sides {
			out, err := exec.Command(self, "-resident", side.name).Output()
			if err != nil {
				return fmt.Errorf("measuring %s: %w", side.name, err)
			}
			printRow(append([]string{side.name}, strings.Fields(string(out))...)...)
		}
	}
	return nil
}

func printResident(name string) error {
	for _, table := range memoryTables {
		for _, side := range table.sides {
			if side.name == name {
				return printFootprint(side, table.entities)
			}
		}
	}
	return fmt.Errorf("no side is named %q", name)
}

func printFootprint(side tickSide, entities int) error {
	residentBefore, heapBefore, err := footprint()
	if err != nil {
		return err
	}
	trial := side.setup(entities)
	for range 60 { // in a tick, every entity is replaced once
		trial.Run()
	}
	resident, heap, err := footprint()
	runtime.KeepAlive(trial)
	fmt.Printf("%.1f %.1f\n", float64(resident-residentBefore)/float64(entities), float64(heap-heapBefore)/float64(entities))
	return err
}

func footprint() (resident, heap int, err error) {
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, 0, err
	}
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	return pages * os.Getpagesize(), int(stats.HeapAlloc), err
}
