package ecs_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// A server's world is mirrored into a client's, over a link that loses, delays
// and reorders packets.
//
// Watchers tell the server what has changed. Each packet holds whatever has
// changed since the last one that the client acknowledged. So a lost packet is
// made up for by the next, and one that has been overtaken can be ignored.
func Example_replication() {
	game := newNetGame(1)
	game.play(300)
	fmt.Println("while playing, the client is behind:", game.client.applied < game.server.world.Tick())

	game.server.resting = true
	game.play(60)
	fmt.Println("at rest, it has every unit:", game.client.world.Len() == game.server.world.Len())
	fmt.Println("and a packet holds", game.server.lastSent, "updates")

	game.server.wander(game.server.units[0])
	game.play(1)
	fmt.Println("after one unit moves, it holds", game.server.lastSent)
	// Output:
	// while playing, the client is behind: true
	// at rest, it has every unit: true
	// and a packet holds 0 updates
	// after one unit moves, it holds 1
}

const maxUnits, maxLag = 64, 8

// Every unit has a Tile, so one that gains or loses it has spawned or died.
type Tile struct{ X, Y int }

// Stalks comes and goes. Its handle means nothing in another world.
type Stalks struct{ Prey ecs.Entity }

// side is what the server and the client both have.
type side struct {
	world  *ecs.World
	pool   *ecs.Pool
	tiles  *ecs.Accessor[Tile]
	stalks *ecs.Accessor[Stalks]
}

func newSide() side {
	w := ecs.NewWorld()
	pool, err := ecs.NewPool(w, "unit", ecs.Prefab{ecs.Value(Tile{}), ecs.Spare[Stalks]()}, pools.Config{Warm: maxUnits, Max: maxUnits})
	if err != nil {
		log.Fatal(err)
	}
	return side{w, pool, ecs.NewAccessor[Tile](w), ecs.NewAccessor[Stalks](w)}
}

// packet brings a client up to where the server was after Tick ticks. A real
// game would encode it, the handles with Entity.AppendBinary.
type packet struct {
	Tick   uint64
	Tiles  []update[Tile]
	Stalks []update[Stalks]
}

type update[T any] struct {
	Of    ecs.Entity // the server's handle
	Tick  uint64
	Value T
	Gone  bool
}

// byIndex keeps a T for each Entity.Index.
type byIndex[T any] []T

func (s *byIndex[T]) at(e ecs.Entity) *T {
	for len(*s) <= e.Index() {
		*s = append(*s, *new(T))
	}
	return &(*s)[e.Index()]
}

// changeLog keeps the latest update for each index. That of a new entity
// replaces the death of the last one there, which the client can infer.
type changeLog[T any] struct {
	watcher *ecs.Watcher[T]
	latest  byIndex[update[T]]
}

func newChangeLog[T any](w *ecs.World) changeLog[T] {
	return changeLog[T]{ecs.NewWatcher[T](w), make(byIndex[update[T]], 0, 2*maxUnits)}
}

// appendSince notes the changes of this tick, and appends all that are later than acked.
func (l *changeLog[T]) appendSince(out []update[T], acked, tick uint64) []update[T] {
	for e, change := range l.watcher.Changes() {
		u := update[T]{Of: e, Tick: tick, Gone: change.New == nil}
		if !u.Gone {
			u.Value = *change.New
		}
		*l.latest.at(e) = u
	}
	for _, u := range l.latest {
		if u.Tick > acked {
			out = append(out, u)
		}
	}
	return out
}

type netServer struct {
	side
	random   *rand.Rand
	units    [maxUnits]ecs.Entity
	resting  bool
	tileLog  changeLog[Tile]
	stalkLog changeLog[Stalks]
	acked    uint64
	lastSent int
}

// Update is the gameplay, which knows nothing of the network.
func (s *netServer) Update(ecs.Tick) {
	for i := 0; i < 8 && !s.resting; i++ {
		unit := &s.units[s.random.IntN(maxUnits)]
		switch roll := s.random.IntN(8); {
		case !s.world.Alive(*unit):
			*unit, _ = s.pool.Spawn()
		case roll == 0:
			s.world.Despawn(*unit)
		case roll == 1:
			s.stalks.Remove(*unit)
		case roll < 4:
			s.stalks.Set(*unit, Stalks{Prey: s.units[s.random.IntN(maxUnits)]})
		default:
			s.wander(*unit)
		}
	}
}

