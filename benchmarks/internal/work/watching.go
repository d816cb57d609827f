package work

import (
	"bytes"
	"math/rand/v2"

	"github.com/respawn-ecs/respawn/ecs"
)

// score is the 8-byte component that is watched.
type score struct{ Points int64 }

// watching times a watcher of n scores. Before each round, some are changed and
// as many others respawned, all at random. Its sum is the last round's reports.
func watching(n, some int) Prepared {
	return func() Trial {
		w := newOurs(ecs.Prefab{value[score]()}, warm(n))
		gun, scores, all := ecs.NewSpawner1[score](w.pool), ecs.NewAccessor[score](w.World), make([]ecs.Entity, n)
		for i := range all {
			all[i], _ = gun.Spawn(score{int64(i)})
		}
		watcher, random, reports := ecs.NewWatcher[score](w.World), rand.New(rand.NewPCG(1, 0)), uint64(0)
		countChanges(watcher) // to which all are new
		return Trial{
			Entities: n,
			Prepare: func() {
				for i := range 2 * some {
					j := i + random.IntN(n-i)
					all[i], all[j] = all[j], all[i]
				}
				for i := range some {
					scores.Get(all[some+i]).Points++
					w.Despawn(all[i])
				}
				for i := range some {
					all[i], _ = gun.Spawn(score{random.Int64()})
				}
			},
			Run: func() { reports = countChanges(watcher) },
			Sum: func() uint64 { return reports },
		}
	}
}

func countChanges(watcher *ecs.Watcher[score]) (n uint64) {
	for range watcher.Changes() {
		n++
	}
	return n
}

// equalBytes compares the bytes of n scores with a copy, to their end.
func equalBytes(n int) Setup {
	return func() func() {
		a := bytes.Repeat([]byte{1}, 8*n)
		b := bytes.Clone(a)
		return func() {
			if !bytes.Equal(a, b) {
				panic("a copy differs")
			}
		}
	}
}
