package scene

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// online is what a game has if it can be played online and recorded.
type online struct {
	// Seats says who is in the game in this tick. It is nil until [Base.AllowOnline].
	Seats *netplay.Seats
	// MostPlayers is how many seats there are.
	MostPlayers int
	// Net is nil unless a session runs the ticks. Only what paints may look at it.
	Net *netplay.Session

	listeners []func(*netplay.Session)
}

// AllowOnline promises that the game's systems know the players only by Inputs and Seats,
// and that its autopilot only reads the world, since a session calls it between ticks.
func (b *Base) AllowOnline(players int) {
	b.Seats, b.MostPlayers = ecs.Resource[netplay.Seats](b.World), players
}

// Seat returns that of this machine's player, or -1 if it only watches.
func (b *Base) Seat() int {
	if b.Net == nil {
		return 0
	}
	return b.Net.Status().Seat
}

// Connect hands the ticks and the input to a session.
func (b *Base) Connect(c netplay.Config) error {
	var last components.Input
	session, err := netplay.Start[components.Inputs](b.World, b.Schedule, func(int) components.Input {
		own := b.Take(0)
		if b.notice(own); !b.Manual {
			own = b.piloted(max(b.Seat(), 0), last, own)
		}
		last = own
		return own
	}, c)
	if err == nil {
		b.Follow(session)
	}
	return err
}

// Follow is for a session that has been started on the game's world.
func (b *Base) Follow(session *netplay.Session) {
	b.Net = session
	for _, listen := range b.listeners {
		listen(session)
	}
}

// Effects returns a queue of events that are each played once, however often their tick
// runs. when is [netplay.OnPredicted] or [netplay.OnConfirmed].
func Effects[T any](b *Base, name string, when func(*netplay.Session, func(T)), play func(T)) *ecs.Events[T] {
	ecs.Register[T](b.World, ecs.SaveAs(name))
	queue := ecs.EventsOf[T](b.World)
	queue.Reserve(64)
	reader := queue.NewReader(name)
	b.listeners = append(b.listeners, func(s *netplay.Session) { when(s, play) })
	b.System(name, func(ecs.Tick) {
		for event := range reader.All() {
			if b.Net == nil {
				play(event)
			}
		}
	})
	return queue
}
