package systems

import (
	"fmt"
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// library has the clips that an Animation system can play. It is no part of the world's state.
type library struct {
	names    map[string]components.ClipName
	clips    map[clipKey]*clip
	only     map[components.ClipName]*clip // nil if several pictures have the name
	reported map[clipKey]bool
}

type clipKey struct {
	image components.Image
	name  components.ClipName
}

type clip struct {
	image  components.Image
	frames []uint16
	ends   []float64 // when each frame ends, in seconds
	repeat int
}

func newLibrary(clips []components.Clip) library {
	l := library{map[string]components.ClipName{}, map[clipKey]*clip{}, map[components.ClipName]*clip{}, map[clipKey]bool{}}
	for _, given := range clips {
		key := clipKey{given.Image, components.ClipNamed(given.Name)}
		if key.name == 0 || l.clips[key] != nil && l.names[given.Name] != 0 {
			continue // a tag with no name cannot be asked for
		}
		_, taken := l.only[key.name]
		if taken && l.names[given.Name] == 0 {
			panic(fmt.Sprintf("systems: the name of the clip %q has the same hash as another; rename it", given.Name))
		}
		c := newClip(given)
		if l.names[given.Name], l.clips[key], l.only[key.name] = key.name, c, c; taken {
			l.only[key.name] = nil
		}
	}
	return l
}

func newClip(given components.Clip) *clip {
	if len(given.Frames) == 0 {
		panic(fmt.Sprintf("systems: the clip %q has no frames", given.Name))
	}
	c, end := &clip{image: given.Image, repeat: max(given.Repeat, 0)}, 0.0
	for _, f := range given.Frames {
		if f.Seconds < 0 || f.Seconds*0 != 0 {
			panic(fmt.Sprintf("systems: a frame of the clip %q lasts %v seconds; make it a finite number from 0", given.Name, f.Seconds))
		}
		end += float64(f.Seconds)
		c.frames, c.ends = append(c.frames, f.Frame), append(c.ends, end)
	}
	return c
}

// find returns a picture's clip, or else the only one of that name, or else nil.
func (l *library) find(image components.Image, name components.ClipName) *clip {
	if c := l.clips[clipKey{image, name}]; c != nil {
		return c
	}
	return l.only[name]
}

// choices says, for a message, what a sprite of a picture can play.
func (l *library) choices(image components.Image) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.names)), func(name string) bool { return l.find(image, l.names[name]) == nil })
	if len(names) == 0 {
		return "give NewAnimation the clips of its sprite's picture"
	}
	return fmt.Sprintf("its sprite can play %q", names)
}
