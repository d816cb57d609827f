package ecs_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/respawn-ecs/respawn/ecs"
)

// diary is a resource in which systems write that they ran.
type diary struct{ Text string }

// keeper takes a world's state, and puts it back.
type keeper struct {
	take, putBack func(*ecs.World)
	travels       bool // to another world
}

func bySnapshotAndSave(t *testing.T, test func(*testing.T, keeper)) {
	t.Run("snapshot", func(t *testing.T) {
		s := new(ecs.Snapshot)
		test(t, keeper{take: func(w *ecs.World) { ok(t, w.Snapshot(s)) }, putBack: func(w *ecs.World) { ok(t, w.Restore(s)) }})
	})
	t.Run("save", func(t *testing.T) { test(t, bySave(t)) })
}

func bySave(t *testing.T) keeper {
	var file []byte
	return keeper{func(w *ecs.World) { file = saved(t, w) }, func(w *ecs.World) { ok(t, load(w, file)) }, true}
}

// script is a world whose systems are named by letters, and write them in its diary.
type script struct {
	*ecs.World
	*diary
	when map[string]func(*ecs.World) // once, as the diary comes to read so
}

func newScript() *script {
	w := ecs.NewWorld()
	return &script{w, ecs.Resource[diary](w), map[string]func(*ecs.World){}}
}

func (p *script) writer(name string) ecs.SystemFunc {
	return func(ecs.Tick) {
		p.Text += name
		if do := p.when[p.Text]; do != nil {
			delete(p.when, p.Text)
			do(p.World)
		}
	}
}

func (p *script) schedule(names string) *ecs.Schedule {
	s := ecs.NewSchedule(p.World, time.Second/10)
	for _, name := range strings.Split(names, "") {
		s.Add(name, p.writer(name))
	}
	return s
}

func (p *script) runTo(tick uint64, schedules ...*ecs.Schedule) string {
	for i := 0; p.Tick() < tick; i++ {
		schedules[i%len(schedules)].Tick()
	}
	return p.Text
}

func TestStateTakenInATickGoesOnWithTheNextSystem(t *testing.T) {
	// Each sets a game up, and returns a function that plays it to the end.
	games := map[string]func(*script) func() string{
		"equal names": func(p *script) func() string {
			s := p.schedule("abaa")
			return func() string { return p.runTo(3, s) }
		},
		"Advance": func(p *script) func() string {
			s := p.schedule("abc")
			return func() string {
				s.Advance(time.Duration(2-p.Tick()) * s.Step())
				return p.Text
			}
		},
		"in turn": func(p *script) func() string {
			a, b := p.schedule("ab"), p.schedule("ac")
			b.Add("e", ecs.Every(2, p.writer("e")))
			return func() string {
				for p.Tick() < 8 {
					if p.Tick()%2 == 0 {
						a.Tick()
					}
					b.Tick()
				}
				return p.Text
			}
		},
		"nested": func(p *script) func() string {
			outer, middle, inner := p.schedule("ab"), p.schedule("mn"), p.schedule("xy")
			ok(t, outer.AddBefore("b", "middle", ecs.SystemFunc(func(ecs.Tick) { middle.Tick() })))
			ok(t, middle.AddBefore("n", "inner", ecs.SystemFunc(func(ecs.Tick) { inner.Tick() })))
			return func() string { return p.runTo(6, outer) }
		},
	}
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		for name, setUp := range games {
			want := setUp(newScript())()
			for n := 1; n <= len(want); n++ {
				p := newScript()
				play := setUp(p)
				p.when[want[:n]] = k.take
				play()
				end := p.Checksum()
				if k.travels {
					p = newScript()
					play = setUp(p)
				}
				k.putBack(p.World)
				k.take(p.World) // which must not lose the place
				k.putBack(p.World)
				equal(t, fmt.Sprint(name, ", from ", want[:n]), play(), want)
				equal(t, "Checksum", p.Checksum(), end)
			}
		}
	})
}

func TestAnotherSchedulesUnfinishedTickComesFirst(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		p := newScript()
		a, b := p.schedule("ab"), p.schedule("xy")
		p.when["abx"] = k.take
		p.runTo(4, a, b)
		k.putBack(p.World)
		equal(t, "the diary", p.runTo(4, a, b), "abxyabxy")
	})
}

func TestAPatchedScheduleRunsNoSystemTwiceInATick(t *testing.T) {
	p, k := newScript(), bySave(t)
	p.when["abc"] = k.take
	p.schedule("abcde").Tick()
	for patched, rest := range map[string]string{"abde": "de", "de": "de", "abce": "e", "nabcmde": "mde", "dbcea": "de", "xy": "xy"} {
		p = newScript()
		k.putBack(p.World)
		p.schedule("q") // made after the load, and in another order
		equal(t, patched, p.runTo(2, p.schedule(patched)), "abc"+rest+patched)
	}
}

