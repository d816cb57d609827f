package sheets

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const exportWhole = "export one whole sprite with its empty frames, and do not split its layers or tags"

// followTimeline makes sure that tags and slices fall on the right frames. Aseprite counts them in
// the sprite's timeline, even if the sheet leaves frames out or holds several sprites or layers.
func (r *reader) followTimeline() {
	if r.err != nil || len(r.tags)+len(r.slices) == 0 {
		return
	}
	stray := firstOutOfTurn(r.frames)
	if stray == nil {
		return
	}
	// A tool that sorts the keys of a hash puts frame 10 before frame 2.
	sorted := slices.Clone(r.frames)
	slices.SortStableFunc(sorted, func(a, b frame) int { return cmp.Compare(a.number, b.number) })
	if firstOutOfTurn(sorted) == nil && !slices.ContainsFunc(sorted, func(f frame) bool { return f.stem != sorted[0].stem }) {
		r.frames = sorted
		return
	}
	// Frames that are numbered within their tags show by their names that the tags fit.
	fit := len(r.tags) > 0
	for _, t := range r.tags {
		for _, end := range []int{r.whole(t.at, "from", t.From, 0), r.whole(t.at, "to", t.To, 0)} {
			fit = fit && end < len(r.frames) && strings.Contains(r.frames[end].stem, t.Name)
		}
	}
	if !fit {
		r.failf(stray.at, "the frame %.200q is out of turn, so tags and slices would fall on the wrong frames; %s", stray.Filename, exportWhole)
	}
}

// firstOutOfTurn returns the first frame whose name has a number other than its place, or nil.
func firstOutOfTurn(frames []frame) *frame {
	if !slices.ContainsFunc(frames, func(f frame) bool { return f.Filename != frames[0].Filename }) {
		return nil // a name that all share is only the sprite's title
	}
	// Aseprite's own names count from 0. A format of the artist's may count from 1.
	first := 0
	if frames[0].number == 1 && !strings.HasPrefix(path.Ext(frames[0].Filename), ".ase") {
		first = 1
	}
	for i := range frames {
		if f := &frames[i]; f.number >= 0 && f.number != first+i {
			return f
		}
	}
	return nil
}
