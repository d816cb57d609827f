// Package savefile reads and writes the bytes of a save, as docs/save-format.md
// describes them. A released version of the format must open for good, so a
// change to it needs a new version and a migration.
//
// The package may not know what a world, a table or an entity is: it carries
// their numbers, and package saves checks that those agree with each other.
//
// To save, turn Go values into bytes with an [Encoder], put those in a [World],
// and pass the result of [World.Encode] to [WriteFile]. To load, call [Read], and
// turn the bytes back into Go values with a [Decoder].
package savefile
