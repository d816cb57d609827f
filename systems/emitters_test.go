package systems_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

type (
	emitter    = components.Emitter
	attachment = components.Attachment
)

// firingRange runs Emitters, Movement and Follow, and keeps its shots in the order fired.
type firingRange struct {
	*ecs.World
	schedule *ecs.Schedule
	t        *testing.T
	pool     *ecs.Pool
	shots    []ecs.Entity
	origins  []position
}

func newFiringRange(t *testing.T) *firingRange {
	const most = 4096
	w := ecs.NewWorld()
	r := &firingRange{World: w, schedule: ecs.NewSchedule(w, time.Second/60), t: t, shots: make([]ecs.Entity, 0, most), origins: make([]position, 0, most)}
	r.pool = newPool(t, w, "shot", pools.Config{Warm: most}, ecs.Value(position{}), ecs.Value(velocity{}))
	positions := ecs.NewAccessor[position](w)
	r.pool.OnSpawn(func(e ecs.Entity) { r.shots, r.origins = append(r.shots, e), append(r.origins, *positions.Get(e)) })
	r.schedule.Add("emitters", systems.NewEmitters(w))
	r.schedule.Add("movement", systems.NewMovement(w))
	r.schedule.Add("follow", systems.NewFollow(w))
	return r
}

func (r *firingRange) run(ticks int) {
	for range ticks {
		r.schedule.Tick()
	}
}

func (r *firingRange) mount(parent ecs.Entity, a attachment, more ...ecs.ComponentValue) ecs.Entity {
	e := r.Spawn(append(more, ecs.Value(position{}), ecs.Value(a))...)
	ok(r.t, r.SetParent(e, parent))
	return e
}

func TestAnAttachedGunFiresFromWhereItsParentIsNow(t *testing.T) {
	r := newFiringRange(t)
	ship, other := r.Spawn(ecs.Value(position{X: 300, Y: 200})), r.Spawn(ecs.Value(position{X: 7, Y: 8}))
	gun := r.mount(ship, attachment{X: 10}, ecs.Value(emitter{Pool: r.pool}))
	ecstest.NoAllocs(t, r.schedule, 1)
	equal(t, "the first shot", r.origins[0], position{X: 310, Y: 200})
	ecs.NewAccessor[position](r.World).Set(ship, position{X: 50, Y: 60})
	r.run(1)
	equal(t, "after a teleport", r.origins[1], position{X: 60, Y: 60})
	ok(t, r.SetParent(gun, other))
	r.run(1)
	equal(t, "on another parent", r.origins[2], position{X: 17, Y: 8})
	ok(t, r.SetParent(gun, r.Spawn()))
	r.run(1)
	equal(t, "on a parent with no Position", r.origins[3], position{X: 17, Y: 8})
}

func TestAGunAtTheEndOfAChainIsAimedByItIfItHasARotation(t *testing.T) {
	r := newFiringRange(t)
	ship := r.Spawn(ecs.Value(position{X: 300, Y: 200}), ecs.Value(rotation{Angle: math.Pi / 2}))
	arm, gun := r.mount(ship, attachment{X: 10, Angle: math.Pi / 4}), ecs.Value(emitter{Pool: r.pool, Speed: 5, Offset: 2, Interval: inf})
	wrist := r.mount(arm, attachment{Angle: math.Pi / 4})
	r.mount(wrist, attachment{X: 20, Angle: math.Pi / 2}, gun, ecs.Value(rotation{}))
	r.run(1)
	near(t, "the origin", r.origins[0], position{X: 280, Y: 208})
	near(t, "the velocity", position(get[velocity](r.World, r.shots[0])), position{Y: -5})
	r.mount(wrist, attachment{X: 20}, gun)
	r.run(1)
	near(t, "the origin with no Rotation", r.origins[1], position{X: 282, Y: 210})
}

