package inspect

import (
	"fmt"
	"reflect"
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
		return in.imageLeaf(p), true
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

func (in *Inspector) imageLeaf(p *components.Image) leaf {
	show := func() string {
		if name, known := in.images[*p]; known || *p == 0 {
			return name
		}
		return fmt.Sprintf("0x%08x", uint32(*p))
	}
	return leaf{kind: "image", show: show, choices: in.imageChoices, set: func(name string) error {
		image := components.ImageNamed(name)
		_, known := in.images[image]
		if n, err := strconv.ParseUint(name, 0, 32); !known && err == nil {
			image = components.Image(n)
		} else if !known && name != "" && len(in.images) > 0 {
			return fmt.Errorf("there is no image named %q", clip(name))
		}
		*p = image
		return nil
	}}
}
