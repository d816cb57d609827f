package queue_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

func newQueue[T any](t *testing.T) *queue.Queue {
	typ, err := value.New(reflect.TypeFor[T](), new(value.Copier))
	if err != nil {
		t.Fatal(err)
	}
	return &queue.Queue{Type: typ}
}

func send(q *queue.Queue, events ...string) {
	for _, e := range events {
		*(*string)(q.Push()) = e
	}
}

func expectRead(t *testing.T, q *queue.Queue, r *queue.Reader, end uint64, want ...string) {
	t.Helper()
	var got []string
	for q.Unread(r, end) {
		got = append(got, *(*string)(q.Take(r)))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("read %q, want %q", got, want)
	}
}

func TestEachReaderGetsEveryEventInOrderAsTheRingWrapsGrowsAndShrinks(t *testing.T) {
	q, random := newQueue[string](t), rand.New(rand.NewPCG(1, 2))
	readers, unread := []*queue.Reader{q.Open("a"), q.Open("b")}, make([][]string, 2)
	for step := range 3000 {
		switch op := random.IntN(40); op {
		case 0, 1:
			n := random.IntN(len(unread[op]) + 1)
			expectRead(t, q, readers[op], q.End()-uint64(len(unread[op])-n), unread[op][:n]...)
			unread[op] = unread[op][n:]
		case 2:
			q.Shrink()
		case 3:
			if got, want := q.Pending(), max(len(unread[0]), len(unread[1])); got != want {
				t.Fatalf("%d are pending, want %d", got, want)
			}
		default:
			e := strconv.Itoa(step)
			send(q, e)
			unread[0], unread[1] = append(unread[0], e), append(unread[1], e)
		}
	}
}

func TestAReaderHoldsItsNameAndItsEventsFromOpenToClose(t *testing.T) {
	q := newQueue[string](t)
	r := q.Open("a")
	send(q, "early")
	cell := (*string)(q.At(0))
	if q.Open("a") != nil || !q.Heard() {
		t.Error("an open reader does not count")
	}
	q.Close(r)
	if q.Heard() || *cell != "" {
		t.Error("a closed reader still counts, or its event is still held")
	}
	again := q.Open("a")
	send(q, "late")
	expectRead(t, q, r, q.End())
	expectRead(t, q, again, q.End(), "late")
}

func TestRestoreGivesEachReaderItsBacklogAndAStrangerNone(t *testing.T) {
	q := newQueue[string](t)
	a := q.Open("a")
	send(q, "1")
	b := q.Open("b")
	many := slices.Repeat([]string{"2", "3", "4"}, 10)
	send(q, many...)
	var s queue.State
	q.Snapshot(&s)
	expectRead(t, q, a, q.End(), append([]string{"1"}, many...)...)
	expectRead(t, q, b, q.End(), many...)
	q.Shrink()
	stranger := q.Open("c")
	send(q, "lost")
	q.Restore(&s)
	expectRead(t, q, a, q.End(), append([]string{"1"}, many...)...)
	expectRead(t, q, b, q.End(), many...)
	expectRead(t, q, stranger, q.End())
}

func TestAnEventThatCannotBeClonedIsRefusedOnlyWhilePending(t *testing.T) {
	q := newQueue[*int](t)
	r := q.Open("a")
	*(**int)(q.Push()) = new(1)
	if q.CheckClonable() == nil {
		t.Error("a pending pointer was accepted")
	}
	q.Take(r)
	if err := q.CheckClonable(); err != nil {
		t.Error(err)
	}
}
