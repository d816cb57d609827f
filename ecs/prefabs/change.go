package prefabs

import (
	"maps"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// change is what one table, with all that it inherits, does to one pool.
type change struct {
	ecs.PoolPlan
	table        *table
	chain        []*table
	pool         *ecs.Pool              // nil until it is made
	original     original               // the pool's history after this change
	buffers      map[reflect.Type]int64 // the bytes that it gives each component to own
	resizes      bool
	namesNewPool bool
}

func newChange(t *table, name string, p *ecs.Pool, history map[*ecs.Pool]original) (*change, error) {
	chain, err := t.chain()
	if err != nil {
		return nil, err
	}
	given := budget{}
	for _, from := range chain {
		maps.Copy(given, from.budget)
	}
	var now pools.Config
	before, met := history[p]
	if p != nil {
		if now = p.Config(); !met {
			before.prefab = p.Prefab()
		}
	}
	c := &change{table: t, chain: chain, pool: p, original: before, resizes: given.hasSizes() || before.budget.hasSizes()}
	c.Name = name
	c.Config, c.original.budget = given.over(now, before.budget)
	return c, nil
}

// build works out the prefab. Each table of the chain is written over the one
// before, which is how they merge field by field.
func (c *change) build(d *decoder) error {
	d.metNewPool, c.buffers = false, map[reflect.Type]int64{}
	c.Prefab = slices.DeleteFunc(slices.Clone(c.original.prefab), func(v ecs.ComponentValue) bool {
		if v.Pointer() == nil {
			return c.table.lists(spareKey)
		}
		return c.table.lists(componentsKey)
	})
	at := map[reflect.Type]int{} // in the prefab
	for _, t := range c.chain {
		if err := d.left.spend(len(t.spares), 0); err != nil {
			return t.given[spareKey].Blame(err)
		}
		for _, typ := range t.spares {
			c.Prefab = append(c.Prefab, ecs.SpareOf(typ))
		}
		for _, part := range t.components {
			if _, started := at[part.typ]; !started {
				v, err := c.start(part, d)
				if err != nil {
					return err
				}
				at[part.typ], c.Prefab = len(c.Prefab), append(c.Prefab, v)
			}
			before := d.owned()
			if err := d.component(part.Node, valueIn(c.Prefab[at[part.typ]])); err != nil {
				return err
			}
			c.buffers[part.typ] += d.owned() - before
		}
	}
	c.namesNewPool = d.metNewPool
	return nil
}

func valueIn(v ecs.ComponentValue) reflect.Value { return reflect.ValueOf(v.Pointer()).Elem() }

// start returns the value that the file is written over: the code's, or else zero.
func (c *change) start(part component, d *decoder) (ecs.ComponentValue, error) {
	i := slices.IndexFunc(c.original.prefab, func(v ecs.ComponentValue) bool { return v.Type() == part.typ && v.Pointer() != nil })
	switch err := d.left.spend(1, int64(part.typ.Size())); {
	case err != nil:
		return ecs.ComponentValue{}, part.Blame(err)
	case part.typ.Kind() != reflect.Interface && i < 0:
		return ecs.ValueOf(reflect.Zero(part.typ).Interface()), nil
	case part.typ.Kind() != reflect.Interface:
		return ecs.ValueOf(valueIn(c.original.prefab[i]).Interface()), nil
	case i < 0:
		return ecs.ComponentValue{}, part.Errorf("%v is an interface, which a file cannot give; make the pool in code", part.typ)
	}
	return c.original.prefab[i], nil // the decoder writes no interface, so it can be shared
}
