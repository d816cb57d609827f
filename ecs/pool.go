package ecs

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Pool spawns entities of one prefab under a budget. An idle entity is a row and
// an ID reserved for the pool, which nothing else can take. An entity stays in
// its pool when its components change, and the next one equals the prefab again.
//
// When a spawn evicts an entity, the freed place belongs to that spawn, so the dying
// entity's hooks cannot take it. In a pool that is not fully warmed, or may grow, a row
// that is given up inside a loop stays taken until the loop ends.
type Pool struct {
	_      noCopy
	_      layout.ByName
	budget core.Budget[pools.Config]
	// These are set when a spawn only has to take a row before its hooks, and a despawn to park one.
	spawnsSimply, despawnsSimply bool

	hearsSpawns   bool // a hook or observer may run
	followsSpawns bool // that, or a spawner's values may need their defaults
	promisedAll   bool // promised covers all of its live and idle
	evicts        bool
	index         uint16
	home          *table.Table
	world         *World

	name     string
	nameHash uint64 // odd, or 0 for no pool
	created  pools.Config
	prefab   []table.Column // one row, in the order of home's columns
	absent   table.Marks    // the spares that a new entity lacks
	plain    spawner
	made     int // its live and idle
	trimTo   int // what a Trim inside the running loop asked to keep
	warmed   int // the most live and idle that a WarmUp has left
	promised int // its share of home's stage

	onSpawn, onDespawn hooks
	inHook             int
	leaks              *leaks

	spawners []sharedSpawner
	refitted bool // its buffers have been fitted since World.Arche last began
}

// NewPool returns a pool with c.Warm idle entities. Its name must be unique in
// the world; saves and size files refer to it.
func NewPool(w *World, name string, prefab Prefab, c pools.Config) (*Pool, error) {
	w.mustBeWritable()
	p := &Pool{world: w, name: name, nameHash: digest.String(name) | 1, created: c, index: uint16(len(w.pools)), evicts: c.Overflow == pools.EvictOldest, trimTo: math.MaxInt}
	if err := p.prepare(prefab, c); err != nil {
		return nil, p.failed(err)
	}
	w.pools, w.byName[name] = append(w.pools, p), p
	w.store.AddHome(p.home)
	w.roster.enrol(p)
	if p.evicts {
		w.ages.Track(int(p.index), name)
	}
	p.fitBuffers()
	p.plain = p.spawnerOf()
	p.choosePaths()
	p.WarmUp(c.Warm)
	return p, nil
}

func (p *Pool) prepare(prefab Prefab, c pools.Config) (err error) {
	w := p.world
	if err = checkNewPool(p.name, w.byName[p.name] != nil, len(w.pools)-1); err != nil {
		return err
	}
	if p.budget, err = core.NewBudget(c, core.Stats{}); err != nil {
		return budgetError(c, err)
	}
	var r recipe
	if err = r.resolve(w, prefab); err != nil {
		return err
	}
	p.home, p.absent = r.table, r.absent
	if p.prefab, err = r.row(prefab); err != nil {
		return err
	}
	return p.checkWarm(c)
}

func checkNewPool(name string, taken bool, others int) error {
	switch {
	case name == "":
		return errors.New("a pool needs a name")
	case taken:
		return errors.New("the world already has a pool of that name")
	case others >= MaxPools:
		return fault.Limit("past the limit of %d pools in a world", MaxPools)
	}
	return nil
}

// budgetError gives package pools' objection to c its kind.
func budgetError(c pools.Config, err error) error {
	if c.Warm > pools.MaxSize {
		return fault.Limit("%w", err)
	}
	return err
}

func (p *Pool) failed(err error) error { return failed(fmt.Sprintf("pool %q", p.name), err) }

func (p *Pool) checkWarm(c pools.Config) error {
	more := c.Warm - p.made
	for _, err := range []error{p.world.checkEntityLimit(more), p.home.CheckRoom(more)} {
		if err != nil {
			return fmt.Errorf("the Warm of %d is too large: %w", c.Warm, err)
		}
	}
	return nil
}

// writableWorld returns p's world, for a call that changes it.
func (p *Pool) writableWorld() *World {
	if p == nil || p.world == nil || p.world.readOnly {
		p.refuse()
	}
	return p.world
}

// orPanic returns p, for a call that would otherwise fail on a nil pool with no word of why.
func (p *Pool) orPanic() *Pool {
	if p == nil {
		panic("ecs: the pool is nil; make one with ecs.NewPool, and check its error, or check the name given to World.PoolNamed")
	}
	return p
}

func (p *Pool) refuse() {
	if p.orPanic().world == nil {
		panic(fmt.Sprintf("ecs: pool %q belongs to no world, since only its name was decoded or it is zero; put the pool that ecs.NewPool returned in its place", p.name))
	}
	p.world.mustBeWritable()
}

// choosePaths must follow every change to what it reads.
func (p *Pool) choosePaths() {
	p.spawnsSimply = !p.evicts && !p.home.Deep
	p.hearsSpawns = len(p.onSpawn)+len(p.world.onSpawn) > 0 || p.home.Observed
	p.followsSpawns = p.hearsSpawns || slices.ContainsFunc(p.home.Columns, func(c table.Column) bool { return c.HasDefaults })
	p.despawnsSimply = !p.home.Observed && len(p.onDespawn)+len(p.world.onDespawn) == 0
}

// Name returns the name that the pool was made with.
func (p *Pool) Name() string { return p.orPanic().name }

// Config returns the budget in force.
func (p *Pool) Config() pools.Config { return p.orPanic().budget.Config() }

// Stats returns the pool's counts.
func (p *Pool) Stats() pools.Stats { return pools.StatsFrom(p.orPanic().budget.Stats()) }

// WarmUp reserves up to n more idle entities, as far as Max and MaxIdle allow,
// and returns how many. Call it with a small n each frame to spread the cost.
func (p *Pool) WarmUp(n int) int {
	w := p.writableWorld()
	if n = p.budget.WarmRoom(n); n == 0 || n > p.room() {
		return 0
	}
	p.budget.Warm(n)
	p.warmed = max(p.warmed, p.made+n)
	p.claim(n)
	w.reserveIDs(w.claimed)
	w.store.Warm(p.home)
	w.changed()
	return n
}

// Trim drops the reservation of the idle beyond keep and returns how many that
// is; [World.Shrink] then frees the memory. Inside a loop it waits for the
// outermost loop to end, and returns the number as it stands at the call.
func (p *Pool) Trim(keep int) int {
	w := p.writableWorld()
	if w.store.Loops.Any() {
		idle := min(p.Stats().Idle, p.trimTo)
		p.trimTo = min(p.trimTo, max(0, keep))
		w.trimWanted, w.store.Unsettled = true, true
		return max(0, idle-p.trimTo)
	}
	n := p.budget.Trim(keep)
	p.claim(-n)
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
	p.writableWorld()
	budget := p.budget
	if err := budget.Configure(c); err != nil {
		return p.failed(budgetError(c, err))
	}
	if err := p.checkWarm(c); err != nil {
		return p.failed(err)
	}
	p.budget, p.warmed = budget, max(p.warmed, c.Warm)
	p.release(0)
	p.WarmUp(c.Warm - p.made)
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
