package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

// heroShapes all reach 6 across and 8 down, but for the ball.
var heroShapes = map[string]collider{"box": {HalfWidth: 6, HalfHeight: 8}, "capsule": {Radius: 6, HalfHeight: 2}, "ball": {Radius: 8}}

// course is a level with one character. Its ground is made of columns 16 wide.
type course struct {
	*arena
	*testing.T
	hero    ecs.Entity
	shape   collider
	asWalls bool
	origin  position
	figures []figure
}

// courses tests each shape of hero, on cells of walls and on fixed solids, near the origin and far from it.
func courses(t *testing.T, test func(c *course)) {
	for name, shape := range heroShapes {
		for _, asWalls := range []bool{true, false} {
			for _, origin := range []position{{}, {X: -3000.3, Y: 2000.7}} {
				t.Run(fmt.Sprint(name, ",walls=", asWalls, ",", origin.X), func(t *testing.T) {
					test(&course{arena: newArena(), T: t, shape: shape, asWalls: asWalls, origin: origin})
				})
			}
		}
	}
}

// again returns an empty course of the same kind.
func (c *course) again() *course {
	return &course{arena: newArena(), T: c.T, shape: c.shape, asWalls: c.asWalls, origin: c.origin}
}

func (c *course) place(x, y float32) position { return position{X: c.origin.X + x, Y: c.origin.Y + y} }

// columns builds a row of polygons that each go from one Y to the next, and down or up to a base.
func (c *course) columns(base float32, oneWay bool, spans ...[2]float32) (last ecs.Entity) {
	walls := components.Walls{Columns: len(spans), CellWidth: 16, CellHeight: 16}
	for i, y := range spans {
		p := polygon(0, y[0], 16, y[1], 16, base, 0, base)
		walls.Filled, walls.ShapeOf = append(walls.Filled, true), append(walls.ShapeOf, uint16(i+1))
		walls.Shapes = append(walls.Shapes, components.CellShape{Polygons: []components.Polygon{p}, OneWay: oneWay})
		if !oneWay {
			c.figures = append(c.figures, polygonFigure(spot(c.origin)+complex(float64(16*i), 0), p, 0))
		}
		if !c.asWalls {
			last = c.Spawn(ecs.Value(c.place(float32(16*i), 0)), ecs.Value(collider{}), ecs.Value(p), ecs.Value(components.Solid{Fixed: true, OneWay: oneWay}))
		}
	}
	if c.asWalls {
		last = c.Spawn(ecs.Value(c.origin), ecs.Value(walls))
	}
	return last
}

// hills joins up heights, which grow upwards.
func hills(heights ...float32) (spans [][2]float32) {
	for i, h := range heights[1:] {
		spans = append(spans, [2]float32{-heights[i], -h})
	}
	return spans
}

// incline has ten columns, and a height of 0 at an X of 80.
func incline(degrees float64) [][2]float32 {
	var heights []float32
	for i := range 11 {
		heights = append(heights, float32(float64(16*i-80)*math.Tan(degrees*math.Pi/180)))
	}
	return hills(heights...)
}

func (c *course) ground(spans ...[2]float32) ecs.Entity { return c.columns(400, false, spans...) }

// drop puts the hero somewhere, and waits until it lands.
func (c *course) drop(x, y, stepUp float32) {
	c.Helper()
	c.hero = c.add(c.shape, c.place(x, y), velocity{}, solidFalls, ecs.Value(components.Character{StepUp: stepUp}))
	for n := 0; !c.grounded(); n++ {
		equal(c, "it lands", n < 200, true)
		c.walk(0)
	}
}

func (c *course) grounded() bool { return !c.gravity.Get(c.hero).Ground.IsZero() }

func (c *course) character() *components.Character {
	return ecs.NewAccessor[components.Character](c.World).Get(c.hero)
}

// where returns the hero's place in the course.
func (c *course) where() position {
	return position(components.Vec(*c.at.Get(c.hero)).Sub(components.Vec(c.origin)))
}

// gap returns how far the hero is from the nearest of the columns.
func (c *course) gap() float64 {
	hero, gap := boxFigure(spot(*c.at.Get(c.hero)), c.shape.HalfWidth, c.shape.HalfHeight, c.shape.Radius), math.Inf(1)
	for _, f := range c.figures {
		if math.Abs(real(f.corners[0]-hero.corners[0])) < 40 {
			gap = min(gap, hero.gap(0, f))
		}
	}
	return gap
}

