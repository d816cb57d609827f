package prefabs_test

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestAFileKeepsToAFieldsRange(t *testing.T) {
	type Limited struct {
		Kind   int           `ecs:"min=0,max=3"`
		Wait   time.Duration `ecs:"min=1s"`
		Side   Team          `ecs:"max=1"`
		Offers []uint8       `ecs:"max=8"`
		Prices map[int]int   `ecs:"min=10"`
		Bonus  *float32      `ecs:"owned,max=0.1"`
		Z      int
	}
	w := newWorld()
	ecs.Register[Limited](w)
	for field, words := range map[string]string{
		"Kind = 4": "must be from 0 to 3, not 4", `Wait = "5ms"`: "at least 1s, not 5ms", `Side = "blue"`: "at most 1",
		"Offers = [1, 9]": "at most 8, not 9", "Prices = { 20 = 9 }": "at least 10, not 9", "Bonus = inf": "at most 0.1",
	} {
		_ = refused(t, w, "[a.components]\nLimited = { "+field+" }", words)
	}
	read(t, w, `[a.components]
Limited = { Kind = 3, Wait = "1s", Side = "red", Offers = [0, 8], Prices = { 1 = 10 }, Bonus = 0.1, Z = 99 }`)
	equal(t, "the ends", *spawned[Limited](w, "a"), Limited{3, time.Second, 1, []uint8{0, 8}, map[int]int{1: 10}, new(float32(0.1)), 99})
}
