package savefile

import (
	"io"

	"github.com/natefinch/atomic"
)

// WriteFile replaces the file at path with the bytes of r, whole or not at all.
func WriteFile(path string, r io.Reader) error { return atomic.WriteFile(path, r) }
