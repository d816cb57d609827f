package saves

import (
	"fmt"
	"math"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// idleAllowance is the most bytes that a save can reserve on its own word.
const idleAllowance = 64 << 20

func (l *loader) findPools() error {
	seen := map[*Pool]bool{}
	for _, saved := range l.file.Pools {
		p, err := l.names.findPool(saved.Name)
		if err != nil {
			return err
		}
		if seen[p] {
			return fault.Corrupt("it lists pool %q twice", saved.Name)
		}
		seen[p] = true
		l.pools, l.gained = append(l.pools, p), append(l.gained, l.gainedBy(p, saved.Prefab))
	}
	return nil
}

// gainedBy returns what a pool's entities start with now, and its saved prefab had no
// room for. Formats 1 and 2 cannot tell that from what was removed in play.
func (l *loader) gainedBy(p *Pool, saved []string) (gained table.Mask) {
	had := map[*value.Type]bool{}
	for _, name := range saved {
		t, _ := l.names.findType(name)
		had[t] = true
	}
	for _, c := range p.Prefab {
		if l.file.Version >= 3 && !had[c.Type] && c.In[p.Home.Index].Spare()&p.Absent == 0 {
			gained.Add(c.Component)
		}
	}
	return gained
}

func (l *loader) loadBudgets() error {
	w, s := l.world, l.state
	saved := make([]savefile.Pool, len(w.Pools))
	for i, p := range l.pools[1:] {
		saved[p.Index] = l.file.Pools[i]
	}
	s.Budgets = make([]core.Budget[pools.Config], len(w.Pools))
	claimed, rows := l.live[0], make([]int, len(s.Tables))
	for i := range rows {
		rows[i] = s.Tables[i].Guests
	}
	for _, p := range w.Pools[1:] {
		budget, err := l.budget(p, &saved[p.Index])
		if err != nil {
			return fault.Corrupt("pool %q: %w", p.Name, err)
		}
		s.Budgets[p.Index] = budget
		made := budget.Stats().Live + budget.Stats().Idle
		claimed += made
		if rows[p.Home.Index] += made; claimed > pools.MaxSize || rows[p.Home.Index] > p.Home.Limit {
			return fault.Limit("pool %q would pass the limit of %d entities, or of %d rows for its components", p.Name, pools.MaxSize, p.Home.Limit)
		}
	}
	if claimed > pools.MaxSize {
		return fault.Limit("the save is past the limit of %d entities", pools.MaxSize)
	}
	return nil
}

func (l *loader) budget(p *Pool, saved *savefile.Pool) (core.Budget[pools.Config], error) {
	c, live := p.Created, l.live[p.Index]
	limits := [3]int64{int64(c.Warm), int64(c.Max), int64(c.MaxIdle)}
	if saved.Changed {
		limit := func(i int) int { return int(max(-1, min(saved.Limits[i], math.MaxInt))) }
		c.Warm, c.Max, c.MaxIdle = limit(0), limit(1), limit(2)
		if c.Overflow == pools.EvictOldest && c.Max == 0 { // it did not evict in the game that saved
			c = p.Created
		}
	}
	if saved.Idle < 0 || saved.Peak < 0 {
		return core.Budget[pools.Config]{}, fmt.Errorf("it has %d idle and a peak of %d", saved.Idle, saved.Peak)
	}
	// Idle take no bytes in the file. Past what this world's own budget or the
	// file's IDs account for, they draw on one allowance.
	idle := min(saved.Idle, max(0, max(p.Budget.Made(), p.Created.Warm, min(p.Created.Max, pools.MaxSize), l.state.Slots.Span())-live))
	more := min(int64(saved.Idle-idle), l.allowance/p.Home.BytesToReserve())
	l.allowance -= more * p.Home.BytesToReserve()
	idle += int(more)
	if !saved.Changed && saved.Limits != limits {
		idle = max(idle, c.Warm-live)
	}
	n := saved.Counts
	b, err := core.NewBudget(c, core.Stats{Live: live, Idle: idle, Peak: saved.Peak, Hits: n[0], Misses: n[1], Rejected: n[2], Evicted: n[3], Disposed: n[4]})
	b.Release(0)
	return b, err
}
