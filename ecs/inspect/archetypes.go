package inspect

import (
	"math"
	"net/http"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
)

// maxArchetypes is the most in one answer.
const maxArchetypes = 500

type archetypeList struct {
	Total      int         `json:"total"`
	Archetypes []archetype `json:"archetypes"`
	// Types is all the components, of the archetypes that are left out too.
	Types []typeName `json:"types"`
}

type archetype struct {
	Components []string `json:"components"`
	Spares     []string `json:"spares"`
	Rows       int      `json:"rows"`
	Capacity   int      `json:"capacity"`
	RowBytes   int64    `json:"rowBytes"`
	Bytes      int64    `json:"bytes"`
}

func (in *Inspector) getArchetypes(r *http.Request) (any, error) {
	offset, err := number(r, "offset", 0, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	list, names := archetypeList{Archetypes: []archetype{}, Types: []typeName{}}, map[reflect.Type]string{}
	err = in.walk(r, func() error { return nil }, func(a ecs.Archetype, _ int) (rows, cost int) {
		row := archetype{[]string{}, []string{}, a.Len(), a.Cap(), int64(reflect.TypeFor[ecs.Entity]().Size()), 0}
		for t, spare := range a.Types() {
			if names[t] == "" {
				name := nameOf(t)
				names[t], list.Types = name.Name, append(list.Types, name)
			}
			if row.RowBytes += int64(t.Size()); spare {
				row.Spares = append(row.Spares, names[t])
			} else {
				row.Components = append(row.Components, names[t])
			}
		}
		if list.Total++; list.Total > offset && len(list.Archetypes) < maxArchetypes {
			row.Bytes = row.RowBytes * int64(row.Capacity)
			list.Archetypes = append(list.Archetypes, row)
		}
		return a.Len(), 8 * (len(row.Components) + len(row.Spares))
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// walkBudget is the work of one job of a walk, in units of looking at one row.
const walkBudget = 1 << 15

// walk has the game call begin, then visit for each archetype, over as many ticks as
// keep each job short. visit starts at a row, and returns how many rows it has dealt
// with and at what cost; it is called again for the rest. Entities may move between
// two jobs, so only a paused game gives exact results for a walk of several. After an
// error, visit may still be running.
func (in *Inspector) walk(r *http.Request, begin func() error, visit func(a ecs.Archetype, from int) (rows, cost int)) error {
	var world *ecs.World
	var next, row int
	job := func() (finished bool, _ error) {
		if world == nil {
			world = in.world
			if err := begin(); err != nil {
				return false, err
			}
		} else if world != in.world {
			return false, errOtherWorld
		}
		i, spent := 0, 0
		for a := range world.Archetypes() {
			for i == next {
				if spent >= walkBudget {
					return false, nil
				}
				rows, cost := visit(a, row)
				if row, spent = row+rows, spent+cost+1; row >= a.Len() {
					next, row = next+1, 0
				}
			}
			i++
		}
		return true, nil
	}
	for {
		if finished, err := ask(in, r, job); finished || err != nil {
			return err
		}
	}
}
