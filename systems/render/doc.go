// Package render draws a world with Ebitengine.
//
// By task:
//
//   - Put a world and a schedule on screen: [NewAtlas], [NewGame].
//   - Draw backgrounds, bars and text: [Canvas].
//   - Draw sprites from an ebiten.Game of your own: [NewSprites].
//   - Watch pools, systems and frames live: [NewOverlay].
//
// Everything comes from one atlas and goes out in large batches. Nothing here
// allocates except to pass its own high-water mark, though Ebitengine does.
package render