// walk plays a tick, checks that the hero is in nothing, and returns how far it went.
func (c *course) walk(speed float32) (dx float32) {
	c.Helper()
	before := c.where()
	c.speed.Get(c.hero).X = speed
	c.run(1)
	if gap := c.gap(); gap < -0.01 {
		c.Fatalf("from %v to %v, it is %v into the ground", before, c.where(), -gap)
	}
	return c.where().X - before.X
}

// stride is a walk that must stay on the ground, at its full speed, and touch nothing else.
func (c *course) stride(speed float32) {
	c.Helper()
	dx, touched := c.walk(speed), c.character()
	if math.Abs(float64(dx-speed/60)) > 0.01 || !c.grounded() || c.gap() > 0.01 || *c.speed.Get(c.hero) != (velocity{X: speed}) || !touched.Left.IsZero() || !touched.Right.IsZero() {
		c.Fatalf("at %v and a speed of %v, it went %v; grounded: %v, gap %v, velocity %v, %+v", c.where(), speed, dx, c.grounded(), c.gap(), *c.speed.Get(c.hero), *touched)
	}
}

func (c *course) within(what string, got, want, by float32) {
	c.Helper()
	if !(math.Abs(float64(got-want)) <= float64(by)) {
		c.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestACharacterLandsStandsAndJumpsOnASlopeWithoutSliding(t *testing.T) {
	courses(t, func(c *course) {
		for _, degrees := range []float64{0, 10, -30, 45, 50, -50} {
			c = c.again()
			c.ground(incline(degrees)...)
			c.drop(80, -60, 0)
			rest, contacts := *c.at.Get(c.hero), ecs.EventsOf[systems.Contact](c.World).NewReader("test")
			equal(c, "where it lands", rest.X, c.place(80, 0).X)
			for range 20 {
				c.run(1)
				equal(c, "where it stands", *c.at.Get(c.hero), rest)
				touched := false
				for range contacts.All() {
					touched = true
				}
				equal(c, "it stands with a contact", c.grounded() && touched, true)
			}
			c.speed.Get(c.hero).Y = -300
			c.run(20)
			c.within("the top of the jump", c.at.Get(c.hero).Y, rest.Y-52.5, 0.1)
			c.run(30)
			equal(c, "after a jump", c.at.Get(c.hero).X, rest.X)
			c.within("after a jump", c.at.Get(c.hero).Y, rest.Y, 0.001)
		}
	})
}

func TestACharacterKeepsItsSpeedAndItsGroundOverHillsAndJoins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	courses(t, func(c *course) {
		for _, speed := range []float32{60, 120, 437, 1500} {
			c = c.again()
			heights := []float32{0, 0, 0, 0}
			for len(heights) < 20 {
				heights = append(heights, heights[len(heights)-1]+[]float32{0, 16, -16, 8, -8, 19, -19, solidIn(r, -19, 19)}[r.IntN(8)])
			}
			c.ground(hills(heights...)...)
			c.drop(40, -20, float32(4*r.IntN(2)))
			for c.where().X < 260 {
				c.stride(speed)
			}
			for c.where().X > 40 {
				c.stride(-speed)
			}
		}
	})
}

func TestACharacterWalksOverBlocksAndSlopesOfOneGrid(t *testing.T) {
	courses(t, func(c *course) {
		walls := components.Walls{Columns: 12, CellWidth: 16, CellHeight: 16, Shapes: []components.CellShape{
			{Polygons: []components.Polygon{polygon(0, 16, 16, 0, 16, 16)}}, {Polygons: []components.Polygon{polygon(0, 0, 16, 16, 0, 16)}}, {OneWay: true},
		}}
		for i, cell := range `...1#32.....` + `..1####212..` + `############` {
			walls.Filled, walls.ShapeOf = append(walls.Filled, cell != '.'), append(walls.ShapeOf, uint16(cell-'0'))
			shape := polygon(0, 0, 16, 0, 16, 16, 0, 16)
			if cell == '1' || cell == '2' {
				shape = walls.Shapes[cell-'1'].Polygons[0]
			}
			if cell != '.' {
				c.figures = append(c.figures, polygonFigure(spot(c.origin)+complex(float64(i%12*16), float64(i/12*16)), shape, 0))
			}
		}
		c.Spawn(ecs.Value(c.origin), ecs.Value(walls))
		c.drop(10, 0, 0)
		for _, speed := range []float32{60, 200} {
			for c.where().X < 180 {
				c.stride(speed)
			}
			for c.where().X > 10 {
				c.stride(-speed)
			}
		}
	})
}

func TestAWallAtTheTopOfASlopeStopsACharacter(t *testing.T) {
	courses(t, func(c *course) {
		for _, speed := range []float32{100, 900} {
			c = c.again()
			wall := c.ground(append(hills(0, 0, 16, 32), [2]float32{-52, -52})...)
			c.drop(8, -20, 4)
			for range 60 {
				c.walk(speed)
				equal(c, "grounded", c.grounded(), true)
			}
			c.within("where it stops", c.where().X, 48-c.shape.HalfWidth-c.shape.Radius, 0.01)
			equal(c, "what it touches", *c.character(), components.Character{StepUp: 4, Right: wall})
			equal(c, "its velocity", *c.speed.Get(c.hero), velocity{})
			c.walk(0)
			equal(c, "what it stands against", c.character().Right, wall)
			c.stride(-100)
		}
	})
}

func TestACharacterCannotClimbOrStandOnWhatIsTooSteep(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(hills(66, 44, 22, 0, 0, 0, 0)...) // 54 degrees
		c.drop(16, -90, 5)
		c.within("it slides to the foot", c.where().Y, -8, 0.01)
		for range 60 {
			c.walk(-200)
			c.within("it stays there", c.where().Y, -8, 0.01)
		}
		equal(c, "it touches the slope", c.character().Left.IsZero(), false)
	})
}

