package loops

import (
	"runtime"
	"strings"
)

// OnStack reports whether the caller runs inside a loop, or another goroutine waits
// inside one, as under iter.Pull. isLoop says whether a source file's functions are loops.
//
// A loop that cleaned up after a panic would need a defer, which stops its body from
// being inlined. So the stacks are all that tells it from one that is still running.
// They do not say which world a loop is over, and when in doubt the answer is yes.
func OnStack(isLoop func(file string) bool) bool {
	for _, all := range []bool{false, true} { // the first does not stop other goroutines
		for i, stack := range strings.Split(stacks(all), "\n\n") {
			heading, frames, _ := strings.Cut(stack, "\n")
			frames, _, _ = strings.Cut(frames, "\ncreated by ")
			// Another that is running or runnable is taken to have a world of its own.
			if (i == 0 || !strings.Contains(heading, "[runn")) && hasLoop(frames, isLoop) {
				return true
			}
		}
	}
	return false
}

func hasLoop(frames string, isLoop func(file string) bool) bool {
	for line := range strings.Lines(frames) {
		place, isPlace := strings.CutPrefix(line, "\t")
		if isPlace && isLoop(place[:max(0, strings.LastIndexByte(place, ':'))]) || strings.Contains(line, "frames elided") {
			return true
		}
	}
	return false
}

func stacks(all bool) string {
	for size := 16 << 10; ; size *= 4 {
		text := make([]byte, size)
		if n := runtime.Stack(text, all); n < size {
			return string(text[:n])
		}
	}
}
