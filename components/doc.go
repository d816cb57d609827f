// Package components holds the stock components: plain data that packages
// systems and render act on. A component does nothing by itself, so add the system
// that goes with it, named in parentheses below, to the schedule.
//
// By task:
//
//   - Place and turn: [Position], [Rotation]. Move: [Velocity] (Movement).
//   - Keep on a parent: [Attachment] (Follow). Keep in a region: [Bounded] (Bounds).
//   - Fire other entities: [Emitter] (Emitters). Expire: [Lifetime] (Lifecycle).
//   - Collide: [Collider], [Polygon], [Swept] (Collisions).
//   - Fall and stand: [Solid], [Gravity], [Walls], [Character] (Collisions and Solids).
//   - Be drawn by package render: [Sprite], [TileLayer]. Change frames:
//     [Animation] (Animation). Scroll at another speed: [Parallax]. Mix colours: [Blend].
//   - Describe pixels and animations, as loaders do: [Picture], [Clip], [ClipName], [Moment].
//   - Say what a layer's tiles are, such as ladders: [Legend] (package tiled).
//   - Choose what is on screen: [Camera], [CameraTarget] (CameraFollow).
//   - Read what the players do: [Inputs], [Input], [Actions] (package input).
//   - Do arithmetic that is the same on every platform: [Vec], [Sincos], [Atan2].
//   - Let a prefab file name these types: [Register].
//
// Lengths are in world units, which are pixels at a zoom of 1, with Y pointing
// down. Times are in seconds. Angles are in radians, clockwise from the X axis.
//
// Write them with keyed literals, since a later release may add fields.
package components