func TestEveryGunOfALongChainFiresFromItsPlace(t *testing.T) {
	const links = 1000
	r := newFiringRange(t)
	guns := make([]ecs.Entity, links)
	for i := range guns {
		guns[i] = r.Spawn(ecs.Value(position{}), ecs.Value(attachment{X: 1}), ecs.Value(emitter{Pool: r.pool}))
	}
	root := r.Spawn(ecs.Value(position{}), ecs.Value(velocity{Y: 60}))
	for i, parent := range append(guns[1:], root) {
		ok(t, r.SetParent(guns[i], parent))
	}
	r.run(1)
	ecstest.NoAllocs(t, r.schedule, 2)
	equal(t, "shots", len(r.origins), 3*links)
	for i, got := range r.origins {
		near(t, "the origin", got, position{X: float32(links - i%links), Y: float32(i / links)})
	}
}

func TestAStreamIsEvenlySpacedWithinAndAcrossTicks(t *testing.T) {
	const ticks, speed = 12, 240
	for _, c := range []struct {
		perTick  float32
		carried  velocity
		attached bool
	}{
		{perTick: 4}, {perTick: 2.5}, {perTick: 0.4}, {perTick: 63.5}, {perTick: 1000},
		{4, velocity{X: 30, Y: 120}, false}, {4, velocity{X: 30, Y: 120}, true},
	} {
		r := newFiringRange(t)
		gun := emitter{Pool: r.pool, Interval: 1 / (60 * c.perTick), Speed: speed}
		holder := r.Spawn(ecs.Value(position{}), ecs.Value(c.carried))
		if c.attached {
			holder = r.mount(r.mount(holder, attachment{}), attachment{})
		}
		ecs.NewAccessor[emitter](r.World).Set(holder, gun)
		r.run(ticks)
		perTick := min(c.perTick, 64)
		equal(t, "shots", len(r.shots), int(math.Ceil(float64(ticks*perTick))))
		for i, shot := range r.shots {
			fired := float32(i) / (60 * perTick)
			near(t, "a shot", get[position](r.World, shot), position{X: c.carried.X*fired + speed*(ticks/60.0-fired), Y: c.carried.Y * fired})
		}
	}
}

func TestVolleysOnWholeTicksOrOverdueStartExactlyAtTheMuzzle(t *testing.T) {
	for _, gun := range []emitter{
		{}, {Wait: 0.01}, {Interval: 1.0 / 60}, {Interval: 0.05}, {Interval: 0.45, Wait: 0.808},
		{Interval: inf, Wait: 0.01}, {Interval: nan, Wait: 0.01}, {Interval: 100.01, Wait: -1},
	} {
		r := newFiringRange(t)
		gun.Pool, gun.Speed, gun.Offset = r.pool, 900, 3
		r.Spawn(ecs.Value(position{X: 1}), ecs.Value(gun))
		r.run(3000)
		equal(t, "it fired", len(r.origins) > 0, true)
		for _, got := range r.origins {
			equal(t, "the origin", got, position{X: 4})
		}
	}
}

func TestWhatHasNoVelocityIsLaidAlongTheEmittersPath(t *testing.T) {
	r := newFiringRange(t)
	smoke := newPool(t, r.World, "smoke", pools.Config{}, ecs.Value(position{}))
	puffs := 0
	smoke.OnSpawn(func(e ecs.Entity) {
		near(t, "a puff", get[position](r.World, e), position{Y: float32(puffs)})
		puffs++
	})
	r.Spawn(ecs.Value(position{}), ecs.Value(velocity{Y: 240}), ecs.Value(emitter{Pool: smoke, Interval: 1.0 / 240, Speed: 500}))
	r.run(2)
	equal(t, "puffs", puffs, 8)
}

func TestAnEmitterWhosePoolIsNotOfItsWorldPanicsWithTheFix(t *testing.T) {
	decoded := new(ecs.Pool)
	ok(t, decoded.UnmarshalText([]byte("bullet")))
	for words, pool := range map[string]*ecs.Pool{"ecs.NewPool": decoded, "another world": newPool(t, ecs.NewWorld(), "bullet", pools.Config{})} {
		w := ecs.NewWorld()
		w.Spawn(ecs.Value(components.Emitter{Pool: pool}), ecs.Value(position{}))
		func() {
			defer func() { equal(t, words, strings.Contains(fmt.Sprint(recover()), words), true) }()
			systems.NewEmitters(w).Update(ecs.Tick{Dt: 1})
		}()
	}
}
