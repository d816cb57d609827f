package pools_test

import (
	"fmt"
	"log"

	"github.com/respawn-ecs/respawn/pools"
)

func ExamplePool() {
	type voice struct{ note string }
	voices, err := pools.New(pools.Config{Warm: 2, Max: 2, Overflow: pools.EvictOldest}, pools.Hooks[voice]{
		OnRecycle: func(v *voice) { fmt.Println("stop", v.note) },
	})
	if err != nil {
		log.Fatal(err)
	}
	var playing []pools.Ref[voice]
	for _, note := range []string{"C", "E", "G"} {
		if ref, ok := voices.Get(); ok {
			ref.Value().note = note
			playing = append(playing, ref)
		}
	}
	fmt.Println(playing[0].Value(), playing[0].Recycle(), playing[2].Value().note)
	// Output:
	// stop C
	// <nil> false G
}

func ExampleShared() {
	type model struct{ mesh string }
	models, err := pools.NewShared(64,
		func(name string, m *model) { fmt.Println("load", name); m.mesh = name },
		pools.Hooks[model]{Reset: func(*model) {}})
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"oak", "rock", "oak"} {
		ref, _ := models.Get(name)
		ref.Recycle()
	}
	fmt.Println(models.StatsOf("oak").Hits)
	// Output:
	// load oak
	// load rock
	// 1
}

func ExampleSync() {
	packets, err := pools.NewSync(pools.Config{Warm: 64, Max: 64}, pools.Hooks[[]byte]{
		New:   func(b *[]byte) { *b = make([]byte, 0, 1500) },
		Reset: func(b *[]byte) { *b = (*b)[:0] },
	})
	if err != nil {
		log.Fatal(err)
	}
	if ref, ok := packets.Get(); ok {
		defer ref.Recycle()
		ref.Use(func(b *[]byte) { fmt.Println(len(*b), cap(*b)) })
	}
	// Output: 0 1500
}

func ExampleAdvise() {
	p, err := pools.New(pools.Config{Warm: 2}, pools.Hooks[int]{})
	if err != nil {
		log.Fatal(err)
	}
	for range 8 {
		p.Get()
	}
	p.Clear()
	a := pools.Advise(p.Config(), p.Stats())
	fmt.Println(a.Verdict, a.Config.Warm)
	fmt.Println(a.Reason)
	// Output:
	// too small 10
	// It had to make 6 during the run, which peaked at 8 live with 2 warm.
}
