package render

import (
	"maps"
	"sync"
	"time"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/ecs"
)

// seat is the one system that Games keep in a schedule.
type seat struct {
	name    string
	sprites weak.Pointer[Sprites]
}

// seats is weak, so that it keeps no world alive.
var (
	seats     = map[weak.Pointer[ecs.Schedule]]seat{}
	seatsLock sync.Mutex
)

// takeSeat makes s the schedule's last system, in place of another Game's sprites.
func (s *Sprites) takeSeat(schedule *ecs.Schedule) {
	seatsLock.Lock()
	defer seatsLock.Unlock()
	maps.DeleteFunc(seats, func(key weak.Pointer[ecs.Schedule], _ seat) bool { return key.Value() == nil })
	key := weak.Make(schedule)
	if other := seats[key].sprites.Value(); other != nil {
		schedule.Remove(seats[key].name)
		other.teleports.Close()
		other.teleports, other.seated = nil, false
	}
	if s.seated = true; s.teleports == nil {
		s.listen(s.riders.World)
	}
	for i := range s.cameras { // they may have been put anywhere meanwhile
		s.cameras[i].last = s.cameras[i].now()
		s.cameras[i].before = s.cameras[i].last
	}
	name := "sprites"
	for t := range schedule.Timings() {
		if t.Name == "sprites" { // the program's own, which Remove would find first
			name = "render.Sprites"
		}
	}
	schedule.Add(name, s)
	seats[key] = seat{name, weak.Make(s)}
}

const (
	// A game has been away if Ebitengine has run this many frames without it,
	awayFrames = 3
	// or if one frame takes this long, and over twice as long as the one before.
	awayTime = 250 * time.Millisecond
)

// clock measures the real time from one Update to the next.
type clock struct {
	last   time.Time
	length time.Duration // of the frame that ended then
	frame  int64         // Ebitengine's count
}

// lap returns the time since the last lap, or at most step if the game has been away.
func (c *clock) lap(step time.Duration) time.Duration {
	before := *c
	if *c = (clock{last: time.Now(), frame: ebiten.Tick()}); before.last.IsZero() {
		return 0
	}
	c.length = c.last.Sub(before.last)
	if c.frame-before.frame > awayFrames || c.length > max(awayTime, 2*before.length) {
		return min(c.length, step)
	}
	return c.length
}
