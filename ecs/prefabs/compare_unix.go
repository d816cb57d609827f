//go:build linux || darwin

package prefabs

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// opener converts the path once, where unix.Open would allocate for it each time.
func opener(path string) func() (file int, opened bool) {
	name, here := []byte(path+"\x00"), unix.AT_FDCWD
	return func() (int, bool) {
		const flags = unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC
		file, _, errno := unix.Syscall(unix.SYS_OPENAT, uintptr(here), uintptr(unsafe.Pointer(&name[0])), flags) // it only reads name, which ends in a zero
		return int(file), errno == 0
	}
}
