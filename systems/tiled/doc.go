// Package tiled loads levels made in the Tiled editor, saved as XML or as JSON.
// It links no Ebitengine, so a server can load them too.
//
//   - Put a level in a world: [Load] or [LoadFile]. Despawn [Level].Root to unload it.
//   - Get the pictures of several levels, for one atlas: [Pictures].
//   - Find spawn points, zones and paths: [Level].Objects.
//   - Say what else is a wall: [SolidLayer], [SolidProperty].
//   - Find the tile at a point, such as a ladder: [Tiles].
//   - Convert between points and cells: [Level.CellAt], [Level.CellCentre].
//   - Get one grid of all the walls, to find a way round them: [Level.Walls].
//
// Every file becomes a tree of elements in the shape of TMX (element.go), whether it
// is XML (xml.go) or JSON (json.go and convert.go), and the rest reads only those.
//
// A load has two steps. The first reads and checks every file, and makes a plan
// (map.go) without touching the world. The second spawns the plan (spawn.go).
//
// The tests compare the renderer's picture with that of Tiled's tmxrasterizer, in each
// orientation and render order. The pixels are equal, or within 3 of 255 where layers are
// tinted or translucent, except that turned hexagons are filtered otherwise. That program, at
// 1.8, has no parallax or blend modes, so those are tested against their formulas. The tests
// also have Tiled export each map as JSON, and require the same world.
package tiled
