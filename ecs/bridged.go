package ecs

import (
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// This file has what ecstest, inspect and netplay see of a world beyond the API.

func init() {
	bridge.Unsummed = func(w any) map[string]uint64 { return unsummed(w.(*World)) }
	bridge.EachPart = func(w any, sum func(string, uint64, bool)) {
		eachPart(w.(*World), func(name string, piece uint64) { sum(name, piece, true) })
		eachOrder(w.(*World), func(name string, part uint64) { sum(name, part, false) })
	}
	bridge.OwnWords = func(w any, after int, found func(*uint32)) int {
		list := w.(*World).resources.list
		for _, r := range list[after:] {
			if !r.Local {
				ownWords(r.Reflect, r.At, found)
			}
		}
		return len(list)
	}
	bridge.GuardTicks = func(s any, guard func(func())) { s.(*Schedule).guard = guard }
	bridge.SumPools = func(w any) uint64 { return sumSetUp(w.(*World)) }
	bridge.ReserveSnapshot = func(w, s any) { reserveSnapshot(w.(*World), s.(*Snapshot)) }
}

func unsummed(w *World) map[string]uint64 {
	parts := map[string]uint64{}
	eachOrder(w, func(name string, part uint64) { parts[name] = part })
	for _, k := range w.queues {
		for i, n := 0, k.queue.Pending(); i < n && !k.Local; i++ {
			parts["events of "+k.Name] = k.packer.Hash(k.queue.At(i), 1, parts["events of "+k.Name])
		}
	}
	return parts
}

// eachOrder sums each handle with its place, so that no step waits for the one before.
func eachOrder(w *World, sum func(name string, part uint64)) {
	const apart = 0x9e3779b97f4a7c15
	var rows, ids, place uint64
	var at cursor
	for at.begin(&w.everything); at.next(); {
		for _, e := range at.entities() {
			place += apart
			rows += digest.Key(uint64(e.handle) + place)
		}
	}
	at.end()
	sum("the order of entities", rows)
	slots := &w.store.Slots
	for i, id := range slots.Freed() {
		ids += digest.Key(uint64(slots.Handle(id)) + uint64(i+1)*apart)
	}
	sum("the order of free IDs", ids)
}

// ownWords is sound since a type marked Own is made of numbers, at least one of four bytes.
func ownWords(t reflect.Type, at unsafe.Pointer, found func(*uint32)) {
	switch {
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Struct && t.Len() <= 16:
		for i := range t.Len() {
			ownWords(t.Elem(), unsafe.Add(at, uintptr(i)*t.Elem().Size()), found)
		}
	case t.Kind() != reflect.Struct || t.Size() == 0:
	case layout.Of(t).Marked(layout.Own):
		for words, i := unsafe.Slice((*uint32)(at), t.Size()/4), 0; i < len(words); i++ {
			found(&words[i])
		}
	default:
		for f := range t.Fields() {
			ownWords(f.Type, unsafe.Add(at, f.Offset), found)
		}
	}
}

func sumSetUp(w *World) (sum uint64) {
	for p := range w.Pools() {
		sum += digest.Mix(p.nameHash, uint64(p.Config().Max), uint64(p.Config().Overflow))
		for i := range p.prefab {
			c := &p.prefab[i]
			k, spare := w.types.inColumn(c).known, c.In[p.home.Index].Spare()
			if spare != 0 {
				sum += digest.Mix(p.nameHash, k.nameHash)
			}
			if spare&p.absent == 0 && !k.Local {
				sum += k.packer.Hash(c.Row(c.Form(value.AsGiven)), 1, digest.Mix(p.nameHash, k.nameHash))
			}
		}
	}
	return sum
}

func reserveSnapshot(w *World, s *Snapshot) {
	s.state.Slots.Reserve(w.store.Slots.Cap() - 1)
	for i, t := range w.store.Tables {
		t.Reserve(&s.state.Tables[i])
	}
	for i, k := range w.queues {
		if !k.Local {
			k.queue.ReserveState(&s.state.Queues[i])
		}
	}
	for i, state := range w.linked { // a copy of every ID's links leaves room for them
		state.Snapshot(s.state.Linked[i], w.store.Slots.Cap())
		state.Snapshot(s.state.Linked[i], w.store.Slots.Span())
	}
	for i, r := range w.resources.list {
		if copied := s.state.Resources[i].Value; copied.Len > 0 && r.Reflect.Kind() == reflect.Struct {
			reserveFields(r.Value(copied.Base), r.Value(r.At))
		}
	}
}

// reserveFields gives each exported slice of a struct's copy the capacity that the original has.
func reserveFields(copied, original reflect.Value) {
	for i := range copied.NumField() {
		if field := copied.Field(i); field.Kind() == reflect.Slice && field.CanSet() {
			field.Grow(max(0, original.Field(i).Cap()-field.Len()))
		}
	}
}
