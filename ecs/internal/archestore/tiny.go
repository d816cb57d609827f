//go:build tiny

package archestore

// The tag leaves Arche 64 types, so the limits would not hold. This stops the build.
var _ int = "Respawn cannot be built with -tags tiny"
