package inspect

import (
	"cmp"
	"maps"
	"net/http"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/sizes"
)

// maxWarming is the most that one change of budget makes, since the game waits for
// it, and a slip of the finger could take all the memory.
const maxWarming = 1 << 20

type budget struct {
	Warm    int `json:"warm"`
	Max     int `json:"max"`
	MaxIdle int `json:"maxIdle"`
}

func budgetOf(c pools.Config) budget { return budget{c.Warm, c.Max, c.MaxIdle} }

type poolReport struct {
	Name     string `json:"name"`
	Entities bool   `json:"entities"`
	Editable bool   `json:"editable"`
	budget
	Overflow string `json:"overflow"`
	Live     int    `json:"live"`
	Idle     int    `json:"idle"`
	Peak     int    `json:"peak"`
	Hits     uint64 `json:"hits"`
	Misses   uint64 `json:"misses"`
	Rejected uint64 `json:"rejected"`
	Evicted  uint64 `json:"evicted"`
	Disposed uint64 `json:"disposed"`
	Advice   advice `json:"advice"`
}

type advice struct {
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	budget
}

// poolCopy is a pool as it stood, for use away from the game's goroutine. It is as
// much of a sizes.Pool as sizes.Marshal calls.
type poolCopy struct {
	sizes.Pool
	name               string
	entities, editable bool
	config             pools.Config
	stats              pools.Stats
	run                budgetRun
}

func (p poolCopy) Config() pools.Config { return p.config }
func (p poolCopy) Stats() pools.Stats   { return p.stats }

// Advice is for sizes.Marshal. A budget that was set here goes into the file as it is.
func (p poolCopy) Advice() pools.Advice {
	a := p.run.advise(p.stats)
	if p.run.setHere {
		a.Config, a.Reason = p.config, a.Reason+" These sizes were set in the inspector."
	}
	return a
}

func (in *Inspector) copyPool(name string, p Pool) poolCopy {
	_, entities := p.(*ecs.Pool)
	_, editable := p.(sizes.Pool)
	return poolCopy{nil, name, entities, editable, p.Config(), p.Stats(), in.runOf(name, p)}
}

func (p poolCopy) report() poolReport {
	s, a := p.stats, p.run.advise(p.stats)
	return poolReport{
		p.name, p.entities, p.editable, budgetOf(p.config), p.config.Overflow.String(),
		s.Live, s.Idle, s.Peak, s.Hits, s.Misses, s.Rejected, s.Evicted, s.Disposed,
		advice{a.Verdict.String(), a.Reason, budgetOf(a.Config)},
	}
}

func (in *Inspector) copyPools() (all []poolCopy, _ error) {
	for p := range in.world.Pools() {
		all = append(all, in.copyPool(p.Name(), p))
	}
	for _, name := range slices.Sorted(maps.Keys(in.watched)) {
		if in.world.PoolNamed(name) == nil {
			all = append(all, in.copyPool(name, in.watched[name]))
		}
	}
	return all, nil
}

func (in *Inspector) getPools(r *http.Request) (any, error) {
	all, err := ask(in, r, in.copyPools)
	reports := make([]poolReport, len(all))
	for i, p := range all {
		reports[i] = p.report()
	}
	return reports, err
}

func (in *Inspector) getSizes(r *http.Request) (any, error) {
	all, err := ask(in, r, in.copyPools)
	if err != nil {
		return nil, err
	}
	named := map[string]sizes.Pool{}
	for _, p := range all {
		if p.editable {
			named[p.name] = p
		}
	}
	data, err := sizes.Marshal(named)
	return download{"sizes.toml", data}, err
}

// budgetChange leaves what is nil as it is.
type budgetChange struct {
	Pool               string
	Warm, Max, MaxIdle *scalar
}

func (in *Inspector) setBudget(r *http.Request) (any, error) {
	change, err := readBody[budgetChange](r)
	if err != nil {
		return nil, err
	}
	p, err := ask(in, r, func() (poolCopy, error) { return in.configure(change) })
	return p.report(), err
}

func (in *Inspector) configure(change budgetChange) (poolCopy, error) {
	found := in.watched[change.Pool]
	if p := in.world.PoolNamed(change.Pool); p != nil {
		found = p
	}
	p, editable := found.(sizes.Pool)
	if found == nil {
		return poolCopy{}, missing("there is no pool named %q", clip(change.Pool))
	} else if !editable {
		return poolCopy{}, bad("the budget of pool %q is fixed", change.Pool)
	}
	c, s := p.Config(), p.Stats()
	if err := cmp.Or(setSize("warm", &c.Warm, change.Warm), setSize("max", &c.Max, change.Max), setSize("max idle", &c.MaxIdle, change.MaxIdle)); err != nil {
		return poolCopy{}, err
	}
	if most := s.Live + s.Idle + maxWarming; c.Warm > most {
		return poolCopy{}, bad("one change makes at most %d more, so warm can rise to %d now, not %d", maxWarming, most, c.Warm)
	}
	if err := p.Configure(c); err != nil {
		return poolCopy{}, bad("%v", err)
	}
	in.budgets[change.Pool] = budgetRun{p.Config(), p.Stats(), true}
	return in.copyPool(change.Pool, p), nil
}

func setSize(name string, size *int, to *scalar) error {
	if v := reflect.ValueOf(size).Elem(); to != nil && codec.For(v.Type()).Set(v, string(*to)) != nil {
		return bad("%s must be a whole number from 0 to %d, not %s", name, pools.MaxSize, clip(string(*to)))
	}
	return nil
}
