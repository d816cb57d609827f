package sound

import "github.com/respawn-ecs/respawn/pools/core"

// Voice is a claim on one playing of a clip. It goes stale when that ends, is
// stopped or is evicted, and a stale or zero Voice does nothing.
type Voice struct {
	mixer  *Mixer
	handle core.Handle
	claim  uint8
}

// Playing reports whether the clip has still to end. A pause does not end it.
func (v Voice) Playing() bool { return v.use(func(*voice) {}) }

// Set changes the volume and pan, which mean what they do in [Mixer.Play]. The
// change is spread over about 5 ms, so that it does not click.
func (v Voice) Set(volume, pan float32) {
	v.use(func(state *voice) {
		state.claims[v.claim] = gains(volume, pan)
		state.weighClaims()
	})
}

// Stop ends the clip, and frees its voice at once unless another play shares that.
func (v Voice) Stop() {
	v.use(func(state *voice) {
		if state.claims[v.claim] = stopped; !state.weighClaims() {
			v.mixer.release(v.handle.Index())
		}
	})
}

// use calls fn under the mixer's lock, unless v is stale.
func (v Voice) use(fn func(*voice)) bool {
	if v.mixer == nil {
		return false
	}
	v.mixer.mu.Lock()
	defer v.mixer.mu.Unlock()
	state := v.mixer.voices.Get(v.handle)
	if state == nil || state.claims[v.claim] == stopped {
		return false
	}
	fn(state)
	return true
}

// stereo is a sample or a gain for the left and the right.
type stereo [2]float32

func (s stereo) louder(o stereo) stereo { return stereo{max(s[0], o[0]), max(s[1], o[1])} }

// slew is the most that a gain changes from one frame to the next.
const slew = 1.0 / 256

// maxClaims is how many plays can share a voice.
const maxClaims = 256

// stopped is the gain of a claim that has been given up.
var stopped = stereo{-1, -1}

type voice struct {
	clip   *Clip
	stream *stream // of a long clip, once Mix has seen it
	loop   bool
	// begun is false until the voice is first mixed or skipped.
	begun bool
	frame int64
	// claims has the gain of each play that shares the voice, and wanted the loudest of those.
	claims []stereo
	// gain moves towards wanted times the master volume.
	wanted, gain stereo
	// last is what the voice added to the latest frame.
	last stereo
}

// weighClaims sets wanted, and reports whether any claim is left.
func (v *voice) weighClaims() bool {
	v.wanted = stopped
	for _, gain := range v.claims {
		v.wanted = v.wanted.louder(gain)
	}
	return v.wanted != stopped
}

// unit clamps x between 0 and 1, and turns NaN into 0.
func unit(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

func gains(volume, pan float32) stereo {
	return stereo{unit(volume) * (1 - unit(pan)), unit(volume) * (1 - unit(-pan))}
}

// mix adds the voice's next frames to out, which is at most a block, and reports whether it has more.
func (v *voice) mix(out []float32, master float32) bool {
	streams := v.clip.samples == nil
	if streams && (v.stream == nil || v.stream.first != v.frame) {
		return true // it began or was skipped since the streams were filled
	}
	target := stereo{v.wanted[0] * master, v.wanted[1] * master}
	if !v.begun {
		v.begun, v.gain = true, target
	}
	if streams {
		return v.stream.err == nil && v.advance(v.add(out, v.stream.ready, target))
	}
	for len(out) > 0 {
		n := v.add(out, v.clip.from(v.frame, v.loop), target)
		if out = out[2*n:]; !v.advance(n) {
			return false
		}
	}
	return true
}

// add adds as many frames as both have, and returns how many that is.
func (v *voice) add(out, samples []float32, target stereo) int64 {
	channels, leftGain, rightGain, sliding := v.clip.channels, v.gain[0], v.gain[1], v.gain != target
	n := min(len(out)/2, len(samples)/channels)
	var left, right float32 // not a stereo, since the compiler keeps no array in registers
	for i := range n {
		if sliding {
			leftGain, rightGain = min(max(target[0], leftGain-slew), leftGain+slew), min(max(target[1], rightGain-slew), rightGain+slew)
		}
		left, right = samples[i*channels]*leftGain, samples[i*channels+channels-1]*rightGain
		out[2*i], out[2*i+1] = out[2*i]+left, out[2*i+1]+right
	}
	v.gain, v.last = stereo{leftGain, rightGain}, stereo{left, right}
	return int64(n)
}

// advance moves on by n frames, and reports whether there are more.
func (v *voice) advance(n int64) bool {
	if v.frame += n; v.loop && v.clip.samples != nil {
		v.frame %= v.clip.length
	}
	return v.loop || v.frame < v.clip.length
}
