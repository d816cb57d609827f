package ecs

import (
	"fmt"
	"runtime/pprof"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/workers"
)

// AddParallel puts last a system that may run at the same time as its neighbours, on
// the goroutines of [WithWorkers], with the result of running them in order.
//
// It calls build at once. Every component, resource, relation and event queue that
// build asks the world for counts as written, unless it is [ReadOnly]; With and
// Without ask for nothing. The system must use no others, which ecstest.Deterministic
// checks for writes. Two systems take turns if one writes what the other uses, if they use
// one event queue, or if both write or watch components that own slices or maps. One
// whose build calls [Register] runs alone.
//
// The system may loop, read and write values, and send and read events. A spawn,
// despawn, add, remove or other change to the world panics, whatever the number of
// workers. A panic reaches the caller of Tick, once the neighbours that have begun are over.
//
// The hierarchy and the searches of systems.Collisions need no asking. NewMovement and
// NewCollisions call Register, so they run alone. Under the tag respawn_debug all
// systems take turns. ParallelChunks uses the workers only in a system that runs alone.
// For [When] or [Every], have build return Every(2, system).Update. After a panic the
// world is usable, though later neighbours may have run.
func (s *Schedule) AddParallel(name string, build func(*World) SystemFunc, options ...SystemOption) {
	w, asked, system := s.world, &access{options: options}, SystemFunc(nil)
	if w.mustBeWritable(); build != nil {
		defer func(outer *access) { w.building = outer }(w.building)
		w.building = asked
		system = build(w)
	}
	if system == nil {
		panic(fmt.Sprintf("ecs: system %q is nil", name))
	}
	for _, k := range asked.types {
		asked.askCopier(k.Deep && k.component != nil && asked.writes(k))
	}
	s.insert(len(s.systems), name, system, asked)
}

// sharing is how parallel systems are using the world.
type sharing uint8

const (
	unshared sharing = iota
	oneSystem
	severalSystems
)

const parallelRule = "ecs: a system from AddParallel may only loop, read and write values, and send and read events; " +
	"to spawn, despawn, add, remove or link, send an event to a system from Add"

// systemsJob is parallel systems that do not conflict, as a workers.Job.
type systemsJob struct {
	systems []*scheduled
	tick    Tick
}

func (j *systemsJob) Parts() int     { return 1 }
func (j *systemsJob) Shares(int) int { return len(j.systems) }

func (j *systemsJob) Run(_, share int) {
	e, start := j.systems[share], time.Now()
	pprof.SetGoroutineLabels(e.labels)
	e.system.Update(j.tick)
	e.timing.add(time.Since(start))
}

// runParallel runs one group of parallel systems.
func (s *Schedule) runParallel(systems []*scheduled, t Tick) {
	w := s.world
	for _, e := range systems {
		for _, m := range e.access.matches {
			m.Prepare()
		}
	}
	s.job = systemsJob{systems, t}
	w.readOnlyDuring(func() {
		if w.sharing = oneSystem; len(systems) > 1 {
			w.sharing = severalSystems
		}
		if w.sharing == severalSystems && w.workers != nil && !debug { // whose checks write to the world
			w.workers.Run(w.labels, &s.job)
		} else {
			workers.RunAlone(&s.job)
		}
	})
}

// mustAllowValues is mustBeWritable for the calls that parallel systems may make.
func (w *World) mustAllowValues() {
	if debug {
		checkStale(w)
	}
	if w.readOnly && w.sharing == unshared {
		panic(readOnlyRule)
	}
}

// mustNotBeShared refuses a call that changes a schedule, from a parallel system.
func (w *World) mustNotBeShared() {
	if w.sharing != unshared {
		panic(parallelRule)
	}
}

// overwrite is add for a parallel system, where e must have the component already.
func (c *component) overwrite(w *World, e Entity) unsafe.Pointer {
	at := w.store.Slots.Get(e.handle)
	if at == nil || at.Flags&table.Dying != 0 {
		return nil
	}
	dst := w.store.Find(e.handle, at, c.Component)
	if dst == nil {
		panic(parallelRule)
	}
	return dst
}
