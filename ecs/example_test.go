package ecs_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func ExampleNewPool() {
	type Spark struct{ Heat int }
	w := ecs.NewWorld()
	sparks, err := ecs.NewPool(w, "spark", ecs.Prefab{ecs.Value(Spark{Heat: 9})},
		pools.Config{Warm: 2, Max: 2, Overflow: pools.EvictOldest})
	if err != nil {
		log.Fatal(err)
	}
	first, _ := sparks.Spawn()
	sparks.Spawn()
	third, _ := ecs.NewSpawner1[Spark](sparks).Spawn(Spark{Heat: 1})
	heat := ecs.NewAccessor[Spark](w)
	fmt.Println(heat.Get(first), heat.Get(third))
	// Output: <nil> &{1}
}

func ExampleQuery2_All() {
	type Name string
	type Health int
	w := ecs.NewWorld()
	w.Spawn(ecs.Value(Name("imp")), ecs.Value(Health(1)))
	w.Spawn(ecs.Value(Name("ogre")), ecs.Value(Health(8)))
	for e, row := range ecs.NewQuery2[Name, Health](w).All() {
		name, health := row.Get()
		if *health -= 3; *health <= 0 {
			w.Despawn(e)
			fmt.Println(*name, "died")
		}
	}
	// Output: imp died
}

func ExampleSpawner1_SpawnBatch() {
	type Lane int
	w := ecs.NewWorld()
	coins, err := ecs.NewPool(w, "coin", ecs.Prefab{ecs.Value(Lane(0))}, pools.Config{Warm: 5, Max: 5})
	if err != nil {
		log.Fatal(err)
	}
	next := Lane(0)
	spawned := ecs.NewSpawner1[Lane](coins).SpawnBatch(8, func(_ []ecs.Entity, lanes []Lane) {
		for i := range lanes {
			lanes[i], next = next, (next+1)%3
		}
	})
	ecs.NewQuery1[Lane](w).Chunks(func(_ []ecs.Entity, lanes []Lane) { fmt.Println(spawned, lanes) })
	// Output: 5 [0 1 2 0 1]
}

func ExampleSchedule() {
	schedule := ecs.NewSchedule(ecs.NewWorld(), time.Second/10)
	schedule.Add("clock", ecs.SystemFunc(func(t ecs.Tick) { fmt.Println("tick", t.N) }))
	fmt.Println(schedule.Advance(250 * time.Millisecond))
	// Output:
	// tick 0
	// tick 1
	// 0.5
}

func ExampleEventsOf() {
	type Scored struct{ Points int }
	scores := ecs.EventsOf[Scored](ecs.NewWorld())
	sound, display := scores.NewReader("sound"), scores.NewReader("display")
	scores.Send(Scored{10})
	fmt.Println(slices.Collect(sound.All()))
	scores.Send(Scored{50})
	fmt.Println(slices.Collect(sound.All()), slices.Collect(display.All()))
	// Output:
	// [{10}]
	// [{50}] [{10} {50}]
}

func ExampleWorld_SetParent() {
	w := ecs.NewWorld()
	boss, turret := w.Spawn(), w.Spawn()
	if err := w.SetParent(turret, boss); err != nil {
		log.Fatal(err)
	}
	w.Despawn(boss)
	fmt.Println(w.Alive(turret))
	// Output: false
}

func ExampleWorld_Snapshot() {
	w := ecs.NewWorld()
	hero := w.Spawn()
	var undo ecs.Snapshot
	if err := w.Snapshot(&undo); err != nil {
		log.Fatal(err)
	}
	w.Despawn(hero)
	fmt.Println(w.Restore(&undo), w.Alive(hero))
	// Output: <nil> true
}

func ExampleWorld_Save() {
	type Gold struct{ Coins int }
	newGame := func() (*ecs.World, *Gold) {
		w := ecs.NewWorld()
		ecs.Register[Gold](w, ecs.SaveAs("gold"))
		return w, ecs.Resource[Gold](w)
	}
	w, gold := newGame()
	gold.Coins = 42
	var file bytes.Buffer
	if err := w.Save(&file); err != nil {
		log.Fatal(err)
	}
	w, gold = newGame()
	if err := w.Load(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(gold.Coins)
	// Output: 42
}
