package prefabs_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
)

func Example() {
	type Health struct{ Points, Armour int }
	w := ecs.NewWorld()
	components.Register(w)
	ecs.Register[Health](w)

	err := prefabs.Read(w, strings.NewReader(`
[enemy]
warm = 100
[enemy.components]
Health = { Points = 10, Armour = 1 }
Sprite = { Image = "bat", Tint = "#ffc0c0" }

[boss]
extends = "enemy"
warm = 1
components.Health.Points = 900
`))
	if err != nil {
		log.Fatal(err)
	}
	boss, _ := w.PoolNamed("boss").Spawn()
	fmt.Printf("%+v\n", *ecs.NewAccessor[Health](w).Get(boss))

	fmt.Println(prefabs.Read(w, strings.NewReader("[boss.components]\nHealth = { Armor = 2 }")))
	// Output:
	// {Points:900 Armour:1}
	// prefabs: line 2: [boss] components.Health.Armor: unknown field "Armor"; the nearest is "Armour"
}
