package horde

import (
	"fmt"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// BenchmarkRollback times a session's frame that rolls back 8 ticks, and the same 9 ticks of a twin alone.
func BenchmarkRollback(b *testing.B) {
	const depth = 8
	for _, monsters := range []int{100, 1000, 5000} {
		b.Run(fmt.Sprint(monsters), func(b *testing.B) {
			online, twin := scene.Must(New(1, monsters, Files{})), scene.Must(New(1, monsters, Files{}))
			for range 300 {
				online.Schedule.Tick()
				twin.Schedule.Tick()
			}
			session := scene.Must(netplay.Start[[8]uint32](online.World, online.Schedule, func(int) uint32 { return 0 }, netplay.Config{SyncTest: depth}))
			scene.Must(session.Advance(depth * scene.Step))
			var frames, alone time.Duration
			var next ecs.Snapshot
			for b.Loop() {
				start := time.Now()
				scene.Must(session.Advance(scene.Step))
				frames += time.Since(start)
				for i := range depth + 1 {
					start = time.Now()
					twin.Schedule.Tick()
					if alone += time.Since(start); i == 0 {
						scene.Check(twin.World.Snapshot(&next))
					}
				}
				scene.Check(twin.World.Restore(&next))
			}
			b.ReportMetric(float64(frames.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(frames)/float64(alone), "frame/ticks")
		})
	}
}
