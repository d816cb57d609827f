//go:build linux || darwin || windows

package prefabs

import (
	"bytes"
	"syscall"
)

// comparer returns a func that reports whether a file surely holds some bytes. It does
// without package os, whose allocations would count against the game's frames.
func comparer(path string) func([]byte) bool {
	open, buffer := opener(path), make([]byte, 16<<10)
	return func(data []byte) bool {
		file, opened := open()
		if !opened {
			return false
		}
		defer func() { _ = syscall.Close(file) }()
		for rest := data; ; {
			n, err := syscall.Read(file, buffer)
			if err != nil || !bytes.HasPrefix(rest, buffer[:n]) {
				return false
			} else if n == 0 {
				return len(rest) == 0
			}
			rest = rest[n:]
		}
	}
}
