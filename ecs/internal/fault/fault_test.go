package fault_test

import (
	"errors"
	"io"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

func TestAnErrorHasItsKindItsCauseAndOnlyItsOwnText(t *testing.T) {
	err := fault.Limit("row %d: %w", 3, io.EOF)
	if !errors.Is(err, fault.ErrLimit) || !errors.Is(err, io.EOF) || errors.Is(err, fault.ErrCorruptSave) || err.Error() != "row 3: EOF" {
		t.Fatalf("got %q", err)
	}
}