func TestACharacterThatJumpsIntoASlopeNeitherClipsNorSticks(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(hills(0, 0, 0, 16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176)...)
		c.drop(16, -20, 0)
		c.speed.Get(c.hero).Y = -150
		for range 40 {
			c.within("its step", c.walk(240), 4, 0.01)
		}
		c.stride(240)
	})
}

func TestACharacterThatJumpsIntoASlopedCeilingNeitherClipsNorSticks(t *testing.T) {
	courses(t, func(c *course) {
		for _, speed := range []float32{0, 60, -60} {
			c = c.again()
			c.ground(incline(0)...)
			c.columns(-400, false, hills(130, 114, 98, 82, 66, 50, 34, 18, 2)...)
			c.drop(72, -10, 0)
			c.speed.Get(c.hero).Y = -400
			bumps := 0
			for range 30 {
				c.within("its step", c.walk(speed*min(1, float32(max(0, 4-bumps)))), speed*min(1, float32(max(0, 4-bumps)))/60, 0.01)
				if !c.character().Ceiling.IsZero() || bumps > 0 {
					bumps++
					equal(c, "it has stopped rising", c.speed.Get(c.hero).Y >= 0, true)
				}
			}
			equal(c, "it bumped, and is down again", bumps > 0 && c.grounded() && c.character().Ceiling.IsZero(), true)
			for range 60 { // into the wedge
				c.walk(200)
				equal(c, "grounded", c.grounded(), true)
			}
			c.stride(-100)
		}
	})
}

func TestACharacterWalksUpAndDownStepsNoHigherThanItsStepUp(t *testing.T) {
	courses(t, func(c *course) {
		for _, speed := range []float32{20, 120, 600} {
			c = c.again()
			c.ground([][2]float32{{0, 0}, {0, 0}, {-6, -6}, {-12, -12}, {-12, -18}, {-18, -18}, {-24.2, -24.2}}...)
			c.drop(12, -20, 6)
			for c.where().X+speed/60 < 86 {
				c.stride(speed)
			}
			for range 30 {
				c.walk(speed)
			}
			c.within("it stays below the high step", c.where().Y, -26, 0.01)
			equal(c, "it touches that", c.character().Right.IsZero(), false)
			for c.where().X > 20 {
				c.walk(-speed)
				equal(c, fmt.Sprint("grounded on the way down, at ", c.where(), speed), c.grounded(), true)
			}
		}
	})
}

func TestACharacterFallsOffACliffAndTakesNoStepInTheAir(t *testing.T) {
	courses(t, func(c *course) {
		c.ground([][2]float32{{-60, -60}, {0, 0}, {0, 0}, {0, 0}}...)
		c.drop(8, -80, 6)
		for c.grounded() {
			c.walk(60)
		}
		c.within("where it leaves the ground", c.where().Y, -66, 4)
		for !c.grounded() {
			c.walk(20)
		}
		c.speed.Get(c.hero).Y = -310 // to 4 short of the top
		for range 90 {
			c.walk(-60)
		}
		if c.shape.Radius == 0 {
			c.within("it is at the foot", c.where().Y, -8, 0.01)
		}
	})
}

