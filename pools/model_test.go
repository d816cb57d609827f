package pools_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/respawn-ecs/respawn/pools"
)

// model is a pool as plain lists of object IDs, oldest first.
type model struct {
	pools.Config
	stats      pools.Stats
	live, idle []int
	made       int
	disposed   []int
}

// numbering returns hooks that give each object the next ID, and list the disposed.
func numbering(disposed *[]int) hooks {
	made := 0
	return hooks{New: func(o *thing) { made++; o.id = made }, Reset: func(*thing) {}, OnDispose: func(o *thing) { *disposed = append(*disposed, o.id) }}
}

func (m *model) total() int { return len(m.live) + len(m.idle) }

// handOut gives out the idle object at index i, or a new one if i is -1.
func (m *model) handOut(i int) int {
	id := m.made + 1
	if i < 0 {
		m.made++
		m.stats.Misses++
	} else {
		id, m.idle = m.idle[i], slices.Delete(slices.Clone(m.idle), i, i+1)
		m.stats.Hits++
	}
	m.live = append(m.live, id)
	m.stats.Peak = max(m.stats.Peak, len(m.live))
	return id
}

func (m *model) get() int {
	switch {
	case m.Max == 0 || len(m.live) < m.Max || m.Overflow == pools.Grow:
		return m.handOut(len(m.idle) - 1)
	case m.Overflow == pools.Reject:
		m.stats.Rejected++
		return 0
	}
	m.stats.Evicted++
	m.idle, m.live = append(m.idle, m.live[0]), m.live[1:]
	return m.handOut(len(m.idle) - 1)
}

func (m *model) release(id int, dispose bool) {
	m.live = slices.DeleteFunc(m.live, func(o int) bool { return o == id })
	if dispose || m.Max > 0 && m.total() >= m.Max {
		m.disposed = append(m.disposed, id)
		return
	}
	m.idle = append(m.idle, id)
	m.shed()
}

func (m *model) shed() {
	for len(m.idle) > 0 && (m.MaxIdle > 0 && len(m.idle) > m.MaxIdle || m.Max > 0 && m.total() > m.Max) {
		m.trim(len(m.idle) - 1)
	}
}

func (m *model) trim(keep int) int {
	n := max(0, len(m.idle)-keep)
	m.disposed, m.idle = append(m.disposed, m.idle[:n]...), m.idle[n:]
	return n
}

func (m *model) warmUp(n int) (made int) {
	for ; made < n && (m.Max == 0 || m.total() < m.Max) && (m.MaxIdle == 0 || len(m.idle) < m.MaxIdle); made++ {
		m.made++
		m.idle = append(m.idle, m.made)
	}
	return made
}

// handle is what the three sorts of Ref have in common.
type handle interface {
	Recycle() bool
	Dispose() bool
}

// holder keeps every handle that a pool has given, with the ID that each should reach.
type holder struct {
	*model
	handles  []handle
	reaches  []int
	disposed []int
}

func idOf(h handle) (id int) {
	switch h := h.(type) {
	case pools.SyncRef[thing]:
		h.Use(func(o *thing) { id = o.id })
	case interface{ Value() *thing }:
		if o := h.Value(); o != nil {
			id = o.id
		}
	}
	return id
}

func (h *holder) forget(id int) {
	if i := slices.Index(h.reaches, id); i >= 0 {
		h.reaches[i] = 0
	}
}

func (h *holder) got(r handle, id int) {
	h.forget(id)
	h.handles, h.reaches = append(h.handles, r), append(h.reaches, id)
}

func (h *holder) actions(stats func() pools.Stats, trim func(int) int, get func(*rapid.T)) map[string]func(*rapid.T) {
	release := func(t *rapid.T) {
		if len(h.handles) == 0 {
			t.Skip()
		}
		i, dispose := len(h.handles)-1-rapid.IntRange(0, len(h.handles)-1).Draw(t, "age"), rapid.IntRange(0, 3).Draw(t, "how") == 3
		id := h.reaches[i]
		equal(t, "accepted", dispose && h.handles[i].Dispose() || !dispose && h.handles[i].Recycle(), id != 0)
		if id != 0 {
			h.release(id, dispose)
			h.forget(id)
		}
	}
	return map[string]func(*rapid.T){
		"get": get, "get again": get, "get more": get, "release": release, "release again": release,
		"trim": func(t *rapid.T) {
			keep := rapid.IntRange(0, 4).Draw(t, "keep")
			equal(t, "trimmed", trim(keep), h.trim(keep))
		},
		"": func(t *rapid.T) {
			h.stats.Live, h.stats.Idle, h.stats.Disposed = len(h.live), len(h.idle), uint64(len(h.model.disposed))
			equal(t, "stats", stats(), h.stats)
			equal(t, "the same were disposed of, in order", slices.Equal(h.disposed, h.model.disposed), true)
			for i, r := range h.handles {
				equal(t, "what a Ref reaches", idOf(r), h.reaches[i])
			}
		},
	}
}

