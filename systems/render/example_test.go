package render_test

import (
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
)

func ExampleNewGame() {
	w := ecs.NewWorld()
	w.Spawn(ecs.Value(components.Position{Y: 120}), ecs.Value(components.Velocity{X: 40}), ecs.Value(components.Sprite{}))
	schedule := ecs.NewSchedule(w, time.Second/60)
	schedule.Add("movement", systems.NewMovement(w))
	game := render.NewGame(w, schedule, nil, 320, 240)
	if err := ebiten.RunGame(render.NewOverlay(game, w, schedule)); err != nil {
		log.Fatal(err)
	}
}
