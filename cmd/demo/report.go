package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/respawn-ecs/respawn/pools"
)

// report is the result of a run. Its JSON keys are kept from release to release.
type report struct {
	Scene     string         `json:"scene"`
	Ticks     int64          `json:"ticks"`
	Score     int            `json:"score"`
	Entities  int            `json:"entities"`
	Spawned   int64          `json:"spawned"`
	Despawned int64          `json:"despawned"`
	Allocs    uint64         `json:"allocs"`
	GCCycles  uint32         `json:"gc_cycles"`
	Checksum  string         `json:"checksum"`
	P50       time.Duration  `json:"tick_p50_ns"`
	P99       time.Duration  `json:"tick_p99_ns"`
	Max       time.Duration  `json:"tick_max_ns"`
	Systems   []systemReport `json:"systems"`
	Pools     []poolReport   `json:"pools"`
	Online    *linkReport    `json:"online,omitempty"`

	caveat string // about Allocs
}

type systemReport struct {
	Name  string        `json:"name"`
	Total time.Duration `json:"total_ns"`
}

type poolReport struct {
	Name     string `json:"name"`
	Overflow string `json:"overflow"`
	Max      int    `json:"max"`
	Live     int    `json:"live"`
	Idle     int    `json:"idle"`
	Peak     int    `json:"peak"`
	Hits     uint64 `json:"hits"`
	Misses   uint64 `json:"misses"`
	Rejected uint64 `json:"rejected"`
	Evicted  uint64 `json:"evicted"`
	Disposed uint64 `json:"disposed"`
	Verdict  string `json:"verdict"`
	Advice   string `json:"advice"`
}

func newReport(s *session, o options) report {
	m := &s.meter
	r := report{
		Scene: s.Name, Ticks: m.ticks, Score: s.Points(), Entities: s.World.Len(), Spawned: m.spawned, Despawned: m.despawned,
		Allocs: m.after.Mallocs - m.before.Mallocs, GCCycles: m.after.NumGC - m.before.NumGC, Checksum: fmt.Sprintf("%016x", s.World.Checksum()),
		P50: m.quantile(0.5), P99: m.quantile(0.99), Max: m.longest,
	}
	if m.windowed {
		r.caveat = " (with Ebitengine's; -headless counts the game alone)"
	} else if o.cpuProfile+o.trace+o.pprof != "" {
		r.caveat = " (with the profiler's own)"
	}
	for t := range s.Schedule.Timings() {
		r.Systems = append(r.Systems, systemReport{t.Name, t.Total})
	}
	if r.Pools = reportPools(s); s.match != nil {
		s.reportMatch(&r)
	}
	return r
}

func reportPools(s *session) (reports []poolReport) {
	all := s.Pools()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		c, n := all[name].Config(), all[name].Stats()
		a := pools.Advise(c, n)
		if a.Config != c {
			a.Reason += fmt.Sprintf(" Try warm = %d, max = %d.", a.Config.Warm, a.Config.Max)
		}
		reports = append(reports, poolReport{
			name, c.Overflow.String(), c.Max, n.Live, n.Idle, n.Peak, n.Hits, n.Misses, n.Rejected, n.Evicted, n.Disposed, a.Verdict.String(), a.Reason,
		})
	}
	return reports
}

func (r report) write(out io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(r)
	}
	var text bytes.Buffer
	micro := func(d time.Duration) float64 { return float64(d) / 1e3 }
	fmt.Fprintf(&text, "%s: %d ticks, score %d, checksum %s\n\n", r.Scene, r.Ticks, r.Score, r.Checksum)
	fmt.Fprintf(&text, "entities\t%d spawned, %d despawned, %d alive\n", r.Spawned, r.Despawned, r.Entities)
	fmt.Fprintf(&text, "tick time\tp50 %.1f µs, p99 %.1f µs, max %.1f µs\n", micro(r.P50), micro(r.P99), micro(r.Max))
	if n := r.Online; n != nil {
		fmt.Fprintf(&text, "online\tround trip %d ms, %d rollbacks, %d stalls, %d bytes sent, %d received\n", n.RoundTrip.Milliseconds(), n.Rollbacks, n.Stalls, n.Sent, n.Received)
	}
	fmt.Fprintf(&text, "allocations\t%d%s\nGC cycles\t%d\n\nsystem\tµs a tick\n", r.Allocs, r.caveat, r.GCCycles)
	for _, s := range r.Systems {
		fmt.Fprintf(&text, "%s\t%9.1f\n", s.Name, micro(s.Total)/float64(max(1, r.Ticks)))
	}
	text.WriteString("\npool\toverflow\tmax\tlive\tidle\tpeak\thits\tmisses\trejected\tevicted\tdisposed\n")
	for _, p := range r.Pools {
		limit := "no limit"
		if p.Max > 0 {
			limit = fmt.Sprint(p.Max)
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", p.Name, p.Overflow, limit, p.Live, p.Idle, p.Peak, p.Hits, p.Misses, p.Rejected, p.Evicted, p.Disposed)
	}
	text.WriteString("\npool\tverdict\tadvice\n")
	for _, p := range r.Pools {
		fmt.Fprintf(&text, "%s\t%s\t%s\n", p.Name, p.Verdict, p.Advice)
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := text.WriteTo(columns); err != nil {
		return err
	}
	return columns.Flush()
}
