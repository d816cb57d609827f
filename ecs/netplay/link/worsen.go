package link

import (
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// Worsen adds q to each direction of conn, in real time. It starts no goroutine: packets move
// during Send and Receive, so a game that calls them once a frame sees delays in whole frames.
// Close sends at once what is still held back, and closes conn.
func Worsen(conn netplay.Conn, q Quality) netplay.Conn {
	seed := rand.Uint64()
	return &worse{conn: conn, start: time.Now(), out: newWay(q, seed, 0), in: newWay(q, seed, 1)}
}

type worse struct {
	conn    netplay.Conn
	start   time.Time
	out, in way
	packet  [netplay.MaxPacket]byte
}

func (w *worse) Send(packet []byte) error {
	now := time.Since(w.start)
	if err := w.out.put(now, packet); err != nil {
		return err
	}
	w.flush(now)
	return nil
}

func (w *worse) Receive(buffer []byte) (int, error) {
	now := time.Since(w.start)
	w.flush(now)
	for i := 0; i < maxQueued && w.in.ended == nil; i++ {
		n, err := w.conn.Receive(w.packet[:])
		if n == 0 {
			w.in.ended = err
			break
		}
		w.in.ended = w.in.put(now, w.packet[:n])
	}
	return w.in.take(now, buffer)
}

func (w *worse) Close() error {
	w.flush(math.MaxInt64)
	w.out.ended = io.ErrClosedPipe
	return w.conn.Close()
}

// flush sends what is due. A failure is kept for the next Send.
func (w *worse) flush(now time.Duration) {
	for {
		n, _ := w.out.take(now, w.packet[:])
		if n == 0 {
			return
		}
		if err := w.conn.Send(w.packet[:n]); err != nil {
			w.out.ended = err
		}
	}
}
