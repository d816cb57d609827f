package ecs_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type Torch struct {
	Light  int
	Filled bool `cbor:",omitempty" ecs:"filled"`
}

func (t *Torch) FillDefaults() {
	if t.Light == 0 {
		t.Light = 7
	}
}

var litTorch, spentTorch = Torch{Light: 7, Filled: true}, Torch{Filled: true}

func TestAValueGetsItsDefaultsByEveryWayIn(t *testing.T) {
	for name, config := range map[string]pools.Config{"plain": {Warm: 4}, "evicting": {Max: 99, Overflow: pools.EvictOldest}} {
		for given, want := range map[Torch]Torch{{}: litTorch, {Light: 2}: {2, true}, spentTorch: spentTorch} {
			w := ecs.NewWorld()
			p := newPool(t, w, name, ecs.Prefab{ecs.Value(given)}, config)
			spawner, torches := ecs.NewSpawner1[Torch](p), ecs.NewAccessor[Torch](w)
			everyWay := func() {
				e, _ := p.Spawn()
				w.Clone(e)
				spawner.Spawn(given)
				spawner.SpawnBatch(5, func(_ []ecs.Entity, batch []Torch) {
					equal(t, "what a batch starts as", batch[0], want)
					for i := range batch {
						batch[i] = given
					}
				})
				w.Spawn(ecs.Value(given))
				torches.Set(w.Spawn(), given)
				w.SetValue(w.Spawn(), ecs.ValueOf(given))
			}
			check := func(n int) {
				all := ecs.NewQuery1[Torch](w)
				equal(t, "torches", all.Count(), n)
				for _, row := range all.All() {
					equal(t, name, *row.Get(), want)
				}
			}
			everyWay()
			w.Spawn(ecs.Value(Position{}))
			inLoop(w, everyWay)
			ok(t, p.SetPrefab(p.Prefab()))
			p.OnSpawn(func(e ecs.Entity) { equal(t, "what a hook sees", *torches.Get(e), want) })
			everyWay()
			check(33)
			torches.SetAll(ecs.NewQuery1[Torch](w), given)
			check(33)
			equal(t, "the prefab, as given", *p.Prefab()[0].Pointer().(*Torch), given)
		}
	}
}

func TestAValueAssignedThroughAPointerGetsItsDefaultsAsTheNextTickBegins(t *testing.T) {
	w := ecs.NewWorld()
	s, torches := ecs.NewSchedule(w, time.Second), ecs.NewAccessor[Torch](w)
	fresh, spent := w.Spawn(ecs.Value(Torch{})), w.Spawn(ecs.Value(Torch{}))
	*torches.Get(fresh), torches.Get(spent).Light = Torch{}, 0
	s.Add("look", ecs.SystemFunc(func(ecs.Tick) {
		equal(t, "torches", [2]Torch{*torches.Get(fresh), *torches.Get(spent)}, [2]Torch{litTorch, spentTorch})
	}))
	var snapshot ecs.Snapshot
	var save bytes.Buffer
	sum := w.Checksum()
	ok(t, w.Snapshot(&snapshot))
	ok(t, w.Save(&save))
	s.Tick()
	for _, back := range []func() error{func() error { return w.Restore(&snapshot) }, func() error { return w.Load(&save) }} {
		ok(t, back())
		equal(t, "checksum", w.Checksum(), sum)
		s.Tick()
	}
}

func TestDefaultsAllocateNothing(t *testing.T) {
	skipIfQuick(t)
	w := ecs.NewWorld()
	spawner := ecs.NewSpawner1[Torch](newPool(t, w, "torch", ecs.Prefab{ecs.Value(Torch{})}, pools.Config{Warm: 5000}))
	torches := ecs.NewAccessor[Torch](w)
	noAllocs(t, func() {
		for range 5000 {
			e, _ := spawner.Spawn(Torch{})
			torches.Set(e, Torch{})
		}
	})
}

func TestTheFilledTagNeedsItsMethod(t *testing.T) {
	type unlit struct {
		Filled bool `ecs:"filled"`
	}
	panics(t, func() { ecs.NewAccessor[unlit](ecs.NewWorld()) }, "unlit.Filled", "FillDefaults")
}

func TestASaveFromBeforeATypeHadDefaultsGetsThem(t *testing.T) {
	type oldTorch struct{ Light int }
	old, w := ecs.NewWorld(), ecs.NewWorld()
	ecs.Register[oldTorch](old, ecs.SaveAs("torch"))
	ecs.Register[Torch](w, ecs.SaveAs("torch"))
	e, _ := newPool(t, old, "torch", ecs.Prefab{ecs.Value(oldTorch{})}, pools.Config{}).Spawn()
	newPool(t, w, "torch", ecs.Prefab{ecs.Value(Torch{Light: 2})}, pools.Config{})
	var save bytes.Buffer
	ok(t, old.Save(&save))
	ok(t, w.Load(&save))
	ecs.NewSchedule(w, time.Second).Tick()
	equal(t, "torch", *ecs.NewAccessor[Torch](w).Get(e), litTorch)
}
