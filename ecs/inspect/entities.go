package inspect

import (
	"cmp"
	"math"
	"net/http"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

const maxPage = 200

type entityList struct {
	Total    int         `json:"total"`
	Entities []entityRow `json:"entities"`
}

type entityRow struct {
	ID         ecs.Entity `json:"id"`
	Pool       string     `json:"pool"`
	Enabled    bool       `json:"enabled"`
	Components []string   `json:"components"`
}

// search counts the entities that pass a filter, and lists one page of them.
type search struct {
	world         *ecs.World
	pool          *ecs.Pool    // nil for any
	pools         int          // how many poolIn looks through
	component     reflect.Type // nil for any
	offset, limit int
	names         map[reflect.Type]string
	found         entityList
}

func (in *Inspector) getEntities(r *http.Request) (any, error) {
	offset, badOffset := number(r, "offset", 0, 0, math.MaxInt32-maxPage)
	limit, badLimit := number(r, "limit", 50, 0, maxPage)
	if err := cmp.Or(badOffset, badLimit); err != nil {
		return nil, err
	}
	pool, component := r.URL.Query().Get("pool"), r.URL.Query().Get("component")
	s := &search{offset: offset, limit: limit, names: map[reflect.Type]string{}, found: entityList{Entities: []entityRow{}}}
	if err := in.walk(r, func() error { return s.begin(in.world, pool, component) }, s.visit); err != nil {
		return nil, err
	}
	return s.found, nil
}

func (s *search) begin(w *ecs.World, pool, component string) (err error) {
	if s.world, s.pool = w, w.PoolNamed(pool); pool != "" && s.pool == nil {
		return missing("there is no entity pool named %q", clip(pool))
	}
	if s.pool != nil {
		s.pools = len(slices.Collect(w.Pools()))
	}
	if component != "" {
		s.component, err = typeNamed(w, component)
	}
	return err
}

// visit looks at rows one by one only where the archetype cannot answer for them all.
func (s *search) visit(a ecs.Archetype, from int) (rows, cost int) {
	rows = max(0, a.Len()-from)
	if rows == 0 {
		return 0, 0
	}
	costOfArchetype := 64 + s.pools
	someInPool, allInPool := s.poolIn(a)
	someHave, allHave := s.componentIn(a)
	switch {
	case !someInPool || !someHave:
		return rows, costOfArchetype
	case allInPool && allHave:
		for i := max(0, s.offset-s.found.Total); i < rows && len(s.found.Entities) < s.limit; i++ {
			s.list(a, a.Entity(from+i))
		}
		s.found.Total += rows
		return rows, costOfArchetype
	}
	rows = min(rows, walkBudget/8)
	for i := range rows {
		e := a.Entity(from + i)
		if (allInPool || s.world.PoolOf(e) == s.pool) && (allHave || s.world.HasType(e, s.component)) {
			if s.found.Total++; s.found.Total > s.offset && len(s.found.Entities) < s.limit {
				s.list(a, e)
			}
		}
	}
	return rows, costOfArchetype + rows
}

func (s *search) poolIn(a ecs.Archetype) (some, all bool) {
	if s.pool == nil {
		return true, true
	}
	others := false
	for p := range a.Pools() {
		some, others = some || p == s.pool, others || p != s.pool
	}
	return some, !others
}

func (s *search) componentIn(a ecs.Archetype) (some, all bool) {
	for t, spare := range a.Types() {
		if t == s.component {
			return true, !spare
		}
	}
	return s.component == nil, s.component == nil
}

func (s *search) list(a ecs.Archetype, e ecs.Entity) {
	row := entityRow{e, poolName(s.world.PoolOf(e)), s.world.Enabled(e), []string{}}
	for t, spare := range a.Types() {
		if s.names[t] == "" {
			s.names[t] = nameOf(t).Name
		}
		if !spare || s.world.HasType(e, t) {
			row.Components = append(row.Components, s.names[t])
		}
	}
	s.found.Entities = append(s.found.Entities, row)
}

func poolName(p *ecs.Pool) string {
	if p == nil {
		return ""
	}
	return p.Name()
}