func (s *netServer) wander(unit ecs.Entity) {
	if tile := s.tiles.Get(unit); tile != nil {
		tile.X, tile.Y = tile.X+1, s.random.IntN(10)
	}
}

func (s *netServer) write(p *packet) {
	p.Tick = s.world.Tick()
	p.Tiles = s.tileLog.appendSince(p.Tiles[:0], s.acked, p.Tick)
	p.Stalks = s.stalkLog.appendSince(p.Stalks[:0], s.acked, p.Tick)
	s.lastSent = len(p.Tiles) + len(p.Stalks)
}

type netClient struct {
	side
	twins   byIndex[twin] // by the server's index
	applied uint64
}

type twin struct{ remote, local ecs.Entity }

// local maps a server's handle to the client's, or to zero if its entity is dead.
func (c *netClient) local(remote ecs.Entity) ecs.Entity {
	if t := c.twins.at(remote); t.remote == remote {
		return t.local
	}
	return ecs.Entity{}
}

func (c *netClient) apply(p *packet) {
	if p.Tick <= c.applied {
		return
	}
	c.applied = p.Tick
	// Deaths come first, to make room in the pool.
	for _, u := range p.Tiles {
		if t := c.twins.at(u.Of); u.Gone || t.remote != u.Of {
			c.world.Despawn(t.local)
			*t = twin{}
		}
	}
	for _, u := range p.Tiles {
		if u.Gone {
			continue
		}
		t := c.twins.at(u.Of)
		if t.remote != u.Of {
			t.remote = u.Of
			t.local, _ = c.pool.Spawn()
		}
		c.tiles.Set(t.local, u.Value)
	}
	// References come last, when all that they may refer to is there.
	for _, u := range p.Stalks {
		if u.Gone {
			c.stalks.Remove(c.local(u.Of))
		} else {
			c.stalks.Set(c.local(u.Of), Stalks{Prey: c.local(u.Value.Prey)})
		}
	}
}

// badLink stands in for a network. It loses a third of what is sent, and delays
// the rest by less than maxLag ticks, each by its own amount.
type badLink[T any] struct {
	messages [maxLag]T
	due      [maxLag]uint64
}

// send returns this tick's message, for the caller to fill.
func (l *badLink[T]) send(now uint64, random *rand.Rand) *T {
	if random.IntN(3) > 0 {
		l.due[now%maxLag] = now + random.Uint64N(maxLag)
	}
	return &l.messages[now%maxLag]
}

func (l *badLink[T]) deliver(now uint64, receive func(*T)) {
	for i, due := range l.due {
		if due == now {
			receive(&l.messages[i])
		}
	}
}

type netGame struct {
	server   netServer
	client   netClient
	schedule *ecs.Schedule
	down     badLink[packet]
	up       badLink[uint64] // acknowledgements
}

func newNetGame(seed uint64) *netGame {
	s := newSide()
	g := &netGame{
		server:   netServer{side: s, random: rand.New(rand.NewPCG(seed, 0)), tileLog: newChangeLog[Tile](s.world), stalkLog: newChangeLog[Stalks](s.world)},
		client:   netClient{side: newSide(), twins: make(byIndex[twin], 0, 2*maxUnits)},
		schedule: ecs.NewSchedule(s.world, time.Second/60),
	}
	g.schedule.Add("gameplay", &g.server)
	for i := range g.down.messages {
		g.down.messages[i] = packet{Tiles: make([]update[Tile], 0, maxUnits), Stalks: make([]update[Stalks], 0, maxUnits)}
	}
	return g
}

func (g *netGame) play(ticks int) {
	for range ticks {
		g.schedule.Tick()
		now, random := g.server.world.Tick(), g.server.random
		g.server.write(g.down.send(now, random))
		g.down.deliver(now, g.client.apply)
		*g.up.send(now, random) = g.client.applied
		g.up.deliver(now, func(tick *uint64) { g.server.acked = max(g.server.acked, *tick) })
	}
}
