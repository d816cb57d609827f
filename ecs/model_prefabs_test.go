package ecs_test

import (
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

type prefabSubject interface {
	// setPrefab gives a pool's components a value, after adding or dropping one kind.
	setPrefab(pool, value, toggled int) bool
}

// Kind 0 is the spawners', so it keeps its place and its value; toggling it means none.
func prefabActions() []action {
	return []action{
		{often{2, 1, 2, 0, 1}, func(p *player, pool int) { p.note("setPrefab", pool, p.setPrefab(pool, p.next(100), p.kind())) }},
	}
}

// prefabEdits has the values of each pool whose prefab has been replaced.
type prefabEdits map[int]map[int]int

func (edits prefabEdits) values(pool int) map[int]int {
	if edits[pool] != nil {
		return maps.Clone(edits[pool])
	}
	values := map[int]int{}
	for _, k := range modelPools[pool].kinds {
		values[k] = shown(k, prefabValue)
	}
	return values
}

func (edits prefabEdits) with(pool, value, toggled int) prefabEdits {
	values := edits.values(pool)
	if _, has := values[toggled]; has {
		delete(values, toggled)
	} else {
		values[toggled] = 0
	}
	for k := range values {
		values[k] = shown(k, value)
	}
	values[0] = prefabValue
	next := prefabEdits{}
	maps.Copy(next, edits)
	next[pool] = values
	return next
}

func (s *worldSubject) prefab(pool int) (prefab ecs.Prefab) {
	values := s.prefabs.values(pool)
	for _, k := range slices.Sorted(maps.Keys(values)) {
		prefab = append(prefab, s.kinds[k].value(values[k]))
	}
	return s.withSpares(prefab, modelPools[pool].spares...)
}

func (s *worldSubject) setPrefab(pool, value, toggled int) bool {
	before, p := s.prefabs, s.pools[pool]
	s.prefabs = before.with(pool, value, toggled)
	_, foreseen := s.w.CheckPools(ecs.PoolPlan{Name: p.Name(), Prefab: s.prefab(pool), Config: p.Config()})
	err := p.SetPrefab(s.prefab(pool))
	if (err == nil) != (foreseen == nil) {
		panic("CheckPools and SetPrefab disagree")
	}
	if err != nil {
		s.prefabs = before
	}
	return err == nil
}

func (m *model) setPrefab(pool, value, toggled int) bool {
	allowed := toggled == 0 || m.spares && slices.Contains(modelPools[pool].spares, toggled)
	if allowed {
		m.prefabs = m.prefabs.with(pool, value, toggled)
	}
	return allowed
}
