package work

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// callPairs compares the less common calls with the plainest way to the same result.
func callPairs() (all []Pair) {
	for _, n := range []int{700, 70_000} {
		add := func(name, against string, work, base Setup) {
			all = append(all, Pair{fmt.Sprintf("Calls: %s, %d", name, n), against, work, base})
		}
		add("Clone and Clear", "Spawn and Clear", refill(n, cloneOne), refill(n, spawnOne))
		add("Spawn and Clear with hooks", "none", refill(n, spawnHooked), refill(n, spawnOne))
		add("SetValue", "Accessor.Set", onEach(n, setUntyped), onEach(n, setTyped))
		add("HasType", "Accessor.Has", onEach(n, hasUntyped), onEach(n, hasTyped))
		add("SetParent", "a map", onEach(n, setParent), onEach(n, parentInMap))
		add("spawn a slice and a map", "CopyFrom", refillWith(n, bag{make([]int, 8), map[int]int{1: 1}}), refillWith(n, copiedBag{make([]int, 8), map[int]int{1: 1}}))
		add("SetEnabled off and on", "Accessor.Set", onEach(n, toggle), onEach(n, setTyped))
		add("Components", "Accessor.Has", onEach(n, listComponents), onEach(n, hasTyped))
		add("send and read events", "a slice", sendEvents(n), appendEvents(n))
		add("Shrink", "a snapshot", whole(n, (*ecs.World).Shrink), whole(n, snapshotInto(new(ecs.Snapshot))))
		add("Sync pool", "Pool", syncObjects(n), plainObjects(n))
		add("Shared pool", "Pool", sharedObjects(n), plainObjects(n))
	}
	return append(all,
		Pair{"Calls: fill and clear each of 5,000 pools in one table", "500", clearEach(5000), clearEach(500)},
		Pair{"Calls: re-parent a chain, 20,000", "2,000", rechain(20_000), rechain(2000)})
}

// call prepares something to do to an entity, given the first of its pool.
type call func(w *ecs.World, first ecs.Entity) func(ecs.Entity)

// refill spawns n entities, and clears their pool.
func refill(n int, prepare func(*ecs.World, *ecs.Pool) func(first ecs.Entity)) Setup {
	return func() func() {
		w, p := respawnPool(two, warm(n))
		spawn := prepare(w, p)
		return func() {
			first, _ := p.Spawn()
			for range n - 1 {
				spawn(first)
			}
			p.Clear()
		}
	}
}

func cloneOne(w *ecs.World, _ *ecs.Pool) func(ecs.Entity) { return func(e ecs.Entity) { w.Clone(e) } }
func spawnOne(_ *ecs.World, p *ecs.Pool) func(ecs.Entity) { return func(ecs.Entity) { p.Spawn() } }

func spawnHooked(w *ecs.World, p *ecs.Pool) func(ecs.Entity) {
	live := 0
	p.OnSpawn(func(ecs.Entity) { live++ })
	p.OnDespawn(func(ecs.Entity) { live-- })
	return spawnOne(w, p)
}

func spawnAll(p *ecs.Pool, n int) []ecs.Entity {
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i], _ = p.Spawn()
	}
	return all
}

// onEach makes a call for each of n entities.
func onEach(n int, prepare call) Setup {
	return func() func() {
		w, p := respawnPool(two, warm(n+1))
		all := spawnAll(p, n+1)
		do := prepare(w, all[0])
		return func() {
			for _, e := range all[1:] {
				do(e)
			}
		}
	}
}

func setUntyped(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	v := ecs.Value(position{X: 1})
	return func(e ecs.Entity) { w.SetValue(e, v) }
}

func setTyped(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	positions := ecs.NewAccessor[position](w)
	return func(e ecs.Entity) { positions.Set(e, position{X: 1}) }
}

func hasUntyped(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	typ, found := reflect.TypeFor[position](), false
	return func(e ecs.Entity) { found = w.HasType(e, typ) != found }
}

func hasTyped(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	positions, found := ecs.NewAccessor[position](w), false
	return func(e ecs.Entity) { found = positions.Has(e) != found }
}

func setParent(w *ecs.World, first ecs.Entity) func(ecs.Entity) {
	return func(e ecs.Entity) { check(w.SetParent(e, first)) }
}

