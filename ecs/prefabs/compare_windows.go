package prefabs

import "syscall"

// opener converts the path once, where syscall.Open would allocate for it each time.
func opener(path string) func() (file syscall.Handle, opened bool) {
	name, _ := syscall.UTF16PtrFromString(path) // the file has been read by this name
	return func() (syscall.Handle, bool) {
		const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE // so that an editor can save meanwhile
		file, err := syscall.CreateFile(name, syscall.GENERIC_READ, share, nil, syscall.OPEN_EXISTING, syscall.FILE_ATTRIBUTE_NORMAL, 0)
		return file, err == nil
	}
}
