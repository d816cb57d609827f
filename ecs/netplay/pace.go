package netplay

import (
	"math"
	"time"
)

// The relay's clock is the match's. A player runs ahead of it by the time that a packet takes
// to get there, so each tick's input arrives just as it is due. A player's rollbacks
// are therefore as deep as their own round trip, whatever the others' are.
const (
	shortestStep, longestStep = time.Second / 128, time.Second / 10
	// countdown is the room's clock at its first tick. It gives every player time to hear of that.
	countdown = 500 * time.Millisecond
	// grace is how long the relay waits for an input that is due.
	grace = 250 * time.Millisecond
	// window is how far a player may run ahead of the confirmed ticks.
	window = 800 * time.Millisecond
	// A session that is further than leap from where it should be hurries or waits. Otherwise
	// it runs faster or slower by up to mostEase, which closes the gap in about easeTime.
	leap, easeTime = 200 * time.Millisecond, 500 * time.Millisecond
	mostEase       = 0.1
	// mostHurried is how many ticks a frame may add to its own.
	mostHurried = 16
)

// pace works out when a session's ticks are due.
type pace struct {
	clock     time.Duration // the time that has passed here
	roundTrip time.Duration
	// offset is the relay's clock, as it seems when a packet comes, less ours.
	offset        time.Duration
	timed, synced bool
}

func (p *pace) stamp() uint16 { return uint16(p.clock.Milliseconds()) }

// echoed takes one of our stamps, plus the time that the relay held it.
func (p *pace) echoed(stamp uint16) {
	trip := time.Duration(int16(p.stamp()-stamp)) * time.Millisecond
	if trip < -10*time.Millisecond || trip > 2*time.Second && p.timed { // one of the clocks has stopped for a while
		return
	}
	p.roundTrip, p.timed = smoothed(p.roundTrip, max(trip, 0), p.timed), true
}

func (p *pace) heard(relay time.Duration) {
	offset := relay - p.clock
	p.offset, p.synced = smoothed(p.offset, offset, p.synced && offset-p.offset < leap && p.offset-offset < window), true
}

func smoothed(mean, sample time.Duration, known bool) time.Duration {
	if !known {
		return sample
	}
	return mean + (sample-mean)/16
}

// due returns the match's time as the relay seems to have it.
func (p *pace) due() time.Duration { return p.clock + p.offset - countdown }

// stride returns how much of the match's time to play in a frame, if playing just elapsed would leave it behind by so much.
func stride(elapsed, behind, step time.Duration) time.Duration {
	if behind > leap || behind < -leap {
		return min(max(elapsed+behind, 0), min(elapsed, maxCatchUp)+mostHurried*step)
	}
	ease := math.Max(-mostEase, math.Min(float64(behind)/float64(easeTime), mostEase))
	return min(time.Duration(float64(elapsed)*(1+ease)), maxCatchUp+mostHurried*step)
}
