package sound

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func mixer(voices int, overflow pools.Overflow) *Mixer {
	return must(NewMixer(pools.Config{Warm: voices, Max: voices, Overflow: overflow}))
}

func mono(samples ...float32) *Clip { return must(NewClip(mixRate, 1, samples)) }

// steady is a tenth of a second at one level.
func steady(level float32) *Clip { return mono(slices.Repeat([]float32{level}, mixRate/10)...) }

func mix(m *Mixer, frames int) []float32 {
	out := slices.Repeat([]float32{9}, 2*frames)
	m.Mix(out)
	return out
}

func expect(t *testing.T, m *Mixer, want ...float32) {
	t.Helper()
	if got := mix(m, len(want)/2); !slices.Equal(got, want) {
		t.Fatalf("mixed %v, want %v", got, want)
	}
}

func TestTheMixIsTheSumOfTheVoices(t *testing.T) {
	m := mixer(4, pools.Reject)
	first := m.Play(mono(0.5, -0.5, 0.25), 1, 0)
	expect(t, m, 0.5, 0.5)
	m.Play(must(NewClip(mixRate, 2, []float32{0.5, 0.25, 1, -1, 0.125, 0})), 0.5, 0)
	expect(t, m, -0.25, -0.375, 0.75, -0.25, 0.0625, 0, 0, 0)
	if s := m.Stats(); first.Playing() || s.Live != 0 || s.Idle != 4 || s.Peak != 2 {
		t.Fatalf("playing %v, %+v", first.Playing(), s)
	}
}

func TestVolumeAndPan(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct{ master, volume, pan, left, right float32 }{
		{1, 1, -1, 1, 0}, {1, 1, 1, 0, 1}, {1, 0.5, 0.5, 0.25, 0.5}, {0.5, 0.5, -0.25, 0.25, 0.1875},
		{inf, inf, -inf, 1, 0}, {1, -1, 0, 0, 0}, {1, nan, 0, 0, 0}, {1, 1, nan, 1, 1}, {nan, 1, 0, 0, 0},
	} {
		m := mixer(1, pools.Reject)
		m.SetVolume(c.master)
		m.Play(mono(1), c.volume, c.pan)
		expect(t, m, c.left, c.right, 0, 0)
	}
}

func TestAHundredHitsInATickShareAVoice(t *testing.T) {
	m, hit := mixer(4, pools.Reject), mono(0.5, 0.25)
	m.Play(hit, 0.5, 1)
	for i := range 1000 {
		if playing := m.Play(hit, 1, -1).Playing(); playing != (i < maxClaims-1) || m.Stats().Live != 1 {
			t.Fatalf("hit %d: playing %v, %+v", i, playing, m.Stats())
		}
	}
	expect(t, m, 0.5, 0.25)
	m.Play(hit, 1, 0)
	expect(t, m, 0.75, 0.625, 0.25, 0.25)
}

func TestPlaysThatShareAVoiceAreStoppedAndSetApart(t *testing.T) {
	m, hum := mixer(1, pools.Reject), steady(1)
	loud, soft, left := m.Play(hum, 1, 0), m.Play(hum, 0.25, 0), m.Play(hum, 0.5, -1)
	loud.Stop()
	loud.Stop()
	loud.Set(1, 0)
	if expect(t, m, 0.5, 0.25); loud.Playing() || !soft.Playing() {
		t.Fatalf("the stopped one plays: %v; the other: %v", loud.Playing(), soft.Playing())
	}
	left.Set(0, 0)
	mix(m, 256)
	expect(t, m, 0.25, 0.25)
	soft.Stop()
	if left.Stop(); m.Stats().Live != 0 {
		t.Fatal("the voice outlives its plays")
	}
}

func TestALoudMixKeepsItsShape(t *testing.T) {
	m := mixer(8, pools.Reject)
	wave := make([]float32, 4800)
	for i := range wave {
		wave[i] = float32(math.Cos(2 * math.Pi * float64(i) / 100))
	}
	for range 8 {
		m.Play(mono(wave...), 1, 0)
	}
	for i, s := range mix(m, len(wave)) {
		if s < -1 || s > 1 || math.Abs(float64(s-wave[i/2])) > 0.005 {
			t.Fatalf("sample %d is %v, want about %v", i, s, wave[i/2])
		}
	}
	mix(m, 2*mixRate)
	m.Play(mono(0.5), 1, 0)
	expect(t, m, 0.5, 0.5)
}

func TestAFullMixerFollowsItsPolicyAndKeepsItsLoops(t *testing.T) {
	for _, overflow := range []pools.Overflow{pools.Reject, pools.EvictOldest} {
		m := must(NewMixer(pools.Config{Warm: 1, Max: 3, Overflow: overflow}))
		music, old := m.Loop(mono(0.5), 1, 0), m.Play(mono(0.25), 1, 0)
		m.Play(mono(0.125), 1, 0)
		late := m.Play(mono(0.0625), 1, 0)
		want, sum := pools.Stats{Live: 3, Peak: 3, Hits: 1, Misses: 2, Rejected: 1}, float32(0.875)
		if overflow == pools.EvictOldest {
			want.Hits, want.Rejected, want.Evicted, sum = 2, 0, 1, 0.6875
			old.Stop() // stale, and its slot is another's
			old.Set(0, 0)
		}
		if m.Stats() != want || !music.Playing() || old.Playing() == late.Playing() {
			t.Fatalf("%v: %+v, want %+v", overflow, m.Stats(), want)
		}
		expect(t, m, sum, sum, 0.5, 0.5)
		m.Loop(mono(0), 1, 0)
		m.Loop(mono(0), 1, 0)
		if m.Play(mono(1), 1, 0) != (Voice{}) {
			t.Fatalf("%v: a loop was evicted", overflow)
		}
	}
}

