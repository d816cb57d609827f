package savefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// maxNesting bounds how many pointers, slices and maps a value may lie within.
const maxNesting = 200

var errTooDeep = fault.Limit("%w", refusal(fmt.Sprintf("it nests more than %d deep; flatten it", maxNesting)))

// refusal says why something would not come back as it was, and what to do about
// it. Its text reads on from the path of that thing.
type refusal string

func (why refusal) Error() string {
	return "cannot be saved: " + string(why) + "; or leave it out with the field tag `ecs:\"shared\"` or `cbor:\"-\"`, or the type with ecs.NotSaved"
}

func unsavable(path, why string) error { return fmt.Errorf("%s %w", path, refusal(why)) }

func isRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// fieldError is an error inside a struct. Its path grows as the error is passed
// up, so that values with nothing wrong pay nothing for it.
type fieldError struct {
	error
	fields []string // the outermost comes first
}

func inField(f *field, err error) error {
	in, ok := errors.AsType[*fieldError](err)
	if !ok {
		in = &fieldError{error: err}
	}
	in.fields = slices.Insert(in.fields, 0, f.path)
	return in
}

// locate returns the path from root to the field where err arose, and the error
// that arose there. Four fields are enough to find the place.
func locate(root string, err error) (path string, cause error) {
	if in, ok := errors.AsType[*fieldError](err); ok {
		return root + strings.Join(in.fields[:min(4, len(in.fields))], ""), in.error
	}
	return root, err
}
