package ecs

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/respawn-ecs/respawn/pools"
)

// Pool spawns entities of one prefab under a budget. An idle entity is a row and
// an ID reserved for the pool, which nothing else can take. An entity stays in
// its pool when its components change, and the next one equals the prefab again.
type Pool struct {
	_      noCopy
	budget pools.Budget
	slow   uint32 // 1 when a spawn or despawn has more to do than take or park a row
	index  uint16
	evicts bool
	home   *table
	world  *World

	name    string
	created pools.Config
	prefab  []column // one row, in the order of home's columns
	plain   spawner
	ages    pools.List // longest-lived first; kept only if it evicts
	trimTo  int        // what a Trim inside the running loop asked to keep

	onSpawn, onDespawn hooks
	inHook             int
	leaks              *leaks
}

// NewPool returns a pool with c.Warm idle entities. Its name must be unique in
// the world; saves and size files refer to it.
func NewPool(w *World, name string, prefab Prefab, c pools.Config) (*Pool, error) {
	w.mustBeThawed()
	p := &Pool{world: w, name: name, created: c, index: uint16(len(w.pools)), evicts: c.Overflow == pools.EvictOldest, trimTo: math.MaxInt}
	if err := p.prepare(prefab, c); err != nil {
		return nil, p.wrap(err)
	}
	w.pools = append(w.pools, p)
	w.byName[name] = p
	if p.evicts && w.ages == nil {
		w.ages = make([]pools.Link, w.slots.Cap())
	}
	t := p.home
	t.homes = append(t.homes, p)
	t.prime(p, 0)
	t.stage.prime(p, 0)
	p.plain.init(p)
	p.choosePath()
	p.WarmUp(c.Warm)
	return p, nil
}

func (p *Pool) prepare(prefab Prefab, c pools.Config) (err error) {
	w := p.world
	switch {
	case p.name == "":
		return errors.New("a pool needs a name")
	case w.byName[p.name] != nil:
		return errors.New("the world already has a pool of that name")
	case len(w.pools) > MaxPools:
		return fmt.Errorf("past the limit of %d pools in a world", MaxPools)
	}
	if p.budget, err = pools.NewBudget(c, pools.Stats{}); err != nil {
		return err
	}
	if p.home, p.prefab, err = w.resolve(prefab, nil); err != nil {
		return err
	}
	for i := range p.prefab {
		value := &p.prefab[i]
		if err := value.checkClonable(value.base, 1); err != nil {
			return err
		}
		own := value.alloc(1)
		value.clone(own, value.base, 1)
		value.base = own
		if value.keeps {
			value.clone(value.private, own, 1)
		}
	}
	return p.checkWarm(c)
}

// wrap names the pool, and the package only once.
func (p *Pool) wrap(err error) error {
	return fmt.Errorf("ecs: pool %q: %s", p.name, strings.NewReplacer("ecs: ", "", "pools: ", "", "\n", "; ").Replace(err.Error()))
}

func (p *Pool) checkWarm(c pools.Config) error {
	more := c.Warm - p.made()
	if more <= p.room() {
		return nil
	}
	return fmt.Errorf("the Warm of %d is too large: %w", c.Warm, errors.Join(p.world.checkEntityLimit(more), p.home.checkRowLimit(more)))
}

// choosePath must follow every change to what it reads.
func (p *Pool) choosePath() {
	p.slow = 0
	if p.evicts || p.home.keeps || p.home.observed || len(p.onSpawn)+len(p.onDespawn) > 0 {
		p.slow = 1
	}
}

// Name returns the name that the pool was made with.
func (p *Pool) Name() string { return p.name }

// Config returns the budget in force.
func (p *Pool) Config() pools.Config { return p.budget.Config() }

// Stats returns the pool's counts.
func (p *Pool) Stats() pools.Stats { return p.budget.Stats() }

// WarmUp reserves up to n more idle entities, as far as Max and MaxIdle allow,
// and returns how many. Call it with a small n each frame to spread the cost.
func (p *Pool) WarmUp(n int) int {
	p.world.mustBeThawed()
	if n = p.budget.WarmRoom(n); n == 0 || n > p.room() {
		return 0
	}
	p.budget.Warm(n)
	p.claim(n)
	p.world.verify()
	return n
}

// Trim drops the reservation of the idle beyond keep and returns how many that
// is; [World.Shrink] then frees the memory. Inside a loop it waits for the
// outermost loop to end, and returns the number as it stands at the call.
func (p *Pool) Trim(keep int) int {
	w := p.world
	w.mustBeThawed()
	if w.depth > 0 {
		idle := min(p.Stats().Idle, p.trimTo)
		p.trimTo = min(p.trimTo, max(0, keep))
		w.trimWanted, w.unsettled = true, true
		return max(0, idle-p.trimTo)
	}
	n := p.budget.Trim(keep)
	p.unclaim(n)
	w.verify()
	return n
}

func (p *Pool) trimAsWanted() {
	p.Trim(p.trimTo)
	p.trimTo = math.MaxInt
}

// Configure changes the budget. It drops the idle that no longer fit and
// reserves more until there are c.Warm in all, but kills nothing. After an
// error the pool is unchanged.
func (p *Pool) Configure(c pools.Config) error {
	p.world.mustBeThawed()
	budget := p.budget
	if err := budget.Configure(c); err != nil {
		return p.wrap(err)
	}
	if err := p.checkWarm(c); err != nil {
		return p.wrap(err)
	}
	p.budget = budget
	p.unclaim(p.budget.Release(0))
	p.WarmUp(c.Warm - p.made())
	return nil
}

// Tune is Configure for set-up: c stands in for the budget that the pool was made
// with. The two differ at [World.Load], which gives a pool that budget, unless
// the game that saved had changed its own with Configure.
func (p *Pool) Tune(c pools.Config) error {
	err := p.Configure(c)
	if err == nil {
		p.created = c
	}
	return err
}

func (p *Pool) made() int {
	s := p.Stats()
	return s.Live + s.Idle
}

// room is how many more the world's limits let the pool claim.
func (p *Pool) room() int { return min(pools.MaxSize-p.world.claimed, p.home.limit-p.home.claimed()) }

// claim backs n more live or idle with rows and IDs.
func (p *Pool) claim(n int) {
	w := p.world
	p.home.pooled += n
	w.claimed += n
	w.reserveIDs(w.claimed)
	w.reserve(p.home)
}

func (p *Pool) unclaim(n int) {
	p.home.pooled -= n
	p.world.claimed -= n
}

// admit gets up to n live places from the budget, and returns how many. The
// caller must fill them before it runs any hook.
func (p *Pool) admit(n int) int {
	got := p.admitFree(n)
	if got < n && p.evicts && p.inHook == 0 {
		got = p.admitByEviction(got, n)
	}
	return got
}

func (p *Pool) admitFree(n int) int {
	got := p.budget.HitUpTo(n)
	if got < n {
		if missed := min(p.budget.Room(n-got), p.room()); missed > 0 {
			p.budget.Miss(missed)
			p.claim(missed)
			got += missed
		}
	}
	return got
}

// admitByEviction keeps each victim's place counted as live while its hooks
// run, so that they cannot take it.
func (p *Pool) admitByEviction(held, n int) (got int) {
	w := p.world
	defer func() {
		if got != held { // a hook panicked
			p.unclaim(p.budget.Release(held))
		}
	}()
	for held < n && p.ages.Front() != 0 && p.budget.Room(1) == 0 {
		held++
		p.budget.Evict()
		w.kill(Entity{w.slots.Handle(p.ages.Front())}, true)
		held += p.admitFree(n - held)
	}
	return held
}