func TestChangesDoNotClick(t *testing.T) {
	for name, change := range map[string]func(*Mixer, Voice){
		"stop":   func(_ *Mixer, v Voice) { v.Stop() },
		"set":    func(_ *Mixer, v Voice) { v.Set(0, 0) },
		"master": func(m *Mixer, _ Voice) { m.SetVolume(0) },
		"pause":  func(m *Mixer, _ Voice) { m.SetPaused(true) },
		"evict":  func(m *Mixer, _ Voice) { m.Play(steady(0), 1, 0) },
	} {
		m := mixer(1, pools.EvictOldest)
		v := m.Play(steady(1), 1, 0)
		expect(t, m, 1, 1)
		change(m, v)
		before := float32(1)
		for i, s := range mix(m, 1000) {
			if s > before || before-s > 1.0/64 {
				t.Fatalf("%s: sample %d jumps from %v to %v", name, i, before, s)
			}
			before = s
		}
		expect(t, m, 0, 0)
	}
}

func TestAPauseKeepsThePlace(t *testing.T) {
	m := mixer(1, pools.Reject)
	m.Play(mono(0, 1, 0.5), 1, -1)
	expect(t, m, 0, 0)
	m.SetPaused(true)
	expect(t, m, 0, 0, 0, 0, 0, 0)
	m.keepTime(time.Second, errors.New("none"))
	m.SetPaused(false)
	expect(t, m, slew, 0, 0.5*2*slew, 0, 0, 0)
}

func TestTheClockEndsVoicesOnlyWhenNoDeviceDoes(t *testing.T) {
	m := mixer(2, pools.Reject)
	music, effect := m.Loop(mono(1), 1, 0), m.Play(steady(1), 1, 0)
	m.mixedAt = time.Now().Add(time.Hour)
	m.keepTime(time.Second, nil)
	m.mixedAt = time.Now().Add(-patience)
	if m.keepTime(99*time.Millisecond, nil); !effect.Playing() {
		t.Fatal("it ended early")
	}
	if m.keepTime(2*time.Millisecond, nil); effect.Playing() || !music.Playing() || m.Err() != nil {
		t.Fatalf("effect %v, music %v, error %v", effect.Playing(), music.Playing(), m.Err())
	}
	if m.Close(); music.Playing() {
		t.Fatal("Close left a voice")
	}
}

func TestNothingIsPlayedForNoClip(t *testing.T) {
	m := mixer(1, pools.Reject)
	for _, v := range []Voice{m.Play(nil, 1, 0), m.Loop(new(Clip), 1, 0)} {
		v.Set(1, 0)
		if v.Stop(); v.Playing() || m.Stats().Peak != 0 {
			t.Fatal("it played")
		}
	}
}

func TestBadBudgetsAreRefused(t *testing.T) {
	for _, c := range []pools.Config{{}, {Max: -1}, {Max: 1025}, {Max: 4, Overflow: pools.Grow}, {Warm: -1, Max: 4}, {Warm: 5, Max: 4}} {
		if _, err := NewMixer(c); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestAPlayerGetsWholeFramesAsBytes(t *testing.T) {
	m := mixer(1, pools.Reject)
	m.Loop(mono(0.5), 1, 0.5)
	p := make([]byte, 15)
	n := must((&reader{mixer: m}).Read(p))
	var got stereo
	if must(binary.Decode(p, binary.LittleEndian, &got)); n != 8 || got != (stereo{0.25, 0.5}) {
		t.Fatalf("read %d bytes: %v", n, got)
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	clips := []*Clip{steady(1), steady(0.5), mono(1), steady(0.25), steady(-1), steady(0)}
	for _, overflow := range []pools.Overflow{pools.Reject, pools.EvictOldest} {
		m := mixer(4, overflow)
		r, p := &reader{mixer: m}, make([]byte, 4096)
		if n := ecstest.Allocs(func() {
			for range 50 {
				music := m.Loop(clips[0], 1, 0)
				for i := range 100 {
					m.Play(clips[i%len(clips)], 1, 0).Set(0.5, 0.5)
				}
				must(r.Read(p))
				m.keepTime(clockStep, nil)
				music.Stop()
			}
		}); n != 0 {
			t.Errorf("%v: %d allocations", overflow, n)
		}
	}
}

func TestTheGameAndTheDeviceCanRunAtOnce(t *testing.T) {
	m, clips := mixer(2, pools.EvictOldest), []*Clip{steady(0), steady(0), mono(0)}
	var group sync.WaitGroup
	for _, step := range []func(int){
		func(int) { mix(m, 16) },
		func(int) { m.keepTime(clockStep, errors.ErrUnsupported) },
		func(i int) { m.Play(clips[i%3], 1, 0).Set(0.5, 1) },
		func(i int) { m.Loop(clips[i%3], 1, 0).Stop() },
		func(i int) { m.SetPaused(i%2 == 0); m.SetVolume(0.5); _, _, _ = m.Stats(), m.Config(), m.Err() },
	} {
		group.Go(func() {
			for i := range 2000 {
				step(i)
			}
		})
	}
	group.Wait()
	if m.Close(); m.Stats().Idle != 2 || m.voices.Len() != 0 {
		t.Fatalf("%+v", m.Stats())
	}
}
