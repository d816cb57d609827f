package link_test

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
)

const ms = time.Millisecond

func send(t *testing.T, conn netplay.Conn, from, to int) {
	t.Helper()
	for i := from; i < to; i++ {
		if err := conn.Send(binary.BigEndian.AppendUint16(nil, uint16(i))); err != nil {
			t.Fatal(err)
		}
	}
}

func arrived(conn netplay.Conn) (numbers []int, err error) {
	buffer := make([]byte, netplay.MaxPacket)
	for {
		if n, err := conn.Receive(buffer); n == 0 {
			return numbers, err
		}
		numbers = append(numbers, int(binary.BigEndian.Uint16(buffer)))
	}
}

func expect(t *testing.T, conn netplay.Conn, wantErr error, want ...int) {
	t.Helper()
	if got, err := arrived(conn); !slices.Equal(got, want) || !errors.Is(err, wantErr) {
		t.Fatalf("got %v and %v, want %v and %v", got, err, want, wantErr)
	}
}

func TestPacketsArriveAfterTheDelayAndBeforeTheEnd(t *testing.T) {
	a, b, l := link.New(link.Quality{Delay: 10 * ms}, 1)
	send(t, a, 0, 3)
	if err := a.Close(); err != nil {
		t.Fatal(err)
	}
	send(t, b, 0, 1)
	l.Advance(9 * ms)
	expect(t, b, nil)
	l.Advance(ms)
	expect(t, b, io.EOF, 0, 1, 2)
	expect(t, a, io.ErrClosedPipe)
	if a.Send([]byte{1}) == nil {
		t.Error("a closed end sent a packet")
	}
}

func TestFaultsFollowTheQualityAndTheSeed(t *testing.T) {
	run := func(seed uint64) []int {
		a, b, l := link.New(link.Quality{}, seed)
		l.Set(link.Quality{Jitter: 5 * ms, Loss: 0.25, Repeat: 0.1})
		send(t, b, 0, 1000)
		l.Advance(5 * ms)
		got, _ := arrived(a)
		return got
	}
	got := run(1)
	if !slices.Equal(got, run(1)) || slices.Equal(got, run(2)) {
		t.Error("the seed does not decide the faults")
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(got))))
	if repeats := len(got) - distinct; slices.IsSorted(got) || distinct < 700 || distinct > 800 || repeats < 50 || repeats > 100 {
		t.Errorf("%d of 1,000 arrived, with %d repeats; in order: %v", distinct, repeats, slices.IsSorted(got))
	}
}

func TestTheQueueAndThePacketsAreBounded(t *testing.T) {
	a, b, _ := link.New(link.Quality{}, 1)
	send(t, a, 0, 5000)
	if got, _ := arrived(b); len(got) != 1024 {
		t.Errorf("%d arrived", len(got))
	}
	if a.Send(make([]byte, netplay.MaxPacket+1)) == nil {
		t.Error("an oversized packet was sent")
	}
}

func TestAWarmLinkAllocatesNothing(t *testing.T) {
	a, b, l := link.New(link.Quality{Delay: 3 * ms, Loss: 0.1, Repeat: 0.1}, 1)
	send(t, a, 0, 20)
	buffer := make([]byte, netplay.MaxPacket)
	use := func() {
		for range 1000 {
			_ = a.Send(buffer)
			l.Advance(ms)
			for n := 1; n > 0; {
				n, _ = b.Receive(buffer)
			}
		}
	}
	use()
	if n := ecstest.Allocs(use); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestWorsenDelaysBothDirectionsAndFlushesAtClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b, _ := link.New(link.Quality{}, 1)
		a = link.Worsen(a, link.Quality{Delay: 10 * ms})
		send(t, a, 0, 2)
		send(t, b, 5, 7)
		expect(t, a, nil)
		expect(t, b, nil)
		time.Sleep(10 * ms)
		expect(t, a, nil, 5, 6)
		expect(t, b, nil, 0, 1)
		send(t, a, 2, 3)
		if err := a.Close(); err != nil {
			t.Fatal(err)
		}
		expect(t, b, io.EOF, 2)
	})
}
