package ecs

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// The kinds of error that a caller may need to tell apart, with [errors.Is].
var (
	// ErrUnknownPool is for a save that names a pool which the world lacks.
	ErrUnknownPool = fault.ErrUnknownPool
	// ErrUnknownType is for a name that no type in the world has, and for a saved
	// value that does not fit the type as it is now.
	ErrUnknownType = fault.ErrUnknownType
	// ErrCorruptSave is for a file that is cut short, damaged or no save at all.
	ErrCorruptSave = fault.ErrCorruptSave
	// ErrNewerSave is for a save in a format that is later than this release's.
	ErrNewerSave = fault.ErrNewerSave
	// ErrLimit is for a request past a limit, such as [MaxComponentTypes].
	ErrLimit = fault.ErrLimit
	// ErrInLoop is for a call that cannot run inside a loop or hook.
	ErrInLoop = fault.ErrInLoop
)

// failed gives an error the name of the package and of the call. Inside the
// package, errors have neither.
func failed(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ecs: %s: %w", call, err)
}

// check turns an error into a panic, for the calls that return none.
func check(err error) {
	if err != nil {
		panic("ecs: " + err.Error())
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
