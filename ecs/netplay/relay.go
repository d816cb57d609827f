package netplay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// The limits of a relay.
const (
	defaultRooms  = 1000
	maxSpectators = 32
	// maxNewcomers is how many connections may be in no room. The oldest gives way.
	maxNewcomers = 4096
	// A connection has helloTime to ask for a seat, joinTime to get the match's state, and may be silent for silentTime.
	helloTime, joinTime, silentTime = 30 * time.Second, time.Minute, time.Minute
	codeLength, maxCode             = 26, 64
)

// RelayConfig sets a [Relay] up. The zero value is safe on the open network.
type RelayConfig struct {
	_ struct{}
	// AnyCode lets a room have any name, and not only one from [NewCode]. It is for loopback.
	AnyCode bool
	// MaxRooms is how many there may be at once; 0 is 1,000.
	MaxRooms int
	// Log hears of rooms and players, but never a room's code. It may be nil.
	Log *slog.Logger
}

// Relay puts the input of each room's players in one order, and passes it on. It runs no
// game, so it serves any. Its methods may be called from any goroutine.
type Relay struct {
	config RelayConfig

	arriving sync.Mutex // so that Add does not wait for an Update
	arrived  []*member

	mu       sync.Mutex
	clock    time.Duration
	members  []*member
	rooms    []*room
	byCode   map[string]*room
	opened   int
	draining bool
}

// NewRelay returns a relay with no rooms. A transport calls [Relay.Add], and the program [Relay.Run].
func NewRelay(c RelayConfig) *Relay {
	c.MaxRooms, c.Log = cmp.Or(c.MaxRooms, defaultRooms), cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	return &Relay{config: c, byCode: map[string]*room{}}
}

// NewCode returns a name for a room that cannot be guessed. Whoever knows it can join.
func NewCode() string { return rand.Text() }

// NeedsCode is false with [RelayConfig.AnyCode]. A transport must then let in only this machine.
func (r *Relay) NeedsCode() bool { return !r.config.AnyCode }

// normal returns a code as a person may have typed it, in the form that names its room.
func (r *Relay) normal(code string) (string, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	made := len(code) >= codeLength && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
	if len(code) > maxCode || !made && !r.config.AnyCode {
		return "", fmt.Errorf("a room needs a code of %d to %d letters and digits from 2 to 7, such as netplay.NewCode makes", codeLength, maxCode)
	}
	return code, nil
}

// Add takes a connection that is for a room. The relay closes it in the end, and tells it why if it is refused.
func (r *Relay) Add(room string, conn Conn) {
	r.arriving.Lock()
	defer r.arriving.Unlock()
	r.arrived = append(r.arrived, &member{line: line{conn: conn}, relay: r, code: room, tokens: burst})
}

// Open makes a room for one match of some players, which waits until they come. Any other room
// is made by its first player. Each ends when its last player has left.
func (r *Relay) Open(room string, players int, about string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	code, err := r.normal(room)
	if err == nil && r.byCode[code] != nil {
		err = errors.New("the room is open already")
	} else if err == nil {
		if _, err = r.open(code, players, about); err == nil {
			r.byCode[code].awaited = true
		}
	}
	if err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return nil
}

func (r *Relay) open(code string, players int, about string) (*room, error) {
	switch {
	case players < 1 || players > MaxPlayers:
		return nil, fmt.Errorf("a room has from 1 to %d players, not %d", MaxPlayers, players)
	case len(about) > wire.MaxText:
		return nil, fmt.Errorf("what a room is about has up to %d bytes, not %d", wire.MaxText, len(about))
	case r.draining:
		return nil, errors.New("it is shutting down, and opens no new room")
	case len(r.rooms) >= r.config.MaxRooms:
		return nil, errors.New("it has all the rooms that it can")
	}
	r.opened++
	made := &room{relay: r, code: code, about: about, seats: make([]seat, players), log: r.config.Log.With("room", r.opened)}
	r.rooms, r.byCode[code] = append(r.rooms, made), made
	made.log.Info("room opened", "seats", players)
	return made, nil
}

// Update does all that is due after some more time. Tests call it in place of [Relay.Run].
func (r *Relay) Update(elapsed time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	elapsed = min(max(elapsed, 0), maxCatchUp)
	r.clock += elapsed
	r.admit()
	for _, m := range r.members {
		m.receive(elapsed)
	}
	r.rooms = slices.DeleteFunc(r.rooms, func(room *room) bool {
		room.update(elapsed)
		return room.ended
	})
	r.members = slices.DeleteFunc(r.members, (*member).gone)
}

func (r *Relay) admit() {
	r.arriving.Lock()
	defer r.arriving.Unlock()
	if len(r.arrived) == 0 {
		return
	}
	for _, m := range r.arrived {
		m.since, m.heard = r.clock, r.clock
	}
	r.members, r.arrived = append(r.members, r.arrived...), nil
	newcomers := 0
	for _, m := range slices.Backward(r.members) {
		if m.room == nil {
			if newcomers++; newcomers > maxNewcomers {
				m.drop()
			}
		}
	}
}

// Run updates the relay in real time. It returns when ctx ends, or after [Relay.Drain] when no
// room is left, and then closes every connection.
func (r *Relay) Run(ctx context.Context) {
	ticker := time.NewTicker(4 * time.Millisecond)
	defer ticker.Stop()
	for before := time.Now(); ctx.Err() == nil; {
		<-ticker.C
		now := time.Now()
		r.Update(now.Sub(before))
		if s := r.Stats(); s.Draining && s.Rooms == 0 {
			break
		}
		before = now
	}
	r.mu.Lock()
	r.draining = true
	r.admit()
	for _, m := range r.members {
		m.refuse("it is shutting down")
		m.drop()
	}
	r.mu.Unlock()
	r.Update(0)
}

// Drain refuses new rooms from now on, and lets those that there are end.
func (r *Relay) Drain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draining = true
}

// RelayStats is how a relay stands.
type RelayStats struct {
	_                  struct{}
	Rooms, Connections int
	Draining           bool
}

// Stats returns how the relay stands.
func (r *Relay) Stats() RelayStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return RelayStats{Rooms: len(r.rooms), Connections: len(r.members), Draining: r.draining}
}
