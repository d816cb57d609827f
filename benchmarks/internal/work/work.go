// Package work holds the workloads, each written once for every side.
//
// To add a row, write a func(n int) [Trial] for Respawn and one for Ark, and
// list them in the file of their topic; [All] joins the lists. Components have
// 16 bytes, except in the rows named "Mixed".
package work

import "slices"

// Side is an implementation.
type Side int

// The sides. Every workload has the first two.
const (
	Respawn Side = iota
	Ark
	Arche
	Donburi
	Volt
	Slices
	// SideCount is how many there are.
	SideCount
)

func (s Side) String() string {
	return [SideCount]string{"Respawn", "Ark", "Arche", "Donburi", "Volt", "Slices"}[s]
}

// Sizes are the entity counts.
var Sizes = []int{1_000, MainSize, 100_000, 1_000_000}

// MainSize is the count at which every side runs. The others have only Respawn
// and Ark, to save time.
const MainSize = 16_000

// Trial is one side of a workload, set up for some number of entities.
type Trial struct {
	// Prepare, if not nil, comes before each round and is not timed.
	Prepare func()
	// Run does one round.
	Run func()
	// Sum digests the state after a round. It is the same on every side after
	// equally many.
	Sum func() uint64
	// Entities, if not 0, is what the time of a [Pair] is divided by, to give it for each.
	Entities int
}

// Round prepares and runs one round.
func (t Trial) Round() {
	if t.Prepare != nil {
		t.Prepare()
	}
	t.Run()
}

// Allocation says when Respawn's side of a workload may allocate.
type Allocation int

// The tests hold each workload to one of these.
const (
	Never        Allocation = iota
	InFirstRound            // which sets a high-water mark
	InEveryRound
)

// sides holds nil for a side that a workload lacks.
type sides = [SideCount]func(n int) Trial

// Workload is the same work for each side.
type Workload struct {
	Name string
	// Share, if not 0, divides the entity count to give the operations in a round.
	Share     int
	Allocates Allocation
	Sides     sides
}

// All returns the workloads.
func All() []Workload {
	return slices.Concat(reading(), spawning(), growing(), editing(), exchanging(), playing(), relating(), mixed())
}

// Operations returns how many a round has, with n entities.
func (w Workload) Operations(n int) int { return n / max(1, w.Share) }

// SidesAt returns the sides that run with n entities.
func (w Workload) SidesAt(n int) (list []Side) {
	for side := range SideCount {
		if w.Sides[side] != nil && (side <= Ark || n == MainSize) {
			list = append(list, side)
		}
	}
	return list
}

// with gives a side its first argument.
func with[T any](arg T, side func(T, int) Trial) func(int) Trial {
	return func(n int) Trial { return side(arg, n) }
}

// cycle is a change to n entities and its reverse. Each function holds its own
// loop, so that no side pays for an indirect call for each entity.
type cycle struct {
	do, undo func()
	sum      func() uint64
}

// sumBoth digests the undone state, where it starts and ends, and the done one.
// A side that did nothing would pass on the first alone.
func (c cycle) sumBoth() uint64 {
	undone := c.sum()
	c.do()
	defer c.undo()
	return 31*undone + c.sum()
}

// both times a cycle whole.
func both(side func(n int) cycle) func(int) Trial {
	return func(n int) Trial {
		c := side(n)
		return Trial{Sum: c.sumBoth, Run: func() {
			c.do()
			c.undo()
		}}
	}
}

// doing times the first half of a cycle.
func doing(side func(n int) cycle) func(int) Trial {
	return func(n int) Trial {
		c := side(n)
		c.do()
		return Trial{Prepare: c.undo, Run: c.do, Sum: c.sum}
	}
}

// undoing times the second half of a cycle.
func undoing(side func(n int) cycle) func(int) Trial {
	return func(n int) Trial {
		c := side(n)
		return Trial{Prepare: c.do, Run: c.undo, Sum: c.sumBoth}
	}
}