func TestASystemThatTakesTheStateMayRemoveItself(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		p := newScript()
		s := p.schedule("aab")
		p.when["a"] = func(w *ecs.World) {
			s.Remove("a")
			k.take(w)
		}
		s.Tick()
		k.putBack(p.World)
		equal(t, "the diary", p.runTo(2, s), "aab"+"ab")
	})
}

func TestASaveFindsTheScheduleThatReplacedOthers(t *testing.T) {
	p, k := newScript(), bySave(t)
	p.when["aba"] = k.take
	p.schedule("ab").Tick()
	p.schedule("ab").Tick()
	p = newScript()
	s := p.schedule("ab")
	k.putBack(p.World)
	equal(t, "the diary", p.runTo(2, s), "abab")
}

func TestStatePutBackInATickRunsTheRestThatItHasNotSeen(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		for _, c := range [][3]string{{"", "abcdab", "cd"}, {"ab", "abcdab", "abcd"}, {"abc", "abcda", "abcd"}, {"a", "abcdabc", "ad"}} {
			p := newScript()
			s := p.schedule("abcd")
			k.take(p.World)
			p.when[c[0]], p.when[c[1]] = k.take, k.putBack
			s.Tick()
			s.Tick()
			equal(t, "ticks", p.Tick(), 1)
			equal(t, "taken at "+c[0], p.runTo(2, s), c[2]+"abcd")
		}
		p := newScript()
		outer, inner := p.schedule("ab"), p.schedule("xy")
		ok(t, outer.AddBefore("b", "inner", ecs.SystemFunc(func(ecs.Tick) { inner.Tick() })))
		p.when["ax"], p.when["axyba"] = k.take, k.putBack
		outer.Tick()
		outer.Tick()
		equal(t, "taken in a nested tick", p.Text, "axyb")
	})
}

func TestEveryCountsTheTicksOfItsOwnSchedule(t *testing.T) {
	p := newScript()
	a, b := p.schedule(""), p.schedule("")
	a.Add("a", ecs.Every(2, p.writer("a")))
	hidden := ecs.Every(2, p.writer("b"))
	b.Add("b", ecs.SystemFunc(hidden.Update))
	equal(t, "the diary", p.runTo(16, a, b), "abababab")
	hidden.Update(ecs.Tick{N: 3})
	hidden.Update(ecs.Tick{N: 4})
	equal(t, "with no schedule", p.Text, "ababababb")
}

func TestADroppedSchedulesSystemsAreCollected(t *testing.T) {
	p := newScript()
	main := p.schedule("m")
	var levels []weak.Pointer[[1024]byte]
	kept := func() (n int) {
		runtime.GC()
		for _, level := range levels {
			if level.Value() != nil {
				n++
			}
		}
		return n
	}
	for i := range 20 {
		s, data := p.schedule(""), new([1024]byte)
		s.Add(fmt.Sprint("level ", i), ecs.SystemFunc(func(ecs.Tick) { data[0]++ }))
		levels = append(levels, weak.Make(data))
		p.runTo(p.Tick()+2, s, main)
	}
	equal(t, "levels kept", kept(), 1)
	p.runTo(p.Tick()+600, main)
	equal(t, "levels kept later", kept(), 0)
	runtime.KeepAlive(p)
}

func TestATickOfAScheduleThatWasLetGoIsStillFinished(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		p := newScript()
		old := p.schedule("ab")
		p.when["a"] = k.take
		old.Tick()
		next := p.schedule("x")
		next.Tick()
		k.putBack(p.World)
		if k.travels { // a save cannot hold systems, so the tick waits
			old.Tick()
		}
		runtime.GC()
		equal(t, "the diary", p.runTo(2, next), "abx")
	})
}

func TestAResourceMayHoldATick(t *testing.T) {
	bySnapshotAndSave(t, func(t *testing.T, k keeper) {
		type last struct{ Tick ecs.Tick }
		w := ecs.NewWorld()
		s := ecs.NewSchedule(w, time.Second)
		s.Add("note", ecs.Every(2, ecs.SystemFunc(func(tick ecs.Tick) { ecs.Resource[last](w).Tick = tick })))
		s.Tick()
		want := w.Checksum()
		k.take(w)
		k.putBack(w)
		equal(t, "Checksum", w.Checksum(), want)
	})
}

func TestRollingBackIntoATickAllocatesNothing(t *testing.T) {
	w, snapshot := ecs.NewWorld(), new(ecs.Snapshot)
	s := ecs.NewSchedule(w, time.Second)
	s.Add("take", ecs.SystemFunc(func(ecs.Tick) { _ = w.Snapshot(snapshot) }))
	s.Add("rest", ecs.Every(2, ecs.SystemFunc(func(ecs.Tick) {})))
	s.Tick()
	noAllocs(t, func() {
		_ = w.Restore(snapshot)
		s.Tick()
		s.Tick()
	})
}
