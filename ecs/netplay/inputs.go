package netplay

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// MaxPlayers is the most seats in a match.
const MaxPlayers = wire.MaxSeats

// Seats is a resource that says who is in the game in this tick. All peers agree on the
// tick in which a player comes or goes. One who is not present has a zero input.
type Seats struct {
	_       struct{}
	Present [MaxPlayers]bool
}

// supplier is a local resource by which package input knows that a session fills a resource.
type supplier struct{ resource any }

// Supplies reports whether the running tick is a session's, which has filled the resource.
func (s *supplier) Supplies(resource any) bool { return s.resource == resource }

// inputs turns a game's input type into records and back, so that nothing else is generic.
type inputs struct {
	supplier *supplier
	resource any
	size     int
	shape    string // the type's fields and their kinds
	// take writes the input of a player of this machine.
	take func(player int, to []byte)
	// next writes what follows an input if the player changes nothing.
	next func(from, to []byte)
	// give puts a seat's record in the world.
	give func(seat int, record []byte)
}

func inputsOf[R ~[MaxPlayers]I, I any](w *ecs.World, take func(player int) I) (*inputs, error) {
	value := new(I)
	shape, err := shapeOf(reflect.TypeFor[I]())
	size := binary.Size(value)
	if err == nil && (size < 1 || size > wire.MaxInput) {
		err = fmt.Errorf("it has %d bytes, but must have from 1 to %d", size, wire.MaxInput)
	}
	if err != nil {
		return nil, fmt.Errorf("%T cannot be an input: %w", *value, err)
	}
	resource, seats := ecs.Resource[R](w), ecs.Resource[Seats](w)
	ecs.Register[supplier](w, ecs.Local())
	follower, follows := any(value).(interface{ Next() I })
	// These cannot fail, since the type and the sizes have been checked.
	encode := func(to []byte) { _, _ = binary.Encode(to, binary.LittleEndian, value) }
	decode := func(from []byte) { _, _ = binary.Decode(from, binary.LittleEndian, value) }
	return &inputs{
		supplier: ecs.Resource[supplier](w), resource: resource, size: size, shape: shape,
		take: func(player int, to []byte) {
			*value = take(player)
			encode(to)
		},
		next: func(from, to []byte) {
			if copy(to, from); follows {
				decode(from)
				*value = follower.Next()
				encode(to)
			}
		},
		give: func(seat int, record []byte) {
			decode(record[1:])
			(*resource)[seat], seats.Present[seat] = *value, record[0] != wire.Absent
		},
	}, nil
}

// shapeOf describes a type in which any bytes are a value that every platform treats alike.
func shapeOf(t reflect.Type) (shape string, err error) {
	switch t.Kind() {
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return t.Kind().String(), nil
	case reflect.Array:
		shape, err = shapeOf(t.Elem())
		return fmt.Sprintf("[%d]%s", t.Len(), shape), err
	case reflect.Struct:
		for f := range t.Fields() {
			field, err := shapeOf(f.Type)
			if err != nil {
				return "", fmt.Errorf("in %s, %w", f.Name, err)
			} else if !f.IsExported() && f.Name != "_" {
				return "", fmt.Errorf("its field %s is not exported", f.Name)
			}
			shape += f.Name + " " + field + ";"
		}
		return "{" + shape + "}", nil
	}
	return "", fmt.Errorf("%v is not a bool or an integer of a fixed size, such as int16", t)
}
