package layout

import (
	"reflect"
	"slices"
)

// A stock type says how it is treated in the ecs tag of a blank field, so that this
// holds in every world, whatever has been registered there.
const (
	// Local is as the option of that name.
	Local = "local"
	// Unsummed leaves a value out of checksums, wherever it lies, and out of nothing else.
	Unsummed = "unsummed"
	// Own is for a struct of numbers that each player may change between ticks. See netplay's view.
	Own = "own"
)

// Marked reports whether t is a struct that has one of the marks above.
func (t *Type) Marked(mark string) bool {
	if t.Reflect.Kind() == reflect.Struct {
		for f := range t.Reflect.Fields() {
			if f.Name == "_" && slices.Contains(Options(f.Tag), mark) {
				return true
			}
		}
	}
	return false
}
