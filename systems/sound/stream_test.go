package sound

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

// ramp is a long clip whose level is a hundredth of its time in seconds.
func ramp() *Clip {
	samples := make([]float32, 8000*(longestHeld+1))
	for i := range samples {
		samples[i] = float32(i) / 8000 / 100
	}
	return must(NewClip(8000, 1, samples))
}

func TestAStreamKeepsItsPlaceThroughAPauseAndAStall(t *testing.T) {
	m := mixer(2, pools.Reject)
	m.Play(ramp(), 1, 0)
	mix(m, mixRate)
	m.SetPaused(true)
	mix(m, mixRate)
	m.SetPaused(false)
	m.keepTime(5*time.Second, errors.New("none"))
	if got := mix(m, mixRate)[2*mixRate-1]; got < 0.0699 || got > 0.0701 {
		t.Errorf("it is %v seconds in, want 7", 100*got)
	}
}

func TestPlayingMusicAllocatesNothingOfOurs(t *testing.T) {
	m, music, out := mixer(2, pools.Reject), ramp(), make([]float32, 2*mixRate)
	if n := ecstest.Allocs(func() { m.Loop(music, 1, 0) }); n != 0 {
		t.Errorf("%d allocations to begin", n)
	}
	m.Mix(out)
	if n := ecstest.Allocs(func() { m.Mix(out) }); n != 0 {
		t.Errorf("%d allocations in a second", n)
	}
}

func TestAStreamThatFailsEndsAndSaysWhy(t *testing.T) {
	m, music := mixer(1, pools.Reject), ramp()
	open := music.open
	music.open = func() decoder {
		decode, calls := open(), 0
		return func() ([]float32, error) {
			if calls++; calls > 2 {
				panic("a bad table")
			}
			return decode()
		}
	}
	v := m.Loop(music, 1, 0)
	if mix(m, mixRate); v.Playing() || m.Err() == nil || !strings.Contains(m.Err().Error(), "damaged: a bad table") {
		t.Errorf("playing %v, error %v", v.Playing(), m.Err())
	}
}
