package prefabs

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// Read makes a pool for each table of a file, in any order of reference. For a pool
// that exists it changes the budget, and the values that later spawns get; a
// different set of components, or overflow, is an error. Live entities keep their
// values, and so does a pool that the file does not name.
//
// Whatever a table leaves out is as it would be had no file been read before: as
// the code gave it, or else zero.
//
// After any error the world is unchanged. [errors.Is] tells [ecs.ErrUnknownType],
// [ecs.ErrUnknownPool] and [ecs.ErrLimit] apart.
//
// The file may have a byte order mark and CRLF line ends. Letter case counts between Go
// names that differ in nothing else; otherwise Points beside points is an error. A
// type's [ecs.SaveAs] name works too. A table that is only there to be extended is a
// pool as well, and with no warm reserves nothing. A pointer that the file fills gets a
// new value, which starts as a copy of the code's.
//
// A budget is set as by [ecs.Pool.Tune], and the idle are trimmed to warm. Whether a
// spare starts present may change. A read changes no checksum by itself. What files
// have overwritten is kept in one [ecs.Local] resource. Read changes a world only by
// public calls, such as [ecs.Pool.SetPrefab] and [ecs.World.CheckPools], so a reader of
// another format can do the same.
func Read(w *ecs.World, r io.Reader) error {
	data, err := tomlfile.Contents(r)
	if err == nil {
		err = read(w, data, maxMemory)
	}
	if err != nil {
		return fmt.Errorf("prefabs: %w", err)
	}
	return nil
}

func read(w *ecs.World, data []byte, memory int64) error {
	top, err := tomlfile.Parse(data, fileLimits)
	if err != nil {
		return err
	}
	tables, err := readTables(top, typeNames{w, map[string]reflect.Type{}})
	if err != nil || len(tables) == 0 {
		return err
	}
	changes, known, err := match(w, tables)
	if err != nil {
		return err
	}
	d := newDecoder(w, known, memory)
	plans := make([]ecs.PoolPlan, len(changes))
	for i, c := range changes {
		if err := c.build(d); err != nil {
			return err
		}
		plans[i] = c.PoolPlan
	}
	if i, err := w.CheckPools(plans...); err != nil {
		return changes[i].table.Blame(err)
	}
	if err := checkMemory(w, changes, &d.left); err != nil {
		return err
	}
	d.left = allowance{maxValues, memory}
	return apply(w, changes, d)
}

// match pairs each table with its pool. It also returns the names of all the
// pools that there will be.
func match(w *ecs.World, tables []*table) (changes []*change, known *names, err error) {
	history, err := findHistory(w)
	if err != nil {
		return nil, nil, err
	}
	known = newNames("pool")
	known.kind = ecs.ErrUnknownPool
	for p := range w.Pools() {
		known.add(p.Name())
	}
	for _, t := range tables {
		if !known.has(t.Key) {
			known.add(t.Key)
		}
		i, err := known.find(t.Key)
		if err != nil {
			return nil, nil, t.Blame(err)
		}
		c, err := newChange(t, known.list[i], w.PoolNamed(known.list[i]), history)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, c)
	}
	return changes, known, nil
}

// apply carries out changes that have been checked, and so meets no error.
func apply(w *ecs.World, changes []*change, d *decoder) (err error) {
	history := makeHistory(w)
	var budgets []tomlfile.Budget
	for _, c := range changes {
		if c.pool == nil {
			c.pool, err = ecs.NewPool(w, c.Name, c.Prefab, c.Config)
		} else {
			err = c.pool.SetPrefab(c.Prefab)
			if c.resizes {
				budgets = append(budgets, tomlfile.Budget{Table: c.table.Node, Pool: c.pool, Config: c.Config})
			}
		}
		if err != nil {
			return c.table.Blame(err)
		}
		history[c.pool] = c.original
	}
	for _, c := range changes {
		if c.namesNewPool { // which was nil the first time
			if err := errors.Join(c.build(d), c.pool.SetPrefab(c.Prefab)); err != nil {
				return err
			}
		}
	}
	return tomlfile.Apply(budgets)
}
