package main

import (
	"math/bits"
	"runtime"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

// meter measures a run without allocating, however long it is.
type meter struct {
	world    *ecs.World
	windowed bool

	ticks              int64
	spawned, despawned int64
	longest            time.Duration
	// Each doubling of the tick time has 2^fineBits buckets.
	buckets       [64 << fineBits]int64
	before, after runtime.MemStats

	spawns, alive int64 // at the end of the last tick
}

const fineBits = 7

func (m *meter) start() {
	m.recount()
	runtime.ReadMemStats(&m.before)
}

func (m *meter) stop() { runtime.ReadMemStats(&m.after) }

// recount takes the counts that the next tick is measured from.
func (m *meter) recount() {
	m.spawns, m.alive = 0, int64(m.world.Len())
	for p := range m.world.Pools() {
		m.spawns += int64(p.Stats().Hits + p.Stats().Misses)
	}
}

func (m *meter) record(tick time.Duration) {
	spawns, alive := m.spawns, m.alive
	m.recount()
	m.spawned += m.spawns - spawns
	m.despawned += m.spawns - spawns - (m.alive - alive)
	m.ticks++
	m.longest = max(m.longest, tick)
	shift := max(0, bits.Len64(uint64(tick))-fineBits-1)
	m.buckets[shift<<fineBits+int(tick>>shift)]++
}

// quantile is right to within 1%.
func (m *meter) quantile(q float64) time.Duration {
	var seen int64
	for i, count := range &m.buckets {
		if seen += count; count > 0 && float64(seen) >= q*float64(m.ticks) {
			shift := max(0, i>>fineBits-1)
			return time.Duration(i-shift<<fineBits) << shift
		}
	}
	return 0
}
