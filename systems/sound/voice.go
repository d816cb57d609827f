package sound

import "github.com/respawn-ecs/respawn/pools/core"

// Voice is a claim on one playing of a clip. It goes stale when that ends, is
// stopped or is evicted, and a stale or zero Voice does nothing.
type Voice struct {
	mixer  *Mixer
	handle core.Handle
}

// Playing reports whether the clip has still to end. A pause does not end it.
func (v Voice) Playing() bool { return v.use(func(*voice) {}) }

// Set changes the volume and pan, which mean what they do in [Mixer.Play]. The
// change is spread over about 5 ms, so that it does not click.
func (v Voice) Set(volume, pan float32) {
	v.use(func(state *voice) { state.wanted = gains(volume, pan) })
}

// Stop ends the clip, and frees its voice at once.
func (v Voice) Stop() {
	v.use(func(*voice) { v.mixer.release(v.handle.Index()) })
}

// use calls fn under the mixer's lock, unless v is stale.
func (v Voice) use(fn func(*voice)) bool {
	if v.mixer == nil {
		return false
	}
	v.mixer.mu.Lock()
	defer v.mixer.mu.Unlock()
	state := v.mixer.voices.Get(v.handle)
	if state != nil {
		fn(state)
	}
	return state != nil
}

// stereo is a sample or a gain for the left and the right.
type stereo [2]float32

// slew is the most that a gain changes from one frame to the next.
const slew = 1.0 / 256

type voice struct {
	clip *Clip
	loop bool
	// begun is false until the voice is first mixed or skipped.
	begun bool
	// The place in the clip is frame + part/(the mixer's rate). Whole numbers
	// do not drift, however long a loop plays.
	frame, part int64
	// gain moves towards wanted times the master volume.
	wanted, gain stereo
	// last is what the voice added to the latest frame.
	last stereo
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

// mix adds the voice's next frames to out, and reports whether it has more.
func (v *voice) mix(out []float32, master float32, rate int64) bool {
	target := stereo{v.wanted[0] * master, v.wanted[1] * master}
	if !v.begun {
		v.begun, v.gain = true, target
	}
	for i := 0; i < len(out); i += 2 {
		s := v.sample(rate)
		for side := range s {
			v.gain[side] = min(max(target[side], v.gain[side]-slew), v.gain[side]+slew)
			v.last[side] = s[side] * v.gain[side]
			out[i+side] += v.last[side]
		}
		if !v.advance(1, rate) {
			return false
		}
	}
	return true
}

// sample interpolates between the two frames on either side of the voice's place.
func (v *voice) sample(rate int64) stereo {
	s := v.clip.frame(v.frame)
	if v.part == 0 {
		return s
	}
	var next stereo
	if v.frame+1 < int64(v.clip.frames) {
		next = v.clip.frame(v.frame + 1)
	} else if v.loop {
		next = v.clip.frame(0)
	}
	t := float32(v.part) / float32(rate)
	return stereo{s[0] + (next[0]-s[0])*t, s[1] + (next[1]-s[1])*t}
}

// advance moves on by n of the mixer's frames, and reports whether there are more.
func (v *voice) advance(n, rate int64) bool {
	v.part += n * int64(v.clip.rate)
	v.frame += v.part / rate
	v.part %= rate
	if v.frame < int64(v.clip.frames) {
		return true
	}
	v.frame %= int64(v.clip.frames)
	return v.loop
}
