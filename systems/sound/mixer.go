package sound

import (
	"fmt"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

const (
	maxVoices = 1024
	// recovery is what the limiter's level is multiplied by in each frame. It
	// halves in about a third of a second.
	recovery = 1 - 1.0/24000
	// fade is the same for the tail, which is inaudible after about 10 ms.
	fade = 1 - 1.0/64
	// inaudible is less than the smallest step of a 16-bit sample.
	inaudible = 1.0 / (1 << 16)
)

// Mixer plays clips on a fixed pool of voices, and allocates nothing to do so.
// Its methods, and those of its voices, may be called from any goroutine.
//
// Stops, evictions, pauses and changes of volume fade over a few milliseconds. It does not
// pause when the window loses focus. When all voices are busy, [pools.Reject] drops the new
// sound, and [pools.EvictOldest] ends the oldest that is no loop.
type Mixer struct {
	mu     sync.Mutex
	budget core.Budget[pools.Config]
	voices core.Slots[voice]
	order  core.List // the live voices, oldest first
	links  []core.Link
	claims [][]stereo // the memory of each voice's

	volume float32
	paused bool
	// tail is the level at which voices were cut off. It dies away in the mix,
	// since a jump to silence would click.
	tail stereo
	// level is the recent peak, and at least 1. The mix is divided by it.
	level float32

	output  *output // nil unless started
	mixedAt time.Time
	err     error

	// Streams are decoded under mixing alone, so that the game does not wait for that.
	mixing  sync.Mutex
	streams []*stream
}

// NewMixer returns a mixer with c.Max voices, from 1 to 1,024, under
// [pools.Reject] or [pools.EvictOldest]. It is not heard until [Mixer.Start].
// All the voices' memory is taken now: Warm and MaxIdle affect only the Stats.
func NewMixer(c pools.Config) (*Mixer, error) {
	if c.Max < 1 || c.Max > maxVoices {
		return nil, fmt.Errorf("sound: Max is %d, but a mixer has from 1 to %d voices", c.Max, maxVoices)
	}
	if c.Overflow == pools.Grow {
		return nil, fmt.Errorf("sound: Overflow is %v, but a mixer's voices are fixed: use Reject or EvictOldest", c.Overflow)
	}
	budget, err := core.NewBudget(c, core.Stats{})
	if err != nil {
		return nil, fmt.Errorf("sound: %w", err)
	}
	m := &Mixer{budget: budget, volume: 1, level: 1, streams: make([]*stream, 0, c.Max)}
	m.budget.Warm(c.Warm)
	m.reserve()
	return m, nil
}

func (m *Mixer) reserve() {
	m.voices.Reserve(m.budget.Config().Max)
	m.links = append(m.links, make([]core.Link, m.voices.Cap()-len(m.links))...)
	for len(m.claims) < len(m.links) {
		m.claims = append(m.claims, make([]stereo, 0, maxClaims))
	}
}

// Play plays a clip once. The volume is from 0 to 1. The pan is from -1, which
// silences the right, to 1, which silences the left. Both are clamped, and NaN
// counts as 0. If the clip is nil or the budget refuses, the Voice is zero.
//
// Plays of one clip that would begin at the same instant, as those of one tick
// do, take one voice, each side of which is as loud as the loudest of them. Each
// has its own Voice, so stopping one leaves the rest. Past 256 the Voice is zero.
//
// The plays of one tick take two voices if the device asks for samples between them.
func (m *Mixer) Play(c *Clip, volume, pan float32) Voice {
	return m.play(voice{clip: c, wanted: gains(volume, pan)})
}

// Loop is like [Mixer.Play], but repeats the clip with no gap until it is
// stopped. Its voice is never shared or evicted.
func (m *Mixer) Loop(c *Clip, volume, pan float32) Voice {
	return m.play(voice{clip: c, wanted: gains(volume, pan), loop: true})
}

func (m *Mixer) play(v voice) Voice {
	if v.clip == nil || v.clip.frames == 0 {
		return Voice{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	// The voices that have not begun are the newest.
	for i := m.order.Back(); i != 0 && !v.loop && !m.voices.At(i).begun; i = m.links[i].Previous() {
		if twin := m.voices.At(i); twin.clip == v.clip && !twin.loop {
			if twin.wanted = twin.wanted.louder(v.wanted); len(twin.claims) == maxClaims {
				return Voice{}
			}
			twin.claims = append(twin.claims, v.wanted)
			return Voice{m, m.voices.Handle(i), uint8(len(twin.claims) - 1)}
		}
	}
	switch {
	case m.budget.Hit():
	case m.budget.Room(1) == 1:
		m.budget.Miss(1)
	case m.evict():
	default:
		m.budget.Reject(1)
		return Voice{}
	}
	handle, state := m.voices.Take()
	v.claims = append(m.claims[handle.Index()], v.wanted)
	*state = v
	m.order.PushBack(m.links, handle.Index())
	return Voice{m, handle, 0}
}

// evict takes the oldest voice that is not a loop, if the policy allows.
func (m *Mixer) evict() bool {
	if m.budget.Config().Overflow != pools.EvictOldest {
		return false
	}
	for i := m.order.Front(); i != 0; i = m.links[i].Next() {
		if !m.voices.At(i).loop {
			m.remove(i)
			m.budget.Evict()
			return true
		}
	}
	return false
}

func (m *Mixer) release(i uint32) {
	m.remove(i)
	m.budget.Release(1)
}

func (m *Mixer) remove(i uint32) {
	m.cut(m.voices.At(i))
	*m.voices.At(i) = voice{}
	m.order.Remove(m.links, i)
	if !m.voices.Release(m.voices.Handle(i)) {
		m.reserve() // the slot has run out of generations
	}
}

// cut silences v, and leaves its level to the tail. If v plays on, it fades in.
func (m *Mixer) cut(v *voice) {
	m.tail = stereo{m.tail[0] + v.last[0], m.tail[1] + v.last[1]}
	v.last, v.gain = stereo{}, stereo{}
}

// SetVolume sets the master volume, from 0 to 1. It starts at 1.
func (m *Mixer) SetVolume(volume float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.volume = unit(volume)
}

// SetPaused holds every voice where it is, or lets them go on. Clips that are
// played during a pause wait for its end, so give a menu a mixer of its own.
func (m *Mixer) SetPaused(paused bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.paused = paused
}

// Config returns the budget of the voices.
func (m *Mixer) Config() pools.Config {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.budget.Config()
}

// Stats returns the counts of the voices. A play that shares one is not counted.
func (m *Mixer) Stats() pools.Stats {
	m.mu.Lock()
	defer m.mu.Unlock()
	return pools.StatsFrom(m.budget.Stats())
}

// Mix fills out with the next samples, left and right in turn, 48,000 pairs a
// second. It is for testing or recording a mixer that has not been started.
// A mix that would pass -1 or 1 is turned down to fit, and any other is the
// plain sum of the voices. Mix panics if the length of out is odd.
func (m *Mixer) Mix(out []float32) {
	if len(out)%2 != 0 {
		panic(fmt.Sprintf("sound: Mix fills pairs of samples, but was given room for %d", len(out)))
	}
	m.mixing.Lock()
	defer m.mixing.Unlock()
	for len(out) > 0 {
		n := min(len(out), 2*block)
		m.fillStreams()
		m.mixBlock(out[:n])
		out = out[n:]
	}
}

func (m *Mixer) fillStreams() {
	m.mu.Lock()
	for i := m.order.Front(); i != 0; i = m.links[i].Next() {
		if v := m.voices.At(i); v.clip.samples == nil {
			if v.stream == nil {
				v.stream = newStream(v.clip, v.loop)
			}
			v.stream.from, m.streams = v.frame, append(m.streams, v.stream)
		}
	}
	m.mu.Unlock()
	for _, s := range m.streams {
		s.fill()
	}
	clear(m.streams)
	m.streams = m.streams[:0]
}

func (m *Mixer) mixBlock(out []float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mixedAt = time.Now()
	clear(out)
	m.keep(func(v *voice) bool {
		if m.paused {
			m.cut(v)
			return true
		}
		if v.mix(out, m.volume) {
			return true
		}
		if v.stream != nil && v.stream.err != nil {
			m.err = fmt.Errorf("sound: a clip stopped early: %w", v.stream.err)
			return false
		}
		v.last = stereo{} // a clip's own end has no tail
		return false
	})
	m.finish(out)
}

// keep releases the voices for which fn returns false.
func (m *Mixer) keep(fn func(*voice) bool) {
	for i := m.order.Front(); i != 0; {
		next := m.links[i].Next()
		if !fn(m.voices.At(i)) {
			m.release(i)
		}
		i = next
	}
}

// finish adds the tail and applies the limiter, which drops the volume at once
// and restores it slowly. So a loud mix keeps its shape, and is not clipped.
func (m *Mixer) finish(out []float32) {
	for i := 0; i < len(out); i += 2 {
		for side, t := range m.tail {
			if t *= fade; max(t, -t) < inaudible {
				t = 0
			}
			m.tail[side] = t
		}
		left, right := out[i]+m.tail[0], out[i+1]+m.tail[1]
		m.level = max(1, m.level*recovery, left, -left, right, -right)
		out[i], out[i+1] = left/m.level, right/m.level
	}
}