func parentInMap(_ *ecs.World, first ecs.Entity) func(ecs.Entity) {
	parents := map[ecs.Entity]ecs.Entity{}
	return func(e ecs.Entity) { parents[e] = first }
}

func toggle(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	return func(e ecs.Entity) {
		w.SetEnabled(e, false)
		w.SetEnabled(e, true)
	}
}

func listComponents(w *ecs.World, _ ecs.Entity) func(ecs.Entity) {
	seen := 0
	return func(e ecs.Entity) {
		for range w.Components(e) {
			seen++
		}
	}
}

func sendEvents(n int) Setup {
	return func() func() {
		events, total := ecs.EventsOf[score](ecs.NewWorld()), int64(0)
		reader := events.NewReader("sum")
		return func() {
			for i := range n {
				events.Send(score{int64(i)})
			}
			total += sumEvents(reader)
		}
	}
}

func sumEvents(reader *ecs.Reader[score]) (total int64) {
	for event := range reader.All() {
		total += event.Points
	}
	return total
}

func appendEvents(n int) Setup {
	return func() func() {
		events, total := make([]score, 0, n), int64(0)
		return func() {
			events = events[:0]
			for i := range n {
				events = append(events, score{int64(i)})
			}
			for _, event := range events {
				total += event.Points
			}
		}
	}
}

// whole makes one call on a world of n entities.
func whole(n int, do func(*ecs.World)) Setup {
	return func() func() {
		w, _ := respawnBullets(n, warm(n))
		return func() { do(w) }
	}
}

func snapshotInto(s *ecs.Snapshot) func(*ecs.World) {
	return func(w *ecs.World) { check(w.Snapshot(s)) }
}

type bag struct {
	Items  []int
	Counts map[int]int
}

type copiedBag bag

func (b *copiedBag) CopyFrom(from *copiedBag) {
	b.Items = append(b.Items[:0], from.Items...)
	if clear(b.Counts); b.Counts == nil {
		b.Counts = map[int]int{}
	}
	maps.Copy(b.Counts, from.Counts)
}

func refillWith[T any](n int, v T) Setup {
	return func() func() {
		p := newOurs(ecs.Prefab{ecs.Value(v)}, warm(n)).pool
		return func() {
			for range n {
				p.Spawn()
			}
			p.Clear()
		}
	}
}

// borrow takes n objects, and gives them back.
func borrow[R any](n int, get func() (R, bool), recycle func(R) bool) func() {
	refs := make([]R, n)
	return func() {
		for i := range refs {
			refs[i], _ = get()
		}
		for _, r := range refs {
			recycle(r)
		}
	}
}

func plainObjects(n int) Setup {
	return func() func() {
		p, err := pools.New(pools.Config{Warm: n}, pools.Hooks[object]{})
		check(err)
		return borrow(n, p.Get, p.Recycle)
	}
}

func syncObjects(n int) Setup {
	return func() func() {
		p, err := pools.NewSync(pools.Config{Warm: n}, pools.Hooks[object]{})
		check(err)
		return borrow(n, p.Get, pools.SyncRef[object].Recycle)
	}
}

func sharedObjects(n int) Setup {
	return func() func() {
		p, err := pools.NewShared[int](n, nil, pools.Hooks[object]{})
		check(err)
		return borrow(n, func() (pools.SharedRef[object], bool) { return p.Get(1) }, pools.SharedRef[object].Recycle)
	}
}

// clearEach gives each of n pools with the same prefab 4 entities, and clears them in turn.
func clearEach(n int) Setup {
	return func() func() {
		w, all := ecs.NewWorld(), make([]*ecs.Pool, n)
		for i := range all {
			var err error
			all[i], err = ecs.NewPool(w, fmt.Sprint(i), ecs.Prefab{value[position]()}, pools.Config{Warm: 4})
			check(err)
		}
		return func() {
			for _, p := range all {
				for range 4 {
					p.Spawn()
				}
			}
			for _, p := range all {
				p.Clear()
			}
		}
	}
}

// rechain takes each entity of a chain from its parent, and gives it back.
func rechain(n int) Setup {
	return func() func() {
		w, p := respawnPool(two, warm(n), ecs.WithHierarchy())
		all := spawnAll(p, n)
		return func() {
			for i, child := range all[1:] {
				check(w.SetParent(child, ecs.Entity{}))
				check(w.SetParent(child, all[i]))
			}
		}
	}
}
