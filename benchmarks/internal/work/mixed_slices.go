package work

// The hand-written side is the floor: parallel slices for one known shape, with
// a row for each number and no generations, budgets or checks. A component that
// comes and goes is a flag.

type columns struct {
	shape      shape
	rows       []int32 // by number
	numbers    []int32 // by row
	positions  []position
	velocities []velocity
	lifetimes  []lifetime
	stats      []stats
	extra1     []extra1
	extra2     []extra2
	extra3     []extra3
	extra4     []extra4
	extra5     []extra5
	extra6     []extra6
	names      []name
}

func dropRow[T any](column *[]T, row int32) {
	s := *column
	s[row] = s[len(s)-1]
	*column = s[:len(s)-1]
}

func (c *columns) spawn(i int32) {
	at, v := start(i)
	c.rows[i] = int32(len(c.numbers))
	c.numbers, c.positions, c.velocities = append(c.numbers, i), append(c.positions, at), append(c.velocities, v)
	switch c.shape {
	case ten:
		c.extra1, c.extra2, c.extra3 = append(c.extra1, extra1{}), append(c.extra2, extra2{}), append(c.extra3, extra3{})
		c.extra4, c.extra5, c.extra6 = append(c.extra4, extra4{}), append(c.extra5, extra5{}), append(c.extra6, extra6{})
		fallthrough
	case four:
		c.lifetimes, c.stats = append(c.lifetimes, lifetime{}), append(c.stats, stats{})
	case pointed:
		c.names = append(c.names, label)
	}
}

func (c *columns) despawn(i int32) {
	row := c.rows[i]
	c.rows[c.numbers[len(c.numbers)-1]] = row
	dropRow(&c.numbers, row)
	dropRow(&c.positions, row)
	dropRow(&c.velocities, row)
	switch c.shape {
	case ten:
		dropRow(&c.extra1, row)
		dropRow(&c.extra2, row)
		dropRow(&c.extra3, row)
		dropRow(&c.extra4, row)
		dropRow(&c.extra5, row)
		dropRow(&c.extra6, row)
		fallthrough
	case four:
		dropRow(&c.lifetimes, row)
		dropRow(&c.stats, row)
	case pointed:
		dropRow(&c.names, row)
	}
}

func (c *columns) sum() uint64 { return digestAll(c.positions) }

func newSlices(s shape, n int) crowd {
	c := &columns{shape: s, rows: make([]int32, n)}
	fire, alight := make([]burning, n), make([]bool, n)
	return crowd{
		sum: c.sum,
		spawn: func(numbers []int32) {
			for _, i := range numbers {
				c.spawn(i)
			}
		},
		despawn: func(numbers []int32) {
			for _, i := range numbers {
				c.despawn(i)
			}
		},
		toggle: func() {
			for _, row := range c.rows {
				fire[row], alight[row] = burning{1, 2}, true
			}
			for _, row := range c.rows {
				alight[row] = false
			}
		},
	}
}

func slicesFilled(s shape, n int) *columns {
	c := &columns{shape: s, rows: make([]int32, n)}
	for i := range int32(n) {
		c.spawn(i)
	}
	return c
}

func slicesBatch(n int) Trial {
	c := slicesFilled(two, n)
	return Trial{Sum: c.sum, Run: func() {
		for i := range int32(n) {
			c.rows[i], c.numbers[i] = i, i
			c.positions[i], c.velocities[i] = start(i)
		}
	}}
}

func slicesAccess(n int) Trial {
	c, numbers := slicesFilled(two, n), shuffled(n, 1)
	return Trial{Sum: c.sum, Run: func() {
		for _, i := range numbers {
			c.positions[c.rows[i]].X++
		}
	}}
}

func slicesChunks(_ layout, n int) Trial {
	c := slicesFilled(two, n)
	return Trial{Run: func() { advance(c.positions, c.velocities) }, Sum: c.sum}
}

func slicesMovement(n int) Trial {
	c := slicesFilled(two, n)
	return Trial{Run: func() { integrate(c.positions, c.velocities, dt) }, Sum: c.sum}
}

// slicesTick respawns a bullet in the row where it died.
func slicesTick(n int) Trial {
	c := slicesFilled(four, n)
	for i := range n {
		c.positions[i], c.velocities[i], c.lifetimes[i] = muzzle, speed, firstLife(i)
	}
	return Trial{Sum: c.sum, Run: func() {
		lifetimes := c.lifetimes
		for i := range lifetimes {
			if lifetimes[i].Remaining -= dt; lifetimes[i].Remaining <= 0 {
				c.positions[i], c.velocities[i], lifetimes[i], c.stats[i] = muzzle, speed, fullLife, stats{}
			}
		}
		integrate(c.positions, c.velocities, dt)
	}}
}

// HeapTick is [RespawnTick] with one heap object for each bullet.
func HeapTick(n int) Trial {
	type bullet struct {
		at   position
		v    velocity
		life lifetime
		_    stats
	}
	bullets := make([]*bullet, n)
	for i := range bullets {
		bullets[i] = &bullet{at: muzzle, v: speed, life: firstLife(i)}
	}
	return Trial{
		Run: func() {
			for i, b := range bullets {
				if b.life.Remaining -= dt; b.life.Remaining <= 0 {
					b = &bullet{at: muzzle, v: speed, life: fullLife}
					bullets[i] = b
				}
				b.at.X += b.v.X * dt
				b.at.Y += b.v.Y * dt
			}
		},
		Sum: func() (sum uint64) {
			for _, b := range bullets {
				sum += digest(&b.at)
			}
			return sum
		},
	}
}
