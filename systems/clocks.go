package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// clocks has the time of each system's kernel.Clock. It is a resource, so that
// long timers go on alike after a rollback or a load.
type clocks struct {
	Lifetimes, Emitters, Animations float64
	Played                          components.Moment `cbor:",omitempty"` // see package playtime
}

func clocksOf(w *ecs.World) *clocks {
	ecs.Register[clocks](w, ecs.SaveAs("respawn.clocks"))
	return ecs.Resource[clocks](w)
}
