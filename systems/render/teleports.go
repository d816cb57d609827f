package render

import (
	"fmt"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// usualTeleports is how many can wait before the queue has to grow.
const usualTeleports = 64

// listen names its reader after s, since a world may have several renderers.
func (s *Sprites) listen(w *ecs.World) {
	queue := ecs.EventsOf[components.Teleported](w)
	queue.Reserve(usualTeleports)
	s.teleports = queue.NewReader(fmt.Sprintf("render %p", s))
}

// readTeleports forgets where the teleported were. Drawing calls it too, for
// those that were sent between ticks.
func (s *Sprites) readTeleports() {
	if s.teleports == nil {
		return
	}
	for t := range s.teleports.All() {
		e := t.Entity
		if s.riders.World.Alive(e) {
			if i := e.Index(); i < len(s.tracks) {
				s.tracks[i].entity = ecs.Entity{}
			}
			s.riders.snap(e)
		}
		if e.IsZero() || s.targets.Has(e) {
			for i := range s.cameras {
				s.cameras[i].snapped = true
			}
		}
	}
}
