package inspect

import "github.com/respawn-ecs/respawn/pools"

// budgetRun is a pool's time under its present budget. What the pool did under
// another says nothing about this one.
type budgetRun struct {
	config  pools.Config
	start   pools.Stats
	setHere bool
}

// runOf begins a new run if the game has changed the budget, or has gone back in time.
func (in *Inspector) runOf(name string, p Pool) budgetRun {
	c, s := p.Config(), p.Stats()
	run, seen := in.budgets[name]
	if !seen {
		run.config = c
	} else if from := run.start; run.config != c || s.Hits < from.Hits || s.Misses < from.Misses || s.Rejected < from.Rejected || s.Evicted < from.Evicted {
		run = budgetRun{c, s, run.setHere && run.config == c}
	}
	in.budgets[name] = run
	return run
}

func (r budgetRun) advise(s pools.Stats) pools.Advice {
	from := r.start
	s.Hits, s.Misses, s.Rejected, s.Evicted = s.Hits-from.Hits, s.Misses-from.Misses, s.Rejected-from.Rejected, s.Evicted-from.Evicted
	if r.config.Max > 0 && r.config.Overflow != pools.Grow { // a higher peak is an earlier run's
		s.Peak = min(s.Peak, max(r.config.Max, from.Live))
	}
	// Those that were live at the start must not look like requests that never came back.
	earlier := min(s.Live, from.Live)
	s.Live, s.Idle = s.Live-earlier, s.Idle+earlier
	return pools.Advise(r.config, s)
}
