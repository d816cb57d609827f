package inspect

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/codec"
)

// maxChoices is the most names that a field offers. Any other can still be typed.
const maxChoices = 200

// stockLeaf is for the types that read better as something other than what they hold.
func (in *Inspector) stockLeaf(pointer any) (leaf, bool) {
	switch p := pointer.(type) {
	case *ecs.Entity:
		return in.entityLeaf(p), true
	case **ecs.Pool:
		return in.poolLeaf(p), true
	case *components.Image:
		return in.images.leaf("image", (*uint32)(p)), true
	case *components.ClipName:
		return in.clips.leaf("clip", (*uint32)(p)), true
	case *components.Edge:
		return codecLeaf(codec.Edge, reflect.ValueOf(p).Elem()), true
	case *components.Layout:
		return codecLeaf(codec.Layout, reflect.ValueOf(p).Elem()), true
	case *components.BlendMode:
		return codecLeaf(codec.BlendMode, reflect.ValueOf(p).Elem()), true
	}
	return leaf{}, false
}

type remark string

func (r remark) String() string { return string(r) }

func (in *Inspector) entityLeaf(p *ecs.Entity) leaf {
	l := leaf{kind: "entity", show: p.String, note: remark(poolName(in.world.PoolOf(*p)))}
	if p.IsZero() {
		l.show = remark("").String
	} else if !in.world.Alive(*p) {
		l.note = remark("dead")
	}
	l.set = func(text string) (err error) {
		var e ecs.Entity
		if strings.TrimSpace(text) != "" {
			e, err = in.liveEntity(text)
		}
		if err == nil {
			*p = e
		}
		return err
	}
	return l
}

func (in *Inspector) poolLeaf(p **ecs.Pool) leaf {
	l := leaf{kind: "pool", show: func() string { return poolName(*p) }}
	for pool := range in.world.Pools() {
		if l.choices = append(l.choices, pool.Name()); len(l.choices) == maxChoices {
			break
		}
	}
	l.set = func(name string) error {
		pool := in.world.PoolNamed(name)
		if pool == nil && name != "" {
			return fmt.Errorf("there is no entity pool named %q", clip(name))
		}
		*p = pool
		return nil
	}
	return l
}

// hashedNames is the known names of images, or of clips, which are hashed alike.
type hashedNames struct {
	byHash  map[uint32]string
	choices []string // replaced, never written, since answers share it
}

func (h *hashedNames) add(names []string) {
	if h.byHash == nil {
		h.byHash = map[uint32]string{}
	}
	for _, name := range names {
		h.byHash[uint32(components.ImageNamed(name))] = name
	}
	h.choices = slices.Sorted(maps.Values(h.byHash))[:min(len(h.byHash), maxChoices)]
}

func (h *hashedNames) leaf(kind string, p *uint32) leaf {
	show := func() string {
		if name, known := h.byHash[*p]; known || *p == 0 {
			return name
		}
		return fmt.Sprintf("0x%08x", *p)
	}
	return leaf{kind: kind, show: show, choices: h.choices, set: func(name string) error {
		hash := uint32(components.ImageNamed(name))
		_, known := h.byHash[hash]
		if n, err := strconv.ParseUint(name, 0, 32); !known && err == nil {
			hash = uint32(n)
		} else if !known && name != "" && len(h.byHash) > 0 {
			return fmt.Errorf("there is no %s named %q", kind, clip(name))
		}
		*p = hash
		return nil
	}}
}
