package tiled_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

type point = components.Position

// arena is a world with the physics.
type arena struct {
	*ecs.World
	*ecs.Schedule
	collisions *systems.Collisions
}

func newArena() arena {
	w := ecs.NewWorld()
	a := arena{w, ecs.NewSchedule(w, time.Second/60), systems.NewCollisions(w, 100)}
	a.Add("movement", systems.NewMovement(w))
	a.Add("follow", systems.NewFollow(w))
	a.Add("collisions", a.collisions)
	a.Add("solids", systems.NewSolids(w, a.collisions))
	return a
}

func (a arena) play(ticks int) {
	for range ticks {
		a.Schedule.Tick()
	}
}

func (a arena) solidAt(p point) bool {
	_, hit := a.collisions.Cast(p, p, 0, 1)
	return hit
}

// picture has a row of text for each row of squares from a corner, with a # where the middle is in a wall.
func (a arena) picture(corner point, step float32, columns, rows int) string {
	a.play(1)
	var lines []string
	for y := range rows {
		line := []byte(strings.Repeat(".", columns))
		for x := range line {
			if a.solidAt(point{X: corner.X + (float32(x)+0.5)*step, Y: corner.Y + (float32(y)+0.5)*step}) {
				line[x] = '#'
			}
		}
		lines = append(lines, string(line))
	}
	return strings.Join(lines, " ")
}

// hero is a solid that is 4 by 4.
func (a arena) hero(at point, more ...ecs.ComponentValue) ecs.Entity {
	e := a.Spawn(ecs.Value(at), ecs.Value(components.Velocity{}), ecs.Value(components.Solid{}),
		ecs.Value(components.Collider{HalfWidth: 2, HalfHeight: 2, Layer: 2, Mask: 1}))
	for _, value := range more {
		a.SetValue(e, value)
	}
	return e
}

func (a arena) velocity(e ecs.Entity) *components.Velocity {
	return ecs.NewAccessor[components.Velocity](a.World).Get(e)
}

var falls, walks = ecs.Value(components.Gravity{Y: 400}), ecs.Value(components.Character{})

func near(t *testing.T, what string, got, want point) {
	t.Helper()
	if !(math.Hypot(float64(got.X-want.X), float64(got.Y-want.Y)) < 0.02) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// shaped is a tileset of 8 by 8 whose tiles, from the gid 1, have these insides.
func shaped(head string, tiles ...string) string {
	set := `<tileset firstgid="1" tilewidth="8" tileheight="8">` + head + `<image source="../sets/img/ground.png"/>`
	for id, inside := range tiles {
		set += fmt.Sprintf(`<tile id="%d">%s</tile>`, id, inside)
	}
	return set + `</tileset>`
}

func group(objects ...string) string {
	return `<objectgroup>` + strings.Join(objects, "") + `</objectgroup>`
}

func outline(kind, points string) string {
	return fmt.Sprintf(`<object><%s points=%q/></object>`, kind, points)
}

var (
	solid, oneWay = property("solid", "true"), property("oneway", "true")
	ramp          = group(outline("polygon", "0,8 8,0 8,8"))
	// hook is unlike itself in every flip.
	hook = group(outline("polygon", "0,0 6,0 6,2 2,2 2,4 0,4"))
)

// layouts are attributes for a map with tiles of 8 by 8.
var layouts = []string{
	`"orthogonal"`, `"isometric"`,
	`"staggered" staggeraxis="y" staggerindex="odd"`, `"staggered" staggeraxis="x" staggerindex="even"`,
	`"hexagonal" hexsidelength="4" staggeraxis="y" staggerindex="even"`, `"hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="odd"`,
}

func laidOut(orientation, text string) string {
	return strings.Replace(text, `"orthogonal"`, orientation, 1)
}
