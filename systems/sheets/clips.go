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
	numbers, index := make([]int, len(steps)), map[string]int{}
	for i, f := range r.frames {
		var stem string
		if stem, numbers[i] = splitNumber(f.Filename); numbers[i] < 0 {
			continue
		}
		if _, known := index[stem]; !known {
			index[stem], clips = len(clips), append(clips, components.Clip{Name: stem})
		}
		clip := &clips[index[stem]]
		clip.Frames = append(clip.Frames, steps[i])
	}
	for _, clip := range clips {
		slices.SortStableFunc(clip.Frames, func(a, b components.ClipFrame) int { return cmp.Compare(numbers[a.Frame], numbers[b.Frame]) })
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

const exportWhole = "export one whole sprite, without Ignore Empty, Split Layers or Split Tags"

// checkNumbering refuses tags and slices that would fall on the wrong frames. Aseprite counts them
// in the sprite's timeline, even if the sheet leaves frames out or holds several sprites or layers.
func (r *reader) checkNumbering() {
	if r.err != nil || len(r.tags)+len(r.slices) == 0 {
		return
	}
	stray := r.firstOutOfTurn()
	if stray == nil {
		return
	}
	// Frames that are numbered within their tags show by their names that the tags fit.
	fit := len(r.tags) > 0
	for _, t := range r.tags {
		for _, end := range []int{r.whole(t.at, "from", t.From, 0), r.whole(t.at, "to", t.To, 0)} {
			if fit = fit && end < len(r.frames) && len(r.frames[end].Filename) <= maxName; fit {
				stem, _ := splitNumber(r.frames[end].Filename)
				fit = strings.Contains(stem, t.Name)
			}
		}
	}
	if !fit {
		r.failf(stray.at, "the frame %.200q is out of turn, so tags and slices would fall on the wrong frames; %s", stray.Filename, exportWhole)
	}
}

// maxName keeps the search of a frame's name for each tag short.
const maxName = 1024

// firstOutOfTurn returns the first frame whose name has a number other than its place, or nil.
func (r *reader) firstOutOfTurn() *frame {
	if len(r.named) == 1 { // it is only the sprite's title
		return nil
	}
	// Aseprite's own names count from 0. A format of the artist's may count from 1.
	_, first := splitNumber(r.frames[0].Filename)
	if first != 1 || strings.HasPrefix(path.Ext(r.frames[0].Filename), ".ase") {
		first = 0
	}
	for i := range r.frames {
		f := &r.frames[i]
		if _, n := splitNumber(f.Filename); n >= 0 && n != first+i {
			return f
		}
	}
	return nil
}
