package ecs

import "iter"

// Query0 loops over the entities that its options match, and hands out no
// component. Make it once and keep it.
type Query0 struct{ query query }

// NewQuery0 returns a query. With no options it matches every entity.
func NewQuery0(w *World, options ...QueryOption) *Query0 { return &Query0{newQuery(w, options)} }

func (q *Query0) core() *query { return &q.query }

// All loops over the matching entities, as [Query1.All] does.
func (q *Query0) All() iter.Seq[Entity] { return q.query.all() }

func (q *query) all() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		var at cursor
		at.begin(q)
	runs:
		for at.next() {
			t, owners, i := at.table, entities(at.table.Rows.Owners()[:at.to]), at.from
			for holes := t.Rows.Holes(); i < len(owners) && (t.Rows.Holes() == holes || !t.HoleFrom(i)); i++ {
				if !yield(owners[i]) {
					break runs
				}
			}
			at.stopAt(i)
		}
		at.end()
	}
}

// Chunks calls fn with runs of matching entities, as [Query1.Chunks] does.
func (q *Query0) Chunks(fn func([]Entity)) {
	var at cursor
	for at.begin(&q.query); at.next(); {
		fn(at.entities())
	}
	at.end()
}

// Count returns how many entities a loop would visit now.
func (q *Query0) Count() int { return q.query.match.Count() }

// each calls fn for every entity of a bulk call, in a loop that a panic closes.
func (q *query) each(fn func(Entity)) {
	loop, returned := q.world.enter(), false
	defer func() { q.world.exit(loop, returned) }()
	for e := range q.all() {
		fn(e)
	}
	returned = true
}
