package input

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestEachPressIsSeenOnce(t *testing.T) {
	strike, hold := keys(Struck, ebiten.KeySpace), keys(Down, ebiten.KeySpace)
	second := keys(Down, ebiten.KeySpace)
	second.Keys[ebiten.KeyW] = Struck
	for name, c := range map[string]struct {
		frames []*Devices
		want   []value
	}{
		"several ticks in a frame":    {[]*Devices{strike}, []value{jumps, holds, holds}},
		"frames with no tick":         {[]*Devices{strike, hold, hold}, []value{jumps, holds}},
		"a tap between ticks":         {[]*Devices{strike, rest}, []value{jumps, letsGo, {}}},
		"two taps between ticks":      {[]*Devices{strike, rest, strike, rest}, []value{jumps, jumpsAnew, letsGo, {}}},
		"a tap in each of two frames": {[]*Devices{strike, strike, rest}, []value{jumps, jumpsAnew, letsGo, {}}},
		"a second key while held":     {[]*Devices{strike, second, keys(Down, ebiten.KeyW)}, []value{jumps, holds}},
		"one key for another":         {[]*Devices{strike, keys(Struck, ebiten.KeyW)}, []value{jumps, jumpsAnew, holds}},
		"a pad pulled out while held": {[]*Devices{pads(south(3)), rest}, []value{jumps, letsGo, {}}},
	} {
		t.Run(name, func(t *testing.T) {
			controls := newControls(t)
			feed(controls, c.frames...)
			ticks(t, controls, 0, c.want...)
			ticks(t, controls, 1, value{})
		})
	}
}

func TestNoPressIsLostOrDoubledAtAnyFrameRate(t *testing.T) {
	for seed := range uint64(200) {
		random, c := rand.New(rand.NewPCG(seed, 0)), newControls(t)
		var made, pressed, released int
		var state State
		var last value
		tick := func() {
			in := c.Take(0)
			equal(t, "held follows from the edges", in.Held, last.Held&^in.Released|in.Pressed)
			equal(t, "only what was held is released", in.Released&^last.Held, 0)
			equal(t, "what is held is pressed only after a release", in.Pressed&last.Held&^in.Released, 0)
			pressed, released, last = pressed+int(in.Pressed/jump), released+int(in.Released/jump), in
		}
		ticksAFrame := math.Pow(2, 6*random.Float64()-3)
		for owed, frame := 0.0, 0; frame < 500; frame++ {
			switch dice := random.IntN(4); {
			case dice == 0 && made-pressed < maxWaiting:
				state, made = Struck, made+1
			case dice == 1:
				state = Up
			default:
				state = min(state, Down)
			}
			c.Feed(keys(state, ebiten.KeySpace))
			for owed += ticksAFrame; owed >= 1; owed-- {
				tick()
			}
		}
		c.Feed(rest)
		for range maxWaiting + 1 {
			tick()
		}
		equal(t, "presses and releases", [2]int{pressed, released}, [2]int{made, made})
	}
}

func TestOnlyEightPressesWaitAndDiscardDropsTaps(t *testing.T) {
	c, presses := newControls(t), 0
	for range 20 {
		feed(c, keys(Struck, ebiten.KeySpace), rest)
	}
	for range 30 {
		presses += int(c.Take(0).Pressed / jump)
	}
	equal(t, "presses", presses, 8)
	feed(c, keys(Struck, ebiten.KeyA), keys(Struck, ebiten.KeySpace), keys(Struck, ebiten.KeySpace))
	c.Discard()
	ticks(t, c, 0, jumps, holds)
}

func TestKeysTiltAnAxisEvenInATap(t *testing.T) {
	c := newControls(t)
	feed(c, keys(Struck, ebiten.KeyA, ebiten.KeyArrowLeft, ebiten.KeyArrowRight), rest)
	ticks(t, c, 0, value{Held: left, Pressed: left, Axes: [4]int8{-127}}, value{Released: left})
	ticks(t, c, 1, value{Held: left | right, Pressed: left | right})
	ticks(t, c, 5, value{})
}

func TestAStickHasARoundDeadZoneAndDoesNotChatter(t *testing.T) {
	c := newControls(t)
	for _, step := range []struct {
		x, y float32
		want value
	}{
		{0.14, 0.14, value{}},
		{0.18, 0.24, value{Axes: [4]int8{10}}},
		{0.61, 0, value{Held: right, Pressed: right, Axes: [4]int8{65}}},
		{0.58, 0, value{Held: right, Axes: [4]int8{60}}},
		{0.61, 0, value{Held: right, Axes: [4]int8{65}}},
		{-1, 1, value{Held: left, Pressed: left, Released: right, Axes: [4]int8{-90}}},
		{float32(math.NaN()), 0, value{Released: left}},
	} {
		c.Feed(pads(Pad{Axes: [4]float32{step.x, step.y}}))
		ticks(t, c, 0, step.want)
	}
}

