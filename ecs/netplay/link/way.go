package link

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// maxQueued is the most packets that are on their way, or wait to be received, in one direction.
const maxQueued = 1024

// Quality describes each direction of a link, so a round trip takes twice Delay.
// The zero value is a perfect link.
type Quality struct {
	// A packet takes Delay, and up to Jitter more, so it may overtake another.
	Delay, Jitter time.Duration
	// The chances, from 0 to 1, that a packet is lost, and that one which is not arrives twice.
	Loss, Repeat float64
}

type flight struct {
	due    time.Duration
	packet []byte
}

// way is one direction of a link. Its owner tells it the time.
type way struct {
	quality Quality
	random  *rand.Rand
	flights []flight // by due, and then in the order of sending
	spare   [][]byte
	ended   error // why nothing more will be put, once that is so
}

func newWay(q Quality, seed, stream uint64) way {
	return way{quality: q, random: rand.New(rand.NewPCG(seed, stream))}
}

func (w *way) put(now time.Duration, packet []byte) error {
	switch {
	case w.ended != nil:
		return w.ended
	case len(packet) > netplay.MaxPacket:
		return fmt.Errorf("link: a packet has %d bytes, and the most is %d", len(packet), netplay.MaxPacket)
	case len(packet) == 0 || w.random.Float64() < w.quality.Loss:
		return nil
	}
	w.launch(now, packet)
	if w.random.Float64() < w.quality.Repeat {
		w.launch(now, packet)
	}
	return nil
}

func (w *way) launch(now time.Duration, packet []byte) {
	if len(w.flights) == maxQueued {
		return
	}
	f := flight{due: now + w.quality.Delay}
	if w.quality.Jitter > 0 {
		f.due += time.Duration(w.random.Int64N(int64(w.quality.Jitter)))
	}
	if last := len(w.spare) - 1; last >= 0 {
		f.packet, w.spare = w.spare[last], w.spare[:last]
	} else {
		f.packet, w.spare = make([]byte, 0, netplay.MaxPacket), slices.Grow(w.spare, len(w.flights)+1) // for when they have all arrived
	}
	f.packet = append(f.packet[:0], packet...)
	at := len(w.flights)
	for at > 0 && w.flights[at-1].due > f.due {
		at--
	}
	w.flights = slices.Insert(w.flights, at, f)
}

// take follows the rules of [netplay.Conn]'s Receive.
func (w *way) take(now time.Duration, buffer []byte) (int, error) {
	if len(w.flights) == 0 {
		return 0, w.ended
	}
	f := w.flights[0]
	if f.due > now {
		return 0, nil
	}
	w.flights = slices.Delete(w.flights, 0, 1)
	w.spare = append(w.spare, f.packet)
	return copy(buffer, f.packet), nil
}
