package loops_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/loops"
)

func TestLoopsEndOnceEachInAnyOrder(t *testing.T) {
	var o loops.Open
	a, b, c := o.Begin(), o.Begin(), o.Begin()
	if o.EndInnermost(b) || !o.End(b) || o.End(b) {
		t.Fatal("the middle loop must end through End, and only once")
	}
	if !o.EndInnermost(c) || !o.Any() {
		t.Fatal("the last loop must end, and leave the first open")
	}
	if !o.EndInnermost(a) || o.Any() || o.EndInnermost(a) {
		t.Fatal("the first loop must end once, and leave none open")
	}
	if next, d := o.Next(), o.Begin(); d != next || d <= c {
		t.Errorf("after loop %d, Next gave %d and Begin %d", c, next, d)
	}
}

func TestEndFromLeavesOnlyTheEarlierLoops(t *testing.T) {
	var o loops.Open
	outer, from := o.Begin(), o.Next()
	if o.EndFrom(from) {
		t.Error("it ended a loop that had not begun")
	}
	o.Begin()
	o.Begin()
	if !o.EndFrom(from) || !o.EndInnermost(outer) || o.Any() {
		t.Error("it must end the two inner loops, and no other")
	}
}
