package components

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs"
)

// Register makes the stock components, [Camera] and [Inputs] known to a world by name, for
// prefab files, tools and [ecs.World.Load]. It takes none of the world's room for
// component types, and may be called more than once.
func Register(w *ecs.World) {
	ecs.Register[Animation](w)
	ecs.Register[Attachment](w)
	ecs.Register[Blend](w)
	ecs.Register[Bounded](w)
	ecs.Register[Camera](w)
	ecs.Register[CameraTarget](w)
	ecs.Register[Character](w)
	ecs.Register[Collider](w)
	ecs.Register[Emitter](w)
	ecs.Register[Gravity](w)
	ecs.Register[Inputs](w)
	ecs.Register[Legend](w)
	ecs.Register[Lifetime](w)
	ecs.Register[Parallax](w)
	ecs.Register[Polygon](w)
	ecs.Register[Position](w)
	ecs.Register[Rotation](w)
	ecs.Register[Solid](w)
	ecs.Register[Sprite](w)
	ecs.Register[Swept](w)
	ecs.Register[TileLayer](w)
	ecs.Register[Velocity](w)
	ecs.Register[Walls](w)
}

// The stock types must not gain MarshalText or UnmarshalText. The first would change
// their bytes in saves, and the second would stop JSON from reading their numbers.

// String returns the name of the constant.
func (e Edge) String() string { return nameOf(e, "Edge", "Despawn", "Wrap", "Bounce") }

// String returns the name of the constant.
func (l Layout) String() string {
	return nameOf(l, "Layout", "Orthogonal", "Isometric", "StaggerOddRows", "StaggerEvenRows", "StaggerOddColumns", "StaggerEvenColumns")
}

// String returns the name of the constant.
func (m BlendMode) String() string {
	return nameOf(m, "BlendMode", "BlendNormal", "BlendAdd", "BlendMultiply", "BlendScreen", "BlendOverlay", "BlendDarken", "BlendLighten",
		"BlendColorDodge", "BlendColorBurn", "BlendHardLight", "BlendSoftLight", "BlendDifference", "BlendExclusion")
}

func nameOf[T ~uint8](value T, kind string, names ...string) string {
	if int(value) >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, uint8(value))
	}
	return names[value]
}
