package ecs_test

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

type modelEntity struct {
	pool, parent         int
	moves                int // changes of parent
	values               map[int]int
	seen                 bool        // by loops, so not while it is staged
	visible              [kinds]bool // as queries see it
	removed              [kinds]int  // the values that queries see until a loop ends
	children             []int
	gains                []*modelNews       // in the order made
	leaving              map[int]*modelNews // by kind
	disabled, hidden     bool               // as accessors and as queries see it
	offWithTree, rootOff bool
	dying, mourned, gone bool
}

type modelPool struct {
	config pools.Config
	stats  pools.Stats
	order  []int
	trimTo int
	inHook int
}

type modelState struct {
	clock     modelClock
	entities  []*modelEntity
	pools     []modelPool
	relations [relationKinds][]*modelLink // in the order made
}

func (s modelState) copied() (c modelState) {
	c.clock = s.clock
	for _, e := range s.entities {
		e := *e
		e.values, e.children, e.leaving = maps.Clone(e.values), slices.Clone(e.children), map[int]*modelNews{}
		e.gains = nil
		c.entities = append(c.entities, &e)
	}
	for _, p := range s.pools {
		p.order = slices.Clone(p.order)
		c.pools = append(c.pools, p)
	}
	for r, links := range s.relations {
		for _, l := range links {
			c.relations[r] = append(c.relations[r], &modelLink{l.source, l.target, l.value})
		}
	}
	return c
}

type model struct {
	modelState
	saved        modelState
	prefabs      prefabEdits // no part of the state
	spares       bool
	depth        int
	visits       [][]visit
	hooks        map[int]*func(string, int)
	observers    []modelObserver // in the order added
	ears         [topics][]*modelEar
	linkNews     [relationKinds]modelCalls
	watchers     [watcherSlots]modelWatcher
	changesCalls []*changesCall
	parentNews   modelCalls
	text         description
}

func newModel(visits [][]visit, calls []*changesCall, spares bool) *model {
	m := &model{spares: spares, visits: visits, changesCalls: calls, hooks: map[int]*func(string, int){}}
	for _, spec := range modelPools {
		m.pools = append(m.pools, modelPool{config: spec.config, stats: pools.Stats{Idle: spec.config.Warm}, trimTo: math.MaxInt})
	}
	return m
}

func (m *model) born() int        { return len(m.entities) }
func (m *model) alive(e int) bool { return e != nobody && !m.entities[e].dying }
func (m *model) shrink()          {}
func (m *model) lend()            {}

func (m *model) reload(fresh bool) bool {
	if m.depth == 0 && fresh {
		m.saved, m.spares = modelState{}, !m.spares
		for _, w := range m.watchers {
			clear(w.reported)
		}
	}
	return m.depth == 0
}

func (m *model) parent(e int) int {
	if e == nobody {
		return nobody
	}
	return m.entities[e].parent
}

func (m *model) inLoop(fn func()) {
	m.depth++
	fn()
	m.depth--
	m.settle()
}

func (m *model) inHook(pool int, fn func()) {
	if pool != noPool {
		m.pools[pool].inHook++
		defer func() { m.pools[pool].inHook-- }()
	}
	m.inLoop(fn)
}

func (m *model) settle() {
	if m.depth > 0 {
		return
	}
	for _, e := range m.entities {
		if !e.gone {
			e.seen, e.hidden, e.visible = true, e.disabled, [kinds]bool{}
			for k := range e.values {
				e.visible[k] = true
			}
		}
	}
	for i := range m.pools {
		m.trim(i, m.pools[i].trimTo)
		m.pools[i].trimTo = math.MaxInt
	}
}

func (p *modelPool) shed() {
	s, c := &p.stats, p.config
	for s.Idle > 0 && (c.Max > 0 && s.Live+s.Idle > c.Max || c.MaxIdle > 0 && s.Idle > c.MaxIdle) {
		s.Idle--
		s.Disposed++
	}
}

func (m *model) admit(pool int) bool {
	p := &m.pools[pool]
	s := &p.stats
	switch {
	case p.config.Max == 0 || s.Live < p.config.Max || p.config.Overflow == pools.Grow:
		if s.Live++; s.Idle > 0 {
			s.Idle--
			s.Hits++
		} else {
			s.Misses++
		}
		s.Peak = max(s.Peak, s.Live)
	case p.config.Overflow == pools.EvictOldest && p.inHook == 0 && len(p.order) > 0:
		s.Hits++
		s.Evicted++
		m.kill(p.order[0], true)
	default:
		return false
	}
	return true
}

func (m *model) create(pool, value int) int {
	values := map[int]int{1: value}
	if pool != noPool {
		values = m.prefabs.values(pool)
	}
	values[0] = value
	return m.createWith(pool, values)
}

func (m *model) createWith(pool int, values map[int]int) int {
	if pool != noPool {
		m.pools[pool].order = append(m.pools[pool].order, m.born())
	}
	m.entities = append(m.entities, &modelEntity{pool: pool, parent: nobody, values: values, leaving: map[int]*modelNews{}})
	m.settle()
	return m.born() - 1
}

// shown is what a value reads back as: a tag holds nothing.
func shown(kind, value int) int {
	if kind == kinds-1 {
		return 0
	}
	return value
}

