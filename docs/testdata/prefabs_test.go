package page

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestAnEditReachesTheRunningGame(t *testing.T) {
	const file = "[enemy]\nmax = 1\noverflow = 'evict-oldest'\nspare = ['Burn']\ncomponents.Health.Points = 10"
	ok(t, os.WriteFile("kinds.toml", []byte(file), 0o600))
	w, first := newWorld(), true
	ok(t, play(w, "kinds.toml", func(enemies *ecs.Pool) bool {
		e, _ := enemies.Spawn()
		points := ecs.NewAccessor[Health](w).Get(e).Points
		if first {
			equal(t, "points at the start", points, 10)
			ok(t, os.WriteFile("kinds.toml", []byte(strings.Replace(file, "10", "20", 1)), 0o600))
		}
		first = false
		time.Sleep(time.Millisecond)
		return points != 20
	}))
}
