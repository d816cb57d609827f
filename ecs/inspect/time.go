package inspect

import (
	"bytes"
	"net/http"
	"runtime/pprof"
	"time"
)

// This file pauses and steps the game, and measures where its time goes.

type status struct {
	World    int64   `json:"world"`
	Tick     uint64  `json:"tick"`
	Step     float64 `json:"step"`
	Paused   bool    `json:"paused"`
	Entities int     `json:"entities"`
	Clock    int64   `json:"clock"` // what a request's deadline is measured by
	Undone   undone  `json:"undone"`
}

// undone is how many changes Guard has undone, and why it undid the last.
type undone struct {
	Count   int    `json:"count"`
	Message string `json:"message"`
}

// statusAfter makes a change on the game's goroutine, and answers with the status.
func (in *Inspector) statusAfter(r *http.Request, change func()) (any, error) {
	return ask(in, r, func() (status, error) {
		change()
		return status{in.attached, in.world.Tick(), in.schedule.Step().Seconds(), in.paused, in.world.Len(), time.Now().UnixMilli(), in.undone}, nil
	})
}

func (in *Inspector) getStatus(r *http.Request) (any, error) { return in.statusAfter(r, func() {}) }

func (in *Inspector) pause(r *http.Request) (any, error) {
	return in.statusAfter(r, func() { in.paused = true })
}

func (in *Inspector) resume(r *http.Request) (any, error) {
	return in.statusAfter(r, func() { in.paused, in.steps = false, 0 })
}

// step leaves the tick to the game's own loop, and answers once that has come round again.
func (in *Inspector) step(r *http.Request) (any, error) {
	_, err := in.statusAfter(r, func() { in.paused, in.steps, in.stepFrom = true, in.steps+1, in.world.Tick() })
	if err != nil {
		return nil, err
	}
	after, err := in.getStatus(r)
	if err != nil {
		return nil, refuse(http.StatusGatewayTimeout, "the game has begun the step but has not come back from it")
	}
	return after, nil
}

type systemTimes struct {
	Tick    uint64       `json:"tick"`
	Systems []systemTime `json:"systems"`
	Readers []backlog    `json:"readers"`
}

type backlog struct {
	Name   string `json:"name"`
	Event  string `json:"event"`
	Unread int    `json:"unread"`
	Missed uint64 `json:"missed"`
}

type systemTime struct {
	Name  string  `json:"name"`
	Last  float64 `json:"last"`
	Total float64 `json:"total"`
}

func (in *Inspector) getSystems(r *http.Request) (any, error) {
	return ask(in, r, func() (systemTimes, error) {
		times := systemTimes{in.world.Tick(), []systemTime{}, []backlog{}}
		for t := range in.schedule.Timings() {
			times.Systems = append(times.Systems, systemTime{t.Name, t.Last.Seconds(), t.Total.Seconds()})
		}
		for b := range in.world.Backlogs() {
			times.Readers = append(times.Readers, backlog{b.Reader, b.Event.String(), b.Unread, b.Missed})
		}
		return times, nil
	})
}

// getProfile does not need the game, so it also shows where one is stuck.
func (*Inspector) getProfile(r *http.Request) (any, error) {
	seconds, err := number(r, "seconds", 5, 1, 120)
	if err != nil {
		return nil, err
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return nil, refuse(http.StatusConflict, "a CPU profile is already running; try again when it has ended")
	}
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
	pprof.StopCPUProfile()
	return download{"cpu.pprof", profile.Bytes()}, nil
}
