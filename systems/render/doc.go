// Package render draws a world with Ebitengine.
//
// By task:
//
//   - Put a world and a schedule on screen: [NewAtlas], [NewGame].
//   - Draw backgrounds, bars and text: [Canvas], [Pen], [NewFont].
//   - Draw a top-down level: [components.TileLayer], [components.Picture], [Game.SortByY].
//   - Paint and pick in the world: [Game].WorldOver, [Game.Position], [Game.ToWorld].
//   - Split the screen: [View].
//   - Teleport without gliding: [components.Teleported].
//   - Draw sprites from an ebiten.Game of your own: [NewSprites].
//   - Watch pools, systems and frames live: [NewOverlay].
//
// Everything but a [Font] comes from one atlas, and all goes out in large batches.
// Pixel art goes on whole pixels; what is turned or scaled smoothly does not.
// Nothing here allocates except to pass its own high-water mark, though
// Ebitengine does.
package render