func drawConfig(t *rapid.T, overflow pools.Overflow) pools.Config {
	small := rapid.IntRange(0, 6)
	return rapid.Custom(func(t *rapid.T) pools.Config {
		return pools.Config{Warm: small.Draw(t, "Warm"), Max: small.Draw(t, "Max"), MaxIdle: small.Draw(t, "MaxIdle"), Overflow: overflow}
	}).Filter(func(c pools.Config) bool { return c.Validate() == nil }).Draw(t, "config")
}

type budgeted[R handle] interface {
	Get() (R, bool)
	WarmUp(int) int
	Trim(int) int
	Configure(pools.Config) error
	Clear()
	Stats() pools.Stats
}

func agreesWithModel[R handle, P budgeted[R]](t *testing.T, newPool func(pools.Config, hooks) (P, error)) {
	rapid.Check(t, func(t *rapid.T) {
		h := &holder{model: &model{Config: drawConfig(t, pools.Overflow(rapid.IntRange(0, 2).Draw(t, "overflow")))}}
		p, err := newPool(h.Config, numbering(&h.disposed))
		equal(t, "error", err, nil)
		h.warmUp(h.Warm)
		actions := h.actions(p.Stats, p.Trim, func(t *rapid.T) {
			r, ok := p.Get()
			h.got(r, h.get())
			equal(t, "Get succeeds", ok, idOf(r) != 0)
		})
		actions["warm up"] = func(t *rapid.T) {
			n := rapid.IntRange(-1, 5).Draw(t, "n")
			equal(t, "warmed", p.WarmUp(n), h.warmUp(n))
		}
		actions["configure"] = func(t *rapid.T) {
			h.Config = drawConfig(t, h.Overflow)
			equal(t, "error", p.Configure(h.Config), nil)
			h.shed()
			h.warmUp(h.Warm - h.total())
		}
		t.Repeat(actions)
		p.Clear() // last, since its order is free
		equal(t, "anything is live after Clear", p.Stats().Live > 0 || slices.ContainsFunc(h.handles, func(r handle) bool { return idOf(r) != 0 }), false)
	})
}

func TestPoolAgreesWithTheModel(t *testing.T) { agreesWithModel[ref](t, pools.New[thing]) }

func TestSyncAgreesWithTheModel(t *testing.T) {
	agreesWithModel[pools.SyncRef[thing]](t, pools.NewSync[thing])
}

// With no hooks a Pool takes its short paths, which must do just the same.
func TestPoolWithoutHooksAgreesWithOneThatHasThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t, pools.Overflow(rapid.IntRange(0, 2).Draw(t, "overflow")))
		plain, hooked := newPool(t, c, hooks{}), newPool(t, c, hooks{OnGet: func(*thing) {}, OnRecycle: func(*thing) {}})
		var out [][2]ref
		for _, op := range rapid.SliceOfN(rapid.IntRange(-6, 7), 40, 200).Draw(t, "ops") {
			if op == 7 {
				c = drawConfig(t, c.Overflow)
				equal(t, "error", plain.Configure(c), hooked.Configure(c))
			} else if op >= 0 && op < len(out) {
				pair := out[len(out)-1-op]
				equal(t, "accepted", pair[0].Recycle(), pair[1].Recycle())
			} else {
				a, _ := plain.Get()
				b, ok := hooked.Get()
				if out = append(out, [2]ref{a, b}); ok {
					equal(t, "it is clean", a.Value().id, 0)
					a.Value().id = 1
				}
			}
			equal(t, "stats", plain.Stats(), hooked.Stats())
		}
	})
}

func TestSharedAgreesWithTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, kindOf := &holder{model: &model{Config: pools.Config{MaxIdle: rapid.IntRange(0, 5).Draw(t, "maxIdle")}}}, map[int]int{}
		p, err := pools.NewShared(h.MaxIdle, func(kind int, o *thing) { kindOf[o.id] = kind }, numbering(&h.disposed))
		equal(t, "error", err, nil)
		count := func(ids []int, kind int) int {
			return len(slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return kindOf[id] != kind }))
		}
		actions := h.actions(p.Stats, p.Trim, func(t *rapid.T) {
			kind := rapid.IntRange(0, 3).Draw(t, "kind")
			r, _ := p.Get(kind)
			h.got(r, h.handOut(slices.IndexFunc(h.idle, func(id int) bool { return kindOf[id] == kind })))
			s := p.StatsOf(kind)
			equal(t, "its kind", kindOf[r.Value().id], kind)
			equal(t, "the kind's live, idle and disposed", [3]int{s.Live, s.Idle, int(s.Disposed)}, [3]int{count(h.live, kind), count(h.idle, kind), count(h.disposed, kind)})
			equal(t, "the kind's misses", int(s.Misses), s.Live+s.Idle+int(s.Disposed))
		})
		actions["set the idle budget"] = func(t *rapid.T) {
			h.MaxIdle = rapid.IntRange(0, 5).Draw(t, "maxIdle")
			equal(t, "error", p.SetMaxIdle(h.MaxIdle), nil)
			h.shed()
		}
		t.Repeat(actions)
	})
}
