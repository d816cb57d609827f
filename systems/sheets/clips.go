package sheets

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/components"
)

// usualSeconds is how long a frame with no duration lasts.
const usualSeconds = 0.1

func (r *reader) clips(image components.Image) []components.Clip {
	steps := make([]components.ClipFrame, len(r.frames))
	for i, f := range r.frames {
		steps[i] = components.ClipFrame{Frame: uint16(i), Seconds: usualSeconds}
		if f.Duration != "" {
			if steps[i].Seconds = float32(r.number(f.at, "duration", f.Duration) / 1000); steps[i].Seconds < 0 {
				r.failf(f.at, "duration is %.40s; make it a number of milliseconds from 0", f.Duration)
			}
		}
	}
	var clips []components.Clip
	switch {
	case r.err != nil:
	case len(r.tags) > 0:
		for i := 0; i < len(r.tags) && r.err == nil; i++ {
			clips = append(clips, r.tagged(&r.tags[i], steps))
		}
	case len(r.animations) > 0:
		clips = r.listed(steps)
	default:
		clips = r.numbered(steps)
	}
	for i := range clips {
		clips[i].Image = image
	}
	return clips
}

func (r *reader) tagged(t *tag, steps []components.ClipFrame) components.Clip {
	clip := components.Clip{Name: t.Name, Repeat: r.whole(t.at, "repeat", cmp.Or(t.Repeat, "0"), 0)}
	from, to := r.whole(t.at, "from", t.From, 0), r.whole(t.at, "to", t.To, 0)
	if from > to || to >= len(steps) {
		r.failf(t.at, "the tag %.200q runs from frame %d to %d, but the sheet has frames 0 to %d; %s", t.Name, from, to, len(steps)-1, exportWhole)
	}
	direction := slices.Index([]string{"forward", "reverse", "pingpong", "pingpong_reverse"}, strings.ToLower(cmp.Or(t.Direction, "forward")))
	if direction < 0 {
		r.failf(t.at, "the tag %.200q has the direction %.40q; make it forward, reverse, pingpong or pingpong_reverse", t.Name, t.Direction)
	}
	span := int64(to - from)
	count := span + 1
	// To and fro, an end shows once at each turn, and Aseprite counts each way as a repeat.
	if direction >= 2 && span > 0 {
		if count = 2 * span; clip.Repeat > 0 {
			count, clip.Repeat = int64(clip.Repeat)*span+1, 1
		}
	}
	if !r.spend(t.at, &r.stepCount, count, maxSteps, "frames in all its clips") {
		return clip
	}
	clip.Frames = make([]components.ClipFrame, count)
	n, way := from, 1
	if direction%2 == 1 {
		n, way = to, -1
	}
	for i := range clip.Frames {
		clip.Frames[i] = steps[n]
		if n+way < from || n+way > to {
			way = -way
		}
		n += way
	}
	return clip
}

func (r *reader) listed(steps []components.ClipFrame) (clips []components.Clip) {
	for _, a := range r.animations {
		clip := components.Clip{Name: a.name}
		for _, name := range a.frames {
			i, known := r.named[name.value]
			if !known {
				r.failf(name.at, "the animation %.200q has the frame %.200q, which the sheet lacks; export the sheet again", a.name, name.value)
			}
			clip.Frames = append(clip.Frames, steps[i])
		}
		if len(clip.Frames) == 0 {
			r.failf(a.at, "the animation %.200q has no frames; give it some, or remove it", a.name)
		}
		clips = append(clips, clip)
	}
	return clips
}

// numbered makes a clip of each two or more frames whose names differ only in their numbers.
func (r *reader) numbered(steps []components.ClipFrame) (clips []components.Clip) {
	index := map[string]int{}
	for i, f := range r.frames {
		if f.number < 0 {
			continue
		}
		if _, known := index[f.stem]; !known {
			index[f.stem], clips = len(clips), append(clips, components.Clip{Name: f.stem})
		}
		clip := &clips[index[f.stem]]
		clip.Frames = append(clip.Frames, steps[i])
	}
	for _, clip := range clips {
		slices.SortStableFunc(clip.Frames, func(a, b components.ClipFrame) int {
			return cmp.Compare(r.frames[a.Frame].number, r.frames[b.Frame].number)
		})
	}
	return slices.DeleteFunc(clips, func(c components.Clip) bool { return len(c.Frames) < 2 })
}

// splitNumber turns "walk_07.png" or "walk (7).png" into "walk" and 7. With no number it gives -1.
func splitNumber(name string) (stem string, number int) {
	const digits = "0123456789"
	if extension := path.Ext(name); strings.TrimRight(extension, digits) == extension {
		name = strings.TrimSuffix(name, extension)
	}
	name = strings.TrimSuffix(name, ")")
	stem = strings.TrimRight(name, digits)
	n, err := strconv.ParseInt(name[len(stem):], 10, 32)
	if err != nil {
		return name, -1
	}
	return strings.TrimRight(stem, " _-./:#("), int(n)
}
