package neon

import (
	"image/color"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/systems/render"
)

var linkFace = NewTypeface(22)

// PaintLink shows how a match online is going, and reports whether it has yet to begin. s may be nil.
func PaintLink(c *render.Canvas, s *netplay.Session) (waiting bool) {
	if s == nil {
		return false
	}
	status := s.Status()
	if !status.Playing {
		c.Rect(0, scene.Height/2-40, scene.Width, 130, color.NRGBA{R: 5, G: 6, B: 16, A: 235})
		scoreFace.PaintCentred(c, scene.Height/2-24, White, "WAITING FOR PLAYERS")
		Note.Pen(c, 395, scene.Height/2+32, Gold).Int(status.Waiting).Text(" to come")
	} else if status.Received > 0 {
		linkFace.Pen(c, 34, scene.Height-28, White).Text("ROUND TRIP ").Int(int(status.RoundTrip.Milliseconds())).Text(" ms")
		linkFace.Pen(c, 770, scene.Height-28, White).Text("ROLLBACK ").Int(status.Rollback)
	}
	return !status.Playing
}
