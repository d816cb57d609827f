//go:build !(linux || darwin || windows)

package prefabs

// comparer is never sure here, so every look at the file goes through package os.
func comparer(string) func([]byte) bool { return func([]byte) bool { return false } }
