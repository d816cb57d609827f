package work

import "github.com/respawn-ecs/respawn/ecs"

// A topology gives the target of the i-th of n sources, among entities 0 to n.
// The sources are 1 to n, and all die with the target of the first.
type topology func(i, n int) int

func inChain(i, _ int) int { return i - 1 }

func inRing(i, n int) int { return 1 + (i+n-2)%n }

func inStar(_, _ int) int { return 0 }

// cascade times the one Despawn that takes n links and their entities with it.
// Its sum is how many entities are left of those linked.
func cascade(target topology, n int) Prepared {
	return func() Trial {
		w := newOurs(prefabOf(2), warm(n+1))
		links, all := ecs.RelationOf[chases](w.World, ecs.DespawnWithTarget()), make([]ecs.Entity, n+1)
		links.Reserve(n)
		root := target(1, n)
		first := min(root, 1) // a ring has no entity 0
		return Trial{
			Entities: n,
			Prepare: func() {
				for i := first; i <= n; i++ {
					all[i], _ = w.pool.Spawn()
				}
				for i := 1; i <= n; i++ {
					if !links.Link(all[i], all[target(i, n)], chases{}) {
						panic("the last cascade left the pool short")
					}
				}
			},
			Run: func() { w.Despawn(all[root]) },
			Sum: func() (alive uint64) {
				for _, e := range all {
					if w.Alive(e) {
						alive++
					}
				}
				return alive
			},
		}
	}
}
