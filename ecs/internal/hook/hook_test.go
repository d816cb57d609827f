package hook_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/hook"
)

type list = hook.List[func() string]

func says(s string) func() string { return func() string { return s } }

func expectRun(t *testing.T, l list, want string) {
	t.Helper()
	got := ""
	for _, h := range l {
		if !h.Cancelled {
			got += h.Call()
		}
	}
	if got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
}

func TestAHookIsCancelledOnceAndTheRestStayInOrder(t *testing.T) {
	var l list
	l.Add(says("a"))
	b := l.Add(says("b"))
	l.Add(says("c"))
	expectRun(t, l, "abc")
	if !l.Cancel(b) || l.Cancel(b) {
		t.Error("only the first Cancel must report true")
	}
	if len(l) != 2 || b.Call != nil {
		t.Error("the cancelled hook or its callback is still held")
	}
	expectRun(t, l, "ac")
}

func TestARunSkipsTheHooksThatAreAddedOrCancelledDuringIt(t *testing.T) {
	var l list
	var a, c *hook.Hook[func() string]
	a = l.Add(func() string {
		l.Cancel(a)
		l.Cancel(c)
		l.Add(says("e"))
		return "a"
	})
	l.Add(says("b"))
	c = l.Add(says("c"))
	l.Add(says("d"))
	expectRun(t, l, "abd")
	expectRun(t, l, "bde")
}