func TestACharacterJumpsUpAndDropsDownThroughWhatIsOneWay(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(incline(0)...)
		c.columns(-20, true, hills(30, 30, 30, 38, 46)...)
		c.drop(16, -9, 4)
		c.speed.Get(c.hero).Y = -300
		c.run(50)
		c.within("on the ledge", c.where().Y, -38, 0.01)
		for range 18 {
			c.within("its step", c.walk(120), 2, 0.01)
			equal(c, "grounded", c.grounded() && c.where().Y < -37.9, true)
		}
		c.character().DropThrough = true
		c.walk(0)
		equal(c, "grounded", c.grounded(), false)
		c.run(1)
		c.character().DropThrough = false
		c.run(50)
		c.within("on the floor", c.where().Y, -8, 0.01)
		c.character().DropThrough = true
		c.stride(60)
	})
}

func TestACharacterRidesWhatItStandsOn(t *testing.T) {
	courses(t, func(c *course) {
		for _, v := range []velocity{{X: 50}, {X: -40, Y: -90}, {X: 30, Y: 200}} {
			c = c.again()
			c.asWalls = c.asWalls || v.Y == 0
			lift := c.columns(9, false, [2]float32{4, -4})
			c.figures = nil
			c.drop(8, -20, 0)
			c.SetValue(lift, ecs.Value(v))
			offset := components.Vec(*c.at.Get(c.hero)).Sub(components.Vec(*c.at.Get(lift)))
			for range 40 {
				c.run(1)
				c.within("its place on the lift", components.Vec(*c.at.Get(c.hero)).Sub(components.Vec(*c.at.Get(lift))).Sub(offset).Length(), 0, 0.02)
				equal(c, "its ground", c.gravity.Get(c.hero).Ground, lift)
				equal(c, "its velocity", *c.speed.Get(c.hero), velocity{})
			}
		}
	})
}

func TestACharacterRidesASolidThatWalks(t *testing.T) {
	courses(t, func(c *course) {
		for _, degrees := range []float64{0, 20, -20} {
			c = c.again()
			c.ground(incline(degrees)...)
			mount := c.add(collider{HalfWidth: 12, HalfHeight: 4}, c.place(60, -30), velocity{}, solidFalls)
			if degrees != 0 {
				c.SetValue(mount, ecs.Value(components.Character{}))
			}
			c.run(30)
			c.drop(60, -50, 10)
			for range 50 {
				c.speed.Get(mount).X = 60
				c.run(1)
				equal(c, "its ground", c.gravity.Get(c.hero).Ground, mount)
			}
			c.within("how far the mount went", c.at.Get(mount).X-c.origin.X, 110, 0.1)
			c.within("where the rider is", c.at.Get(c.hero).X, c.at.Get(mount).X, 1.1)
			c.within("how high it is", c.at.Get(c.hero).Y, c.at.Get(mount).Y-12, 0.02)
		}
	})
}

func TestACharacterPushesACrateAsFarAsAWall(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(append(hills(0, 0, 0, 0, 0, 0, 0), [2]float32{-60, -60})...)
		crate := c.add(solidBox, c.place(50, -8), velocity{}, solidFalls)
		c.drop(20, -20, 0)
		for range 120 {
			c.walk(100)
		}
		c.within("the crate", c.at.Get(crate).X-c.origin.X, 88, 0.01)
		c.within("the hero", c.where().X, 80-c.shape.HalfWidth-c.shape.Radius, 0.1)
		equal(c, "what it touches", c.character().Right, crate)
	})
}

func TestCharactersAllocateNothingAndReplayFromASave(t *testing.T) {
	build := func() (*course, func()) {
		c := &course{arena: newArena(), T: t, asWalls: true}
		c.ground(hills(90, 0, 0, 16, 24, 24, 8, 0, 19, 0, 0, 90)...)
		c.columns(-50, true, hills(60, 60, 60, 60, 70)...)
		for i, shape := range solidShapes {
			c.add(shape, position{X: float32(40 + 40*i), Y: -90}, velocity{}, solidFalls, ecs.Value(components.Character{StepUp: 4}))
		}
		heroes := ecs.NewQuery3[components.Character, components.Gravity, velocity](c.World)
		c.schedule.Add("steer", ecs.SystemFunc(func(t ecs.Tick) {
			for e, row := range heroes.All() {
				character, g, v := row.Get()
				n := t.N + uint64(17*e.Index())
				if v.X, character.DropThrough = float32(n/40%3)*150-150, n%50 < 5; n%30 == 0 && !g.Ground.IsZero() {
					v.Y = -350
				}
			}
		}))
		return c, func() { c.run(200) }
	}
	c, play := build()
	ecstest.NoAllocs(t, c.schedule, 200)
	ecstest.Deterministic(t, c.World, c.schedule, 60)
	var file bytes.Buffer
	ok(t, c.Save(&file))
	other, playOther := build()
	ok(t, other.Load(&file))
	play()
	playOther()
	equal(t, "the future", other.Checksum(), c.Checksum())
}

