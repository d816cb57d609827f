package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// used returns the processor time of the relay's process so far, and its resident megabytes.
func (r relayProcess) used() (time.Duration, float64) {
	read := func(name string) string {
		return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", r.Process.Pid, name))))
	}
	_, stat, _ := strings.Cut(read("stat"), ") ")
	fields := strings.Fields(stat)
	hundredths := must(strconv.Atoi(fields[11])) + must(strconv.Atoi(fields[12])) // user and system
	kib := must(strconv.Atoi(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(read("status"))[1]))
	return time.Duration(hundredths) * 10 * time.Millisecond, float64(kib) * 1024 / 1e6
}

// BenchmarkRooms plays rooms of four over WebSockets, and measures the relay's process alone.
// One iteration is one frame in real time, so -benchtime 5s measures five seconds of play.
func BenchmarkRooms(b *testing.B) {
	for _, rooms := range []int{10, 100} {
		b.Run(fmt.Sprint(rooms), func(b *testing.B) {
			r := startRelay(b, false)
			_, idle := r.used()
			sessions := make([]*netplay.Session, 4*rooms)
			for i := range sessions {
				sessions[i] = must(startGame(must(dial(r.url("ws", fmt.Sprint(i/4)), "")), 4))
				defer func() { _ = sessions[i].Close() }()
				must(sessions[i].Advance(0))
			}
			// The players' frames are spread over the step, as those of separate machines are.
			const phases = 8
			ticker := time.NewTicker(step / phases)
			defer ticker.Stop()
			var last [phases]time.Time
			for i := range last {
				last[i] = time.Now()
			}
			frame := func() (confirmed int) {
				for phase := range phases {
					<-ticker.C
					elapsed := time.Since(last[phase])
					last[phase] = last[phase].Add(elapsed)
					for i := phase; i < len(sessions); i += phases {
						must(sessions[i].Advance(elapsed))
						confirmed += sessions[i].Status().Confirmed
					}
				}
				return confirmed
			}
			var first, confirmed int
			for range 120 {
				first = frame()
			}
			before, _ := r.used()
			for b.Loop() {
				confirmed = frame()
			}
			after, resident := r.used()
			load := (after - before).Seconds() / b.Elapsed().Seconds()
			b.ReportMetric(100*load, "%core")
			b.ReportMetric(float64(rooms)/load, "rooms/core")
			b.ReportMetric(resident, "MB")
			b.ReportMetric(resident-idle, "MB-over-idle")
			b.ReportMetric(float64(confirmed-first)/float64(len(sessions))/b.Elapsed().Seconds(), "ticks/s")
		})
	}
}
