package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func TestNoStockSystemTouchesADisabledEntity(t *testing.T) {
	w, s := wild(t, 60, rand.New(rand.NewPCG(7, 8)).Float32)
	var off []ecs.Entity
	for e := range w.Entities() {
		if e.Index()%3 == 0 || e.Index()%5 == 0 {
			w.SetEnabled(e, false)
			off = append(off, e)
		}
	}
	describe := func() (text string) {
		for _, e := range off {
			for c := range w.Components(e) {
				text += fmt.Sprintln(e, c)
			}
		}
		return text
	}
	for _, e := range off { // a parent's death would reach it
		ecs.NewAccessor[lifetime](w).Remove(w.Parent(e))
		ecs.NewAccessor[components.Bounded](w).Remove(w.Parent(e))
	}
	for _, row := range ecs.NewQuery1[collider](w, ecs.IncludeDisabled()).All() {
		row.Get().Layer, row.Get().Mask = 1, 1
	}
	before, contacts, count := describe(), ecs.EventsOf[systems.Contact](w).NewReader("test"), 0
	for range 70 {
		s.Tick()
		for c := range contacts.All() {
			count++
			equal(t, "a contact with the disabled", slices.Contains(off, c.A) || slices.Contains(off, c.B), false)
		}
	}
	equal(t, "the disabled", describe(), before)
	equal(t, "the others collide", count > 0, true)
}

func TestTheChildrenOfADisabledParentGoOnFollowingIt(t *testing.T) {
	w := ecs.NewWorld()
	chain := []ecs.Entity{w.Spawn(ecs.Value(position{X: 100}))}
	for i := range 3 {
		chain = append(chain, w.Spawn(ecs.Value(position{Y: 7}), ecs.Value(components.Attachment{X: 10})))
		ok(t, w.SetParent(chain[i+1], chain[i]))
	}
	w.SetEnabled(chain[0], false)
	w.SetEnabled(chain[2], false)
	systems.NewFollow(w).Update(tick)
	for i, want := range []position{{X: 100}, {X: 110}, {Y: 7}, {X: 10, Y: 7}} {
		near(t, fmt.Sprint("link ", i), get[position](w, chain[i]), want)
	}
}

func TestAGunOnADisabledShipFiresFromWhereItStands(t *testing.T) {
	w := ecs.NewWorld()
	shots := newPool(t, w, "shot", pools.Config{}, ecs.Value(position{}), ecs.Value(frozen{}))
	ship := w.Spawn(ecs.Value(position{X: 100}), ecs.Value(velocity{X: 600}))
	gun := w.Spawn(ecs.Value(position{}), ecs.Value(components.Attachment{X: 10}), ecs.Value(components.Emitter{Pool: shots, Interval: 1.0 / 240}))
	ok(t, w.SetParent(gun, ship))
	w.SetEnabled(ship, false)
	systems.NewEmitters(w).Update(tick)
	equal(t, "shots", shots.Stats().Live, 4)
	for _, row := range ecs.NewQuery1[position](w, ecs.With[frozen]()).All() {
		near(t, "a shot", *row.Get(), position{X: 110})
	}
}
