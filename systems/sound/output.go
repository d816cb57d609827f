package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
)

const (
	// deviceBuffer is 2,048 frames, rounded up. A page that is not secure has no AudioWorklet,
	// and Oto then uses a ScriptProcessorNode, whose size must be a power of two.
	deviceBuffer = 2048*time.Second/mixRate + 1
	// A player must hold more than its device asks for at once, or there are
	// gaps. The device of an audio.Context may ask for 100 ms.
	playerBuffer, contextBuffer = 64 * time.Millisecond, 100 * time.Millisecond
	// frameBytes is the size of the stereo float32 frames that players take.
	frameBytes = 8
	// patience is how long a device may ask for nothing before the clock takes over.
	patience  = 250 * time.Millisecond
	clockStep = 20 * time.Millisecond
)

// device is the process's one Oto context. Oto is the driver under Ebitengine's
// audio. It is used directly because any error of an audio.Context, as from a
// missing device, ends RunGame, and such a context cannot be closed.
type device struct {
	context *oto.Context
	ready   <-chan struct{}
}

var openDevice = sync.OnceValues(func() (device, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: mixRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: deviceBuffer,
	})
	return device{context, ready}, err
})

// output is a mixer's life from Start to Close.
type output struct{ stop, done chan struct{} }

// Start sends the mixer to the speakers. It does not wait for the device, and
// if there is none the clips play in silence and end on time. On a mixer that
// is already started it does nothing.
//
// A game that has an [audio.Context] of its own must make it before any Start,
// since a process can open the device only once. The mixer then plays through
// that context, whose errors end RunGame as they always do.
//
// Making a context after Start ends RunGame too. Since a context can end the game, a mixer
// never makes one. It uses Oto, the driver under Ebitengine's audio. On Linux that looks for
// PulseAudio and then for ALSA's library, which may print its own complaints, both at run
// time. While a browser waits for a click or a key, clips end in silence and loops wait.
func (m *Mixer) Start() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.output != nil {
		return
	}
	m.output = &output{make(chan struct{}), make(chan struct{})}
	m.mixedAt, m.err = time.Now(), nil
	go m.run(m.output, audio.CurrentContext())
}

// Close stops every voice and undoes Start. The mixer can be started again.
func (m *Mixer) Close() {
	m.mu.Lock()
	o := m.output
	m.output = nil
	m.mu.Unlock()
	if o != nil {
		close(o.stop)
		<-o.done
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keep(func(*voice) bool { return false })
	m.tail, m.level = stereo{}, 1
}

// Err returns why a started mixer is silent or a long clip stopped early, or nil. The device
// opens in the background, so a failure shows a moment after Start. A game may ignore it.
func (m *Mixer) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

// player is what the players of Oto and Ebitengine have in common.
type player interface {
	Play()
	PauseAndStopReading()
}

// run connects the mixer to a device, and keeps time whenever that does not.
func (m *Mixer) run(o *output, context *audio.Context) {
	defer close(o.done)
	var (
		p   player
		d   device
		err error
	)
	if context == nil {
		d, err = openDevice()
	} else if shared, failed := context.NewPlayerF32(newReader(m, context.SampleRate())); failed != nil {
		err = failed
	} else {
		shared.SetBufferSize(contextBuffer)
		p = shared
		p.Play()
	}
	clock := time.NewTicker(clockStep)
	defer clock.Stop()
	for before := time.Now(); ; {
		select {
		case <-o.stop:
			if p != nil {
				p.PauseAndStopReading()
			}
			return
		case <-d.ready: // in a browser, only after a click or a key
			d.ready = nil
			if err = d.context.Err(); err == nil {
				own := d.context.NewPlayer(newReader(m, mixRate))
				own.SetBufferSize(int(playerBuffer*mixRate/time.Second) * frameBytes)
				p = own
				p.Play()
			}
		case <-clock.C:
			if err == nil && d.context != nil {
				err = d.context.Err()
			}
			now := time.Now()
			m.keepTime(now.Sub(before), err)
			before = now
		}
	}
}

// keepTime moves the voices on in silence if the device has failed or stalled,
// so that they end. Loops wait, since they would not end anyway.
func (m *Mixer) keepTime(elapsed time.Duration, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil && m.err == nil {
		m.err = fmt.Errorf("sound: no audio device: %w", err)
	}
	if m.paused || err == nil && time.Since(m.mixedAt) < patience {
		return
	}
	frames := int64(min(elapsed, time.Minute).Seconds() * mixRate)
	m.keep(func(v *voice) bool {
		v.begun, v.last, v.gain = true, stereo{}, stereo{}
		return v.loop || v.advance(frames)
	})
	m.tail = stereo{}
}

// reader gives a player the mix as bytes. It gives little at a time, which
// keeps the lock short and lets a new clip begin soon.
type reader struct {
	mixer     *Mixer
	resampler *resampler // nil if the player has the mixer's rate
	samples   [2 * 256]float32
}

func newReader(m *Mixer, rate int) *reader {
	r := &reader{mixer: m}
	if rate != mixRate {
		r.resampler = newResampler(2, mixRate, int64(rate))
	}
	return r
}

func (r *reader) Read(p []byte) (int, error) {
	samples := r.samples[:min(len(r.samples), len(p)/frameBytes*2)]
	if frames := len(samples) / 2; r.resampler == nil || frames == 0 {
		r.mixer.Mix(samples)
	} else {
		for samples = r.resampler.appendTo(samples[:0], frames); len(samples) == 0; samples = r.resampler.appendTo(samples, frames) {
			r.mixer.Mix(r.samples[:])
			r.resampler.write(r.samples[:])
		}
	}
	for i, s := range samples {
		binary.LittleEndian.PutUint32(p[4*i:], math.Float32bits(s))
	}
	return 4 * len(samples), nil
}