func (m *model) announce(pool, e int, init func(int)) {
	m.inHook(pool, func() {
		for _, k := range kindsByName {
			if _, has := m.entities[e].values[k]; has {
				m.gain(e, k)
			}
		}
		m.entities[e].gains = append(m.entities[e].gains, &modelNews{spawnItself, m.calls(spawnTopic, e)})
		if init != nil {
			init(e)
		}
		m.tellGains(e, anyKind)
		if fn := m.hooks[pool]; fn != nil && m.alive(e) {
			(*fn)(fmt.Sprint("pool", pool, " in"), e)
		}
	})
}

func (m *model) spawnFunc(pool int, init func(int)) bool {
	if !m.admit(pool) {
		m.pools[pool].stats.Rejected++
		return false
	}
	m.announce(pool, m.create(pool, prefabValue), init)
	return true
}

func (m *model) spawn(pool, value int) bool {
	if pool == noPool {
		m.announce(pool, m.create(pool, value), nil)
		return true
	}
	return m.batch(pool, 1, value) == 1
}

func (m *model) batch(pool, n, value int) (spawned int) {
	for ; spawned < n; spawned++ {
		if !m.admit(pool) {
			m.pools[pool].stats.Rejected += uint64(n - spawned)
			break
		}
		m.announce(pool, m.create(pool, value), nil)
	}
	return spawned
}

func (m *model) attach(child, parent int) {
	if old := m.entities[child].parent; old != nobody {
		m.entities[old].children = without(m.entities[old].children, child)
	}
	m.entities[child].moves++
	if m.entities[child].parent = parent; parent != nobody {
		m.entities[parent].children = append(m.entities[parent].children, child)
	}
}

func (m *model) setParent(child, parent int) bool {
	if !m.alive(child) || parent != nobody && !m.alive(parent) {
		return false
	}
	for e := parent; e != nobody; e = m.entities[e].parent {
		if e == child {
			return false
		}
	}
	before := m.parent(child)
	if m.attach(child, parent); before != parent && len(m.ears[parentTopic]) > 0 {
		m.parentNews = append(m.parentNews, m.calls(parentTopic, child, before, parent)...)
		m.tellAs(child, &m.parentNews)
	}
	return true
}

func (m *model) set(n, k, value int) bool {
	if !m.alive(n) {
		return false
	}
	e := m.entities[n]
	if news := e.leaving[k]; news != nil && news.tell() {
		return m.set(n, k, value)
	}
	_, had := e.values[k]
	added := !had || e.leaving[k] != nil
	e.values[k], e.leaving[k] = shown(k, value), nil
	if m.settle(); added {
		m.inHook(e.pool, func() { m.gain(n, k).tell() })
	}
	return true
}

func (m *model) remove(n, k int) bool {
	if !m.alive(n) {
		return false
	}
	e := m.entities[n]
	m.tellGains(n, k)
	if _, has := e.values[k]; !has || e.leaving[k] != nil {
		return false
	}
	m.inHook(e.pool, func() {
		news := m.news(n, k, "out")
		e.leaving[k] = news
		if news.tell(); e.leaving[k] == news {
			e.removed[k] = e.values[k]
			delete(e.values, k)
			delete(e.leaving, k)
		}
	})
	return true
}

func (m *model) children(e int, body func(int) bool) {
	if e == nobody {
		return
	}
	m.inLoop(func() {
		moves := map[int]int{}
		for _, child := range m.entities[e].children {
			moves[child] = m.entities[child].moves
		}
		for _, child := range slices.Clone(m.entities[e].children) {
			if c := m.entities[child]; m.alive(child) && c.moves == moves[child] && !body(child) {
				return
			}
		}
	})
}

func (m *model) warmUp(pool, n int) (made int) {
	s, c := &m.pools[pool].stats, m.pools[pool].config
	for ; made < n && (c.Max == 0 || s.Live+s.Idle < c.Max) && (c.MaxIdle == 0 || s.Idle < c.MaxIdle); made++ {
		s.Idle++
	}
	return made
}

func (m *model) trim(pool, keep int) int {
	p := &m.pools[pool]
	n := max(0, min(p.stats.Idle, p.trimTo)-keep)
	if m.depth > 0 {
		p.trimTo = min(p.trimTo, keep)
		return n
	}
	n = max(0, p.stats.Idle-keep)
	p.stats.Idle -= n
	p.stats.Disposed += uint64(n)
	return n
}

func (m *model) configure(pool int, c pools.Config) bool {
	if c.Validate() != nil {
		return false
	}
	p := &m.pools[pool]
	p.config = c
	p.shed()
	m.warmUp(pool, c.Warm-p.stats.Live-p.stats.Idle)
	return true
}

func (m *model) hook(pool int, fn func(string, int)) {
	if m.hooks[pool] = nil; fn != nil {
		m.hooks[pool] = &fn
	}
}

func (m *model) snapshot() bool {
	if m.depth == 0 {
		m.saved = m.copied()
	}
	return m.depth == 0
}

func (m *model) restore() bool {
	if m.depth > 0 || m.saved.pools == nil {
		return false
	}
	m.modelState = m.saved.copied()
	return true
}
