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

const memoryEntities = 1_000_000

var memorySides = []tickSide{
	{"Respawn, warmed", work.RespawnTick},
	{"Respawn, grown", work.RespawnGrownTick},
	{"Ark, reserved", work.ArkTick},
	{"Ark, grown", work.ArkGrownTick},
	{"Heap objects", work.HeapTick},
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
	printHead("Memory, "+grouped(memoryEntities)+" entities with 44 bytes of components", 1, "Side", "Resident bytes each", "Heap bytes each")
	for _, side := range memorySides {
		out, err := exec.Command(self, "-resident", side.name).Output()
		if err != nil {
			return fmt.Errorf("measuring %s: %w", side.name, err)
		}
		printRow(append([]string{side.name}, strings.Fields(string(out))...)...)
	}
	return nil
}

func printResident(name string) error {
	for _, side := range memorySides {
		if side.name != name {
			continue
		}
		residentBefore, heapBefore, err := footprint()
		if err != nil {
			return err
		}
		trial := side.setup(memoryEntities)
		for range 60 { // every entity is replaced once
			trial.Run()
		}
		resident, heap, err := footprint()
		runtime.KeepAlive(trial)
		fmt.Printf("%.1f %.1f\n", float64(resident-residentBefore)/memoryEntities, float64(heap-heapBefore)/memoryEntities)
		return err
	}
	return fmt.Errorf("no side is named %q", name)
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
