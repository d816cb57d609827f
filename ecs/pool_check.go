package ecs

import (
	"errors"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// PoolPlan is a pool to be made or changed; see [World.CheckPools].
type PoolPlan struct {
	_      struct{}
	Name   string
	Prefab Prefab
	Config pools.Config
}

// CheckPools is for changing several pools all together or not at all. It changes
// nothing. If it returns no error, then none will come from carrying the plans out
// next: by [NewPool] for a new name, and by [Pool.SetPrefab] and [Pool.Configure] or
// [Pool.Tune] for a pool that exists. Otherwise n is the index of the first plan
// that would fail. Room that one plan would give up does not count for another.
func (w *World) CheckPools(plans ...PoolPlan) (n int, err error) {
	w.mustBeWritable()
	t := newTrial(w)
	for i, plan := range plans {
		p := &Pool{world: t.scratch, name: plan.Name}
		if err := t.add(p, plan); err != nil {
			return i, p.failed(err)
		}
	}
	return len(plans), nil
}

// trial tries plans on a scratch world, since a world never forgets a component
// type or a table. The scratch world counts rows and IDs, but makes none.
type trial struct {
	real, scratch *World
	claimed       map[table.Shape]int // the rows of every table, real or planned
	planned       map[string]bool
	pools         int
}

func newTrial(w *World) *trial {
	t := &trial{real: w, scratch: NewWorld(), claimed: map[table.Shape]int{}, planned: map[string]bool{}, pools: len(w.pools) - 1}
	t.scratch.claimed = w.claimed
	for _, c := range w.types.components { // in order, so that a shape means the same in both
		must(reflectedKey{c.Reflect}.component(t.scratch))
	}
	for _, own := range w.store.Tables {
		t.claimed[own.Shape] = own.Claimed()
	}
	return t
}

func (t *trial) add(p *Pool, plan PoolPlan) error {
	if t.planned[p.name] {
		return errors.New("it is planned twice")
	}
	t.planned[p.name] = true
	if err := t.checkAgainstReal(p, plan); err != nil {
		return err
	}
	if err := p.budget.Configure(plan.Config); err != nil {
		return budgetError(plan.Config, err)
	}
	var r recipe
	if _, err := r.resolveRow(t.scratch, plan.Prefab); err != nil {
		return err
	}
	claimed, exists := t.claimed[r.table.Shape]
	if !exists && len(t.claimed) == MaxArchetypes {
		return fault.Limit("its components would pass the limit of %d archetypes in a world", MaxArchetypes)
	}
	p.home, r.table.Pooled = r.table, claimed
	if err := p.checkWarm(plan.Config); err != nil {
		return err
	}
	more := max(0, plan.Config.Warm-p.made)
	t.claimed[r.table.Shape] = claimed + more
	t.scratch.claimed += more
	return nil
}

// checkAgainstReal gives p the budget of the pool that it stands for, or a new one.
func (t *trial) checkAgainstReal(p *Pool, plan PoolPlan) error {
	if own := t.real.byName[p.name]; own != nil {
		p.budget, p.made = own.budget, own.made
		return own.checkSameTypes(plan.Prefab)
	}
	p.budget, _ = core.NewBudget(plan.Config, core.Stats{}) // add meets the same error
	t.pools++
	return checkNewPool(p.name, false, t.pools-1)
}
