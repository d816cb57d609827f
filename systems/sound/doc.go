// Package sound plays clips on a fixed pool of voices.
//
// By task:
//   - Make a clip from a WAV, Ogg Vorbis or MP3 file: [Load], [Decode]. From samples: [NewClip].
//   - Get ready to play: [NewMixer], then [Mixer.Start].
//   - Play an effect: [Mixer.Play]. Play music: [Mixer.Loop].
//   - Change or stop what is playing: [Voice].
//   - Turn everything down, or hold it: [Mixer.SetVolume], [Mixer.SetPaused].
//   - Test or record with no device: [Mixer.Mix].
//
// With no audio device a mixer runs on in silence, and [Mixer.Err] says why.
// A mixer is no part of a world, so a rollback or a load does not touch it.
package sound
