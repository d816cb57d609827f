package page

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestAPacketComesBackEmptyAndAHugeOneIsDropped(t *testing.T) {
	packets, err := newPackets()
	ok(t, err)
	for _, size := range []int{100, 10, 1 << 17, 10} {
		sent := 0
		send(packets, make([]byte, size), func(p *Packet) { sent = len(p.Data) })
		equal(t, "bytes sent", sent, size)
	}
	equal(t, "live", packets.Stats().Live, 0)
	equal(t, "disposed", packets.Stats().Disposed, 1)
}

func TestAMeasuredRunRemovesTheNextRunsMisses(t *testing.T) {
	for _, measuring := range []bool{true, false} {
		w := ecs.NewWorld()
		bullets := newPool(t, w)
		ok(t, playWithSizes(w, func() {
			for range 1000 {
				bullets.Spawn()
			}
			bullets.Clear()
		}, measuring))
		equal(t, "it misses", bullets.Stats().Misses > 0, measuring)
	}
}

func TestANewSparkReplacesTheOldestWithoutAllocating(t *testing.T) {
	w := ecs.NewWorld()
	sparks, err := newSparks(w)
	ok(t, err)
	oldest, _ := sparks.Spawn()
	equal(t, "allocations", ecstest.Allocs(func() {
		for range 1000 {
			sparks.Spawn()
		}
	}), 0)
	equal(t, "sparks", w.Len(), 1000)
	equal(t, "the oldest is alive", w.Alive(oldest), false)
}

func TestThePagesSizesFileSetsTheBudget(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, os.WriteFile("sizes.toml", []byte(pageTOML), 0o600))
	w := ecs.NewWorld()
	bullets := newPool(t, w)
	ok(t, playWithSizes(w, func() {}, false))
	equal(t, "idle and Max", [2]int{bullets.Stats().Idle, bullets.Config().Max}, [2]int{1200, 4096})
}

func TestASharedPoolReusesAClearedBufferOfEachSize(t *testing.T) {
	buffers, err := newBuffers()
	ok(t, err)
	for _, size := range []int{64, 4096, 64, 4096} {
		withBuffer(buffers, size, func(b []byte) {
			equal(t, "the size and first byte", [2]int{len(b), int(b[0])}, [2]int{size, 0})
			b[0] = 1
		})
	}
	stats := buffers.Stats()
	equal(t, "made and reused", [2]uint64{stats.Misses, stats.Hits}, [2]uint64{2, 2})
	for size := range 100 {
		withBuffer(buffers, size, func([]byte) {})
	}
	equal(t, "idle, of all sizes", buffers.Stats().Idle, 32)
}

func TestASyncPoolGivesEachGoroutineAnEmptyMessage(t *testing.T) {
	messages, err := newMessages()
	ok(t, err)
	var written [8]int
	var group sync.WaitGroup
	for i := range written {
		group.Add(1)
		go func() {
			defer group.Done()
			for range 100 {
				withMessage(messages, func(b *bytes.Buffer) {
					b.WriteByte('x')
					written[i] += b.Len()
				})
			}
		}()
	}
	group.Wait()
	for _, n := range written {
		equal(t, "bytes seen by one goroutine", n, 100)
	}
	equal(t, "live", messages.Stats().Live, 0)
}
