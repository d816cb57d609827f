package work

import (
	"math"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// The 16-byte components. An entity with k of them has a place, a drift and
// k-2 pads, and a fire is what gets added and removed.
type (
	vector     = struct{ X, Y, Z, W float32 }
	place      vector
	drift      vector
	fire       vector
	pad[T any] vector
)

var (
	origin, heading = place{5, 7, 1, 1}, drift{3, 2, 1, 1}
	flame           = fire{1, 2, 3, 0}
)

// launch returns the values of the i-th entity.
func launch(i int) (place, drift) {
	return place{float32(i & 1023), 1, 2, float32(1 + i&3)}, drift{1, float32(1 + i&3), 3, float32(i & 1)}
}

func launchAll(first int, places []place, drifts []drift) {
	drifts = drifts[:len(places)]
	for i := range places {
		places[i], drifts[i] = launch(first + i)
	}
}

// hash digests one component. The salt tells the types apart.
func hash(v vector, salt uint64) uint64 {
	for _, f := range [...]float32{v.X, v.Y, v.Z, v.W} {
		salt = (salt ^ uint64(math.Float32bits(f))) * 0x9e3779b97f4a7c15
		salt ^= salt >> 31
	}
	return salt
}

func hashAll[T ~vector](column []T, salt uint64) (sum uint64) {
	for _, v := range column {
		sum += hash(vector(v), salt)
	}
	return sum
}

const (
	placeSalt = 1 + iota
	driftSalt
	fireSalt
	padSalt
)

// prefabOf returns k components, at most 11.
func prefabOf(k int) ecs.Prefab {
	return ecs.Prefab{
		ecs.Value(origin), ecs.Value(heading), value[pad[[0]int]](), value[pad[[1]int]](), value[pad[[2]int]](), value[pad[[3]int]](),
		value[pad[[4]int]](), value[pad[[5]int]](), value[pad[[6]int]](), value[pad[[7]int]](), value[pad[[8]int]](),
	}[:k]
}

// ours is a Respawn world with one pool.
type ours struct {
	*ecs.World
	pool *ecs.Pool
}

func newOurs(prefab ecs.Prefab, c pools.Config) ours {
	w := ecs.NewWorld()
	p, err := ecs.NewPool(w, "bullet", prefab, c)
	check(err)
	return ours{w, p}
}

func warm(n int) pools.Config { return pools.Config{Warm: n, Max: n} }

// fill spawns n entities with the values of [launch].
func (w ours) fill(n int) []ecs.Entity {
	handles, places, drifts := make([]ecs.Entity, n), ecs.NewAccessor[place](w.World), ecs.NewAccessor[drift](w.World)
	for i := range handles {
		handles[i], _ = w.pool.Spawn()
		at, v := launch(i)
		*places.Get(handles[i]) = at
		if has := drifts.Get(handles[i]); has != nil {
			*has = v
		}
	}
	return handles
}

func (w ours) sum() uint64 {
	return ourColumn[place](w, placeSalt) + ourColumn[drift](w, driftSalt) + ourColumn[fire](w, fireSalt) + ourColumn[pad[[7]int]](w, padSalt)
}

func ourColumn[T ~vector](w ours, salt uint64) (sum uint64) {
	ecs.NewQuery1[T](w.World).Chunks(func(_ []ecs.Entity, column []T) { sum += hashAll(column, salt) })
	return sum
}

// arks is an Ark world. Each of its tables starts with the world's capacity.
type arks struct{ *ark.World }

func newArks(capacity ...int) arks { return arks{ark.NewWorld(capacity...)} }

// ids is [prefabOf] for Ark.
func (w arks) ids(k int) []ark.ID {
	ids := make([]ark.ID, k)
	for i, id := range []func(*ark.World) ark.ID{
		ark.ComponentID[place], ark.ComponentID[drift], ark.ComponentID[pad[[0]int]], ark.ComponentID[pad[[1]int]],
		ark.ComponentID[pad[[2]int]], ark.ComponentID[pad[[3]int]], ark.ComponentID[pad[[4]int]], ark.ComponentID[pad[[5]int]],
		ark.ComponentID[pad[[6]int]], ark.ComponentID[pad[[7]int]], ark.ComponentID[pad[[8]int]],
	}[:k] {
		ids[i] = id(w.World)
	}
	return ids
}

// fill spawns n entities of k components, with the values of [launch].
func (w arks) fill(k, n int) []ark.Entity {
	handles, ids := make([]ark.Entity, n), w.ids(k)
	places, drifts := ark.NewMap[place](w.World), ark.NewMap[drift](w.World)
	for i := range handles {
		handles[i] = w.Unsafe().NewEntity(ids...)
		at, v := launch(i)
		if *places.Get(handles[i]) = at; k > 1 {
			*drifts.Get(handles[i]) = v
		}
	}
	return handles
}

func (w arks) movers() *ark.Filter2[place, drift] {
	return ark.NewFilter2[place, drift](w.World).Register()
}

// launchTables gives a new batch its values. That is faster than Ark's callback
// for each entity.
func launchTables(movers *ark.Filter2[place, drift]) {
	query := movers.Query()
	for query.NextTable() {
		places, drifts := query.GetColumns()
		launchAll(0, places, drifts)
	}
}

func (w arks) sum() uint64 {
	return arkColumn[place](w, placeSalt) + arkColumn[drift](w, driftSalt) + arkColumn[fire](w, fireSalt) + arkColumn[pad[[7]int]](w, padSalt)
}

func arkColumn[T ~vector](w arks, salt uint64) (sum uint64) {
	query := ark.NewFilter1[T](w.World).Query()
	for query.NextTable() {
		sum += hashAll(query.GetColumns(), salt)
	}
	return sum
}