func TestAPadStaysWithItsPlayerAndASpareFillsAGap(t *testing.T) {
	c := newControls(t)
	feed(c, pads(Pad{ID: 0}, south(1)), pads(south(1)))
	equal(t, "who has a pad", [2]bool{c.HasPad(0), c.HasPad(1)}, [2]bool{false, true})
	ticks(t, c, 1, jumps, holds)
	c.Feed(pads(Pad{ID: 0}, south(1), south(2)))
	ticks(t, c, 0, value{})
	c.Feed(pads(south(1), south(2)))
	ticks(t, c, 0, jumps)
	ticks(t, c, 1, holds)
}

func TestFingersWorkButtonsTogetherAndSlideBetweenThem(t *testing.T) {
	c := newControls(t)
	finger := func(x float32, struck bool) Touch { return Touch{components.Vec{X: x, Y: 120}, struck} }
	c.Feed(&Devices{Touches: []Touch{finger(49, true), finger(250, true)}})
	ticks(t, c, 0, value{Held: left, Pressed: left, Axes: [4]int8{-127}})
	ticks(t, c, 1, jumps)
	c.Feed(&Devices{Touches: []Touch{finger(50, false), finger(250, false), finger(260, true)}})
	ticks(t, c, 0, value{Held: right, Pressed: right, Released: left, Axes: [4]int8{127}})
	ticks(t, c, 1, holds)
	c.Feed(&Devices{Touches: []Touch{finger(150, false)}}) // sliding off a button is no tap
	ticks(t, c, 0, value{Released: right})
	c.Feed(&Devices{Touches: []Touch{finger(150, true)}})
	ticks(t, c, 0, value{Held: fire, Pressed: fire})
}

func TestAClickKeepsItsPlaceUntilATickTakesIt(t *testing.T) {
	with := config()
	with.Pointer = true
	c, err := New(with)
	ok(t, err)
	away := components.Vec{X: 1e9, Y: -7}
	feed(c, &Devices{Mouse: [5]State{Struck}, Cursor: components.Vec{X: 1, Y: 2}},
		&Devices{Cursor: away, Touches: []Touch{{components.Vec{X: 3, Y: 4}, true}}}, &Devices{Cursor: away})
	ticks(t, c, 0, value{Held: fire, Pressed: fire, PointerX: 1, PointerY: 2},
		value{Held: fire, Pressed: fire, Released: fire, PointerX: 3, PointerY: 4}, value{Released: fire, PointerX: 3, PointerY: 4})
	ticks(t, c, 1, value{})
	feed(c, rest, &Devices{Cursor: away})
	ticks(t, c, 0, value{PointerX: math.MaxInt16, PointerY: -7})
}

func TestAFrameFillsTheResourceAndAllocatesNothing(t *testing.T) {
	c, w := newControls(t), ecs.NewWorld()
	s := ecs.NewSchedule(w, time.Second/60)
	s.Add("input", c.System(w))
	busy := keys(Struck, ebiten.KeySpace)
	busy.Pads, busy.Touches, busy.Pushes = []Pad{south(0), south(1)}, []Touch{{Struck: true}}, []Push{{Actions: left, Strength: 0.25}}
	equal(t, "allocations", ecstest.Allocs(func() {
		for range 10 {
			_ = c.Update()
			s.Tick()
			c.Feed(busy)
			s.Tick()
			_ = c.Bound(0, jump)
		}
	}), 0)
	equal(t, "inputs", *ecs.Resource[components.Inputs](w), components.Inputs{{Held: jump | fire, Pressed: jump | fire, Axes: [4]int8{-32}}, jumps})
}

func TestABadConfigIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Config){
		"1 to 8 players, not 9":     func(c *Config) { c.Players = 9 },
		"bindings for 2 players":    func(c *Config) { c.Players = 0 },
		"one bit, not 3":            func(c *Config) { c.Actions[0].Bit = 3 },
		`name or the bit of "left"`: func(c *Config) { c.Actions[1].Name = "left" },
		"small letters":             func(c *Config) { c.Actions[1].Name = "Go right" },
		`did you mean "PadSouth"`:   func(c *Config) { c.Actions[0].All = "PadSuth" },
		"stick 1":                   func(c *Config) { c.Sticks[1].Up = 64 },
		`button "<"`:                func(c *Config) { c.Buttons[0].Player = 2 },
		"dead zone":                 func(c *Config) { c.DeadZone = 1 },
	} {
		bad := config()
		spoil(&bad)
		if _, err := New(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
