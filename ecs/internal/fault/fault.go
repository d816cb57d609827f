// Package fault holds the kinds of error that a caller of package ecs can tell
// apart. It may not know any other package of this module.
package fault

import (
	"errors"
	"fmt"
)

// The kinds. Package ecs exports and documents each.
var (
	ErrUnknownPool = errors.New("unknown pool")
	ErrUnknownType = errors.New("unknown type")
	ErrCorruptSave = errors.New("the save is corrupt")
	ErrNewerSave   = errors.New("the save has a newer format")
	ErrLimit       = errors.New("past a limit")
	ErrInLoop      = errors.New("inside a loop")
)

// New is fmt.Errorf for an error that is also of the given kind, whose own text
// is left out.
func New(kind error, format string, args ...any) error {
	return &kinded{kind, fmt.Errorf(format, args...)}
}

// HasKind reports whether err is of one of the kinds.
func HasKind(err error) bool {
	_, has := errors.AsType[*kinded](err)
	return has
}

// Limit is New for ErrLimit.
func Limit(format string, args ...any) error { return New(ErrLimit, format, args...) }

// Corrupt returns an ErrCorruptSave that says how the save disagrees with itself.
func Corrupt(format string, args ...any) error {
	return New(ErrCorruptSave, "the save is corrupt: "+format, args...)
}

type kinded struct {
	kind error
	error
}

func (e *kinded) Unwrap() []error { return []error{e.kind, e.error} }
