// Package components holds the stock components: plain data that packages
// systems and render act on. Lengths are in world units, which are pixels at a
// zoom of 1, with Y pointing down. Times are in seconds. Angles are in radians,
// clockwise from the X axis.
//
// Write them with keyed literals, since a later release may add fields.
package components
