package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// match is a session's part in a game that netplay runs: one that is online, recorded or replayed.
type match struct {
	online, watching bool
	recording        *recordingFile
	begun, ended     bool
	end              int       // the tick of the match that the report is for
	scores           [1024]int // after each of the latest ticks
}

func (s *session) startMatch(o options, c netplay.Config) error {
	m := match{online: c.Conn != nil, watching: c.Spectate}
	if c.Name, c.About = gameName, fmt.Sprint(o.about(), "&ticks=", o.runTicks()); o.record != "" {
		m.recording = &recordingFile{path: o.record}
		c.Record = m.recording
	}
	if err := s.Connect(c); err != nil {
		return err
	}
	s.followMatch(m, o.runTicks())
	return nil
}

func (s *session) followMatch(m match, end int64) {
	s.match, m.end = &m, int(min(end, math.MaxInt32))
	// A tick is last played with everybody's true input, so a confirmed tick's score is right.
	s.Schedule.Add("scores", ecs.SystemFunc(func(ecs.Tick) { m.scores[(s.Net.Status().Tick+1)%len(m.scores)] = s.Points() }))
}

// advance is the match's Advance, with the meter and the end of the run.
func (s *session) advance(elapsed time.Duration) (alpha float64, err error) {
	m, before, start := s.match, s.Net.Status(), time.Now()
	if m.ended {
		return 0, nil
	}
	if !m.online {
		elapsed = min(elapsed, time.Duration(m.end-before.Tick)*scene.Step)
	}
	alpha, err = s.Net.Advance(elapsed)
	now := s.Net.Status()
	if now.Tick > before.Tick && before.Playing {
		s.meter.record(time.Since(start))
	} else {
		s.meter.recount() // a latecomer's world may have been replaced
	}
	if now.Playing && !m.begun && err == nil {
		if err := m.recording.create(); err != nil {
			return 0, err
		}
		if m.begun = true; m.online {
			tell(seatName(now.Seat), nil)
		}
	}
	m.ended = now.Playing && now.Confirmed >= m.end
	if _, known := s.Net.Checksum(m.end); now.Confirmed >= m.end && now.Playing && !known {
		return 0, fmt.Errorf("-ticks: this peer came in after tick %d, so it has no checksum for that", m.end)
	}
	dismissed := errors.Is(err, netplay.ErrRefused)
	if m.begun && (dismissed && m.watching || now.Confirmed >= m.end && (dismissed || errors.Is(err, netplay.ErrDisconnected))) {
		tell(err.Error(), nil)
		m.ended, err = true, nil // it has seen all that there is, or all that it came for
	}
	return alpha, err
}

func seatName(seat int) string {
	if seat < 0 {
		return "watching the match"
	}
	return fmt.Sprintf("playing as player %d", seat+1)
}

// leave ends the match, if there is one.
func (s *session) leave() error {
	if s.match == nil {
		return nil
	}
	return errors.Join(s.Net.Close(), s.match.recording.close())
}

// linkReport is the part of a report that is about the network.
type linkReport struct {
	Seat      int           `json:"seat"`
	RoundTrip time.Duration `json:"round_trip_ns"`
	Rollbacks int           `json:"rollbacks"`
	Stalls    int           `json:"stalls"`
	Sent      int64         `json:"sent_bytes"`
	Received  int64         `json:"received_bytes"`
}

// reportMatch makes r speak of a confirmed tick, since the world may be at a guess.
func (s *session) reportMatch(r *report) {
	status := s.Net.Status()
	tick := min(s.match.end, status.Confirmed)
	if r.Ticks = int64(tick); !s.match.online {
		return
	}
	if sum, known := s.Net.Checksum(tick); known {
		r.Checksum, r.Score = fmt.Sprintf("%016x", sum), s.match.scores[tick%len(s.match.scores)]
	}
	r.Online = &linkReport{status.Seat, status.RoundTrip, status.Rollbacks, status.Stalls, status.Sent, status.Received}
	if r.caveat == "" {
		r.caveat = " (with the transport's)"
	}
}