func TestACharacterThatRunsAndJumpsAtRandomStaysOutOfEverything(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	courses(t, func(c *course) {
		floor, roof := [][2]float32{{-300, -300}}, [][2]float32{{-200, -200}}
		for range 12 {
			floor = append(floor, [2]float32{solidIn(r, -20, 10), solidIn(r, -20, 10)})
			roof = append(roof, [2]float32{solidIn(r, -80, -30), solidIn(r, -80, -30)})
		}
		floor[4], floor[5], roof[4], roof[5] = [2]float32{}, [2]float32{}, [2]float32{-60, -60}, [2]float32{-60, -60}
		c.ground(append(floor, floor[0])...)
		c.columns(-400, false, roof...)
		c.drop(80, -20, solidIn(r, 0, 12))
		var speed float32
		for range 600 {
			if r.IntN(15) == 0 {
				speed = solidIn(r, -1, 1) * []float32{100, 400, 4000}[r.IntN(3)]
			}
			if r.IntN(20) == 0 {
				c.speed.Get(c.hero).Y = solidIn(r, -900, 0)
			}
			c.walk(speed)
			if at := c.where(); at.X < 16 || at.X > 208 || at.Y < -80 || at.Y > 10 || c.speed.Get(c.hero).Y > 600 {
				c.Fatalf("it is at %v with a velocity of %v", at, *c.speed.Get(c.hero))
			}
		}
	})
}

func TestACharacterStandsBetweenTwoSteepSlopesAndJumpsOut(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(hills(60, 30, 0, 30, 60)...)
		c.drop(20, -90, 0)
		rest := c.where()
		for range 20 {
			c.walk(0)
			equal(c, "grounded", c.grounded(), true)
			c.within("where it stands", components.Vec(c.where()).Sub(components.Vec(rest)).Length(), 0, 0.02)
		}
		c.speed.Get(c.hero).Y = -300
		c.run(20)
		c.within("the top of the jump", c.where().Y, rest.Y-52.5, 0.1)
	})
}

func TestACharacterRidesALooseBall(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(incline(0)...)
		ball := c.add(collider{Radius: 16}, c.place(40, -16), velocity{}, solidFalls, solidMass(1000))
		c.drop(48, -42, 0)
		c.walk(0)
		offset := c.at.Get(c.hero).X - c.at.Get(ball).X
		for n := range 60 {
			c.speed.Get(ball).X = float32(60 - n/30*120)
			c.run(1)
			equal(c, "its ground", c.gravity.Get(c.hero).Ground, ball)
		}
		c.within("its place on the ball", c.at.Get(c.hero).X-c.at.Get(ball).X, offset, 0.1)
	})
}

func TestACharacterIsShovedAlongASlopeByAFixedSolid(t *testing.T) {
	courses(t, func(c *course) {
		for _, degrees := range []float64{0, 30, -30} {
			c = c.again()
			c.ground(incline(degrees)...)
			c.drop(60, -40, 0)
			ram := c.add(collider{HalfWidth: 4, HalfHeight: 90}, c.place(40, 0), velocity{X: 60}, solidFixed)
			for range 60 {
				c.walk(0)
				equal(c, "grounded", c.grounded(), true)
			}
			c.within("where it ends", c.where().X, 104+c.shape.HalfWidth+c.shape.Radius, 0.02)
			equal(c, "what it touches", c.character().Left, ram)
		}
	})
}

