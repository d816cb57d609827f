package inspect

import (
	"iter"
	"net/http"
	"reflect"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
)

// maxRelatives is the most children, targets or sources that are listed.
const maxRelatives = 100

type entityReport struct {
	ID         ecs.Entity `json:"id"`
	Pool       string     `json:"pool"`
	Enabled    bool       `json:"enabled"`
	Components []*node    `json:"components"`
	Parent     *relative  `json:"parent"`
	Children   relatives  `json:"children"`
	Targets    relatives  `json:"targets"`
	Sources    relatives  `json:"sources"`
}

type relatives struct {
	List []relative `json:"list"`
	More bool       `json:"more"`
}

type relative struct {
	ID   ecs.Entity `json:"id"`
	Pool string     `json:"pool"`
	Link *node      `json:"link,omitempty"`
}

func (in *Inspector) liveEntity(id string) (e ecs.Entity, err error) {
	if e.UnmarshalText([]byte(strings.ToLower(strings.TrimSpace(id)))) != nil {
		return e, bad("%q is not an entity, which looks like 12v3", clip(id))
	}
	if !in.world.Alive(e) {
		return e, missing("entity %v is not alive", e)
	}
	return e, nil
}

func (in *Inspector) getEntity(r *http.Request) (any, error) {
	id := r.URL.Query().Get("id")
	return ask(in, r, func() (*entityReport, error) {
		e, err := in.liveEntity(id)
		if err != nil {
			return nil, err
		}
		w, d := in.world, &describer{in: in}
		report := &entityReport{ID: e, Pool: poolName(w.PoolOf(e)), Enabled: w.Enabled(e), Components: []*node{}}
		for pointer := range w.Components(e) {
			report.Components = append(report.Components, d.root(reflect.ValueOf(pointer).Elem(), true))
		}
		if parent := w.Parent(e); !parent.IsZero() {
			report.Parent = &relative{ID: parent, Pool: poolName(w.PoolOf(parent))}
		}
		report.Children = d.relatives(func(yield func(ecs.Entity, any) bool) {
			w.Children(e)(func(child ecs.Entity) bool { return yield(child, nil) })
		})
		report.Targets, report.Sources = d.relatives(w.Targets(e)), d.relatives(w.Sources(e))
		d.expand()
		return report, nil
	})
}

// relatives lists entities, each with a pointer to its link's value if it has one.
func (d *describer) relatives(all iter.Seq2[ecs.Entity, any]) relatives {
	found := relatives{List: []relative{}}
	for e, link := range all {
		if found.More = len(found.List) == maxRelatives; found.More {
			break
		}
		r := relative{ID: e, Pool: poolName(d.in.world.PoolOf(e))}
		if link != nil {
			r.Link = d.root(reflect.ValueOf(link).Elem(), false)
		}
		found.List = append(found.List, r)
	}
	return found
}

// act does something to a live entity, and returns the entity to answer with.
type act func(*ecs.World, ecs.Entity) (ecs.Entity, error)

// action takes what a message calls it, such as "despawning".
func action(doing string, do act) func(*Inspector, *http.Request) (any, error) {
	return func(in *Inspector, r *http.Request) (any, error) {
		body, err := readBody[struct{ Entity string }](r)
		if err != nil {
			return nil, err
		}
		return ask(in, r, func() (map[string]ecs.Entity, error) {
			e, err := in.liveEntity(body.Entity)
			if err == nil {
				err = in.undoable(doing+" "+e.String(), func() (err error) {
					e, err = do(in.world, e)
					return err
				}, nil)
			}
			return map[string]ecs.Entity{"id": e}, err
		})
	}
}

func setEnabled(enabled bool) act {
	return func(w *ecs.World, e ecs.Entity) (ecs.Entity, error) {
		w.SetEnabled(e, enabled)
		return e, nil
	}
}

func despawn(w *ecs.World, e ecs.Entity) (ecs.Entity, error) {
	w.Despawn(e)
	return e, nil
}

func clone(w *ecs.World, e ecs.Entity) (ecs.Entity, error) {
	twin, made := w.Clone(e)
	if !made {
		return twin, refuse(http.StatusConflict, "there is no room for a clone of %v; raise the max of its pool", e)
	}
	return twin, nil
}
