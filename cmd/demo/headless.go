package main

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

func runHeadless(interrupted context.Context, s *session, inspector *inspector, o options) {
	ticks := o.ticksOr(headlessTicks)
	bar := newProgress(ticks)
	var clock <-chan time.Time
	if o.inspect != "" && o.ticks < 0 { // or it would be over before anyone had looked
		ticks, clock, bar.terminal = math.MaxInt64, time.Tick(scene.Step), false
	}
	settleRuntime()
	defer bar.erase()
	s.meter.start()
	defer s.meter.stop()
	for s.meter.ticks < ticks && interrupted.Err() == nil {
		if clock != nil {
			<-clock
		}
		if s.reload(tell); !inspector.Poll() {
			continue
		}
		start := time.Now()
		if inspector.Guard(s.Schedule.Tick) {
			s.jumped()
		}
		end := time.Now()
		s.meter.record(end.Sub(start))
		bar.update(end, s.meter.ticks)
	}
}

// runMatchHeadless keeps to the relay's clock if there is one, and otherwise hurries.
func runMatchHeadless(interrupted context.Context, s *session, o options) error {
	if !o.headless && o.ticks < 0 && o.replay == "" { // a window was wanted, which has no end
		s.match.end = headlessTicks
	}
	bar, frames := newProgress(int64(s.match.end)), time.Tick(scene.Step)
	settleRuntime()
	defer bar.erase()
	s.meter.start()
	defer s.meter.stop()
	for last := time.Now(); !s.match.ended && interrupted.Err() == nil; {
		elapsed := scene.Step
		if s.match.online {
			<-frames
			elapsed = time.Since(last)
		}
		last = time.Now()
		if _, err := s.advance(elapsed); err != nil {
			return err
		}
		bar.update(last, int64(min(s.Net.Status().Confirmed, s.match.end)))
	}
	return nil
}

// settleRuntime gets the runtime's own allocations out of the way, since the
// count is the whole process's: it finishes the collector's work on the set-up,
// and starts the threads that the scheduler would otherwise start mid-run.
func settleRuntime() {
	release, started := make(chan struct{}), make(chan struct{})
	for range runtime.GOMAXPROCS(0) + 2 {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started <- struct{}{}
			<-release
		}()
		<-started
	}
	close(release)
	debug.FreeOSMemory()
	time.Sleep(10 * time.Millisecond)
}

// progress rewrites one line of a terminal, once a run has lasted a second.
type progress struct {
	terminal bool
	total    int64
	next     time.Time
	line     []byte
}

func newProgress(total int64) progress {
	return progress{total: total, next: time.Now().Add(time.Second), line: make([]byte, 0, 80), terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) update(now time.Time, done int64) {
	if !p.terminal || now.Before(p.next) {
		return
	}
	p.next = now.Add(time.Second / 4)
	p.line = strconv.AppendInt(append(p.line[:0], "\rtick "...), done, 10)
	p.line = strconv.AppendInt(append(p.line, " of "...), p.total, 10)
	_, _ = os.Stderr.Write(p.line) // the run matters more than its progress
}

func (p *progress) erase() {
	if len(p.line) > 0 {
		_, _ = os.Stderr.WriteString("\r" + strings.Repeat(" ", len(p.line)) + "\r")
	}
}
