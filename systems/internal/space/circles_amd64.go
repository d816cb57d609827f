//go:build !purego

package space

import "golang.org/x/sys/cpu"

// touch is touchPortably, though it may stop sooner. It takes at least one probe.
func (c *circles) touch(probes []probe, out []Pair) (left []probe, found int) {
	if !cpu.X86.HasAVX2 {
		return c.touchPortably(probes, out)
	}
	waiting, found := touchAVX2(c, &probes[0], len(probes), &out[0], len(out)-lanes, &packings)
	return probes[len(probes)-waiting:], found
}

// packings has, for each set of lanes, the order that brings those to the front. The
// middle quarters are swapped, since unpacking works in each half of a register.
var packings = func() (orders [1 << lanes][lanes]uint8) {
	for set := range orders {
		places := []uint8{0, 1, 4, 5, 2, 3, 6, 7}
		for lane := range uint8(lanes) {
			if set>>lane&1 != 0 {
				orders[set][places[0]], places = lane, places[1:]
			}
		}
	}
	return orders
}()

// It stops once it has found more than most.
//
//go:noescape
func touchAVX2(c *circles, probes *probe, n int, out *Pair, most int, orders *[1 << lanes][lanes]uint8) (waiting, found int)