func TestACharacterMakesAContactWithTheCeilingThatItBumps(t *testing.T) {
	courses(t, func(c *course) {
		c.ground(incline(0)...)
		c.drop(40, -9, 0)
		block := c.add(solidBox, c.place(40, -40), velocity{}, solidFixed)
		contacts, bumps := ecs.EventsOf[systems.Contact](c.World).NewReader("test"), 0
		c.speed.Get(c.hero).Y = -500
		for range 20 {
			c.walk(0)
			touched := false
			for contact := range contacts.All() {
				touched = touched || geoPair(contact.A, contact.B) == geoPair(c.hero, block)
			}
			if equal(c, "a contact with its Ceiling", touched, c.character().Ceiling == block); touched {
				bumps++
			}
		}
		equal(c, "ticks at the ceiling: that of the bump, and the next, which starts from rest", bumps, 2)
	})
}

func TestCharactersAndCratesThatJostleOnHillsStayOutOfThem(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	courses(t, func(c *course) {
		c.ground(hills(600, 0, 0, 19, 8, 8, 24, 0, -10, 0, 600)...)
		var all []ecs.Entity
		for i := range 10 {
			all = append(all, c.add(c.shape, c.place(float32(30+i%5*24), float32(-40-i/5*20)), velocity{}, solidFalls, solidMass(solidIn(r, 1, 30))))
			if i%3 != 0 {
				c.SetValue(all[i], ecs.Value(components.Character{StepUp: float32(i)}))
			}
		}
		for n := range 240 {
			c.run(1)
			for i, e := range all {
				if c.hero = e; c.gap() < -0.01 || c.where().Y > 10 || c.where().Y < -250 {
					c.Fatalf("in tick %d, number %d is at %v, with a gap of %v", n, i, c.where(), c.gap())
				}
				if v := c.speed.Get(e); i%3 != 0 {
					if v.X = float32((n/40+i)%3-1) * 150; c.grounded() && r.IntN(30) == 0 {
						v.Y = -250
					}
				}
			}
		}
	})
}

func TestAPlainSolidSlidesOverTheJoinsOfPolygons(t *testing.T) {
	courses(t, func(c *course) {
		for _, degrees := range []float64{0, -20, -40} {
			c = c.again()
			c.ground(incline(degrees)...)
			c.hero = c.add(c.shape, c.place(20, -70), velocity{}, solidFalls)
			for !c.grounded() {
				c.walk(0)
			}
			for speed := c.speed.Get(c.hero).X + 60; c.where().X < 140; speed = c.speed.Get(c.hero).X {
				c.walk(speed)
				equal(c, "it has not been slowed", c.speed.Get(c.hero).X > speed-0.5, true)
			}
		}
	})
}

func TestAPlainSolidJumpsUpThroughOneWayCellsAndStandsOnThem(t *testing.T) {
	courses(t, func(c *course) {
		ledge := c.Spawn(ecs.Value(c.origin), ecs.Value(components.Walls{
			Columns: 3, CellWidth: 16, CellHeight: 16, Filled: []bool{true, true, true}, ShapeOf: []uint16{1, 1, 1}, Shapes: []components.CellShape{{OneWay: true}},
		}))
		c.hero = c.add(c.shape, c.place(10, 30), velocity{Y: -300}, solidFalls)
		c.run(60)
		for range 25 {
			c.within("its step", c.walk(60), 1, 0.01)
			c.within("its height", c.where().Y, -8, 0.01)
			equal(c, "its ground", c.gravity.Get(c.hero).Ground, ledge)
		}
	})
}

func TestCharactersMoveAlikeWithAnyNumberOfWorkers(t *testing.T) {
	play := func(workers int) uint64 {
		w := ecs.NewWorld(ecs.WithWorkers(workers))
		defer w.Close()
		collisions := systems.NewCollisions(w, 0)
		movement, solids := systems.NewMovement(w), systems.NewSolids(w, collisions)
		slope := components.CellShape{Polygons: []components.Polygon{polygon(0, 16, 16, 8, 16, 16)}}
		w.Spawn(ecs.Value(position{}), ecs.Value(components.Walls{
			Columns: 2200, CellWidth: 16, CellHeight: 16, Filled: slices.Repeat([]bool{true}, 2200), ShapeOf: slices.Repeat([]uint16{1}, 2200), Shapes: []components.CellShape{slope},
		}))
		for i := range 2200 {
			w.Spawn(ecs.Value(position{X: float32(16 * i)}), ecs.Value(velocity{X: float32(i%3*90 - 90)}), ecs.Value(solidShapes[i%3]), solidMass(0), solidFalls, ecs.Value(components.Character{StepUp: 9}))
		}
		for range 3 {
			movement.Update(tick)
			collisions.Update(tick)
			solids.Update(tick)
		}
		return w.Checksum()
	}
	equal(t, "checksum", play(3), play(1))
}
