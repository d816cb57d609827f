package main

import (
	"cmp"
	"io"
)

// checkedWriter keeps the first error of its writes, for the callers that drop
// it: the CPU profiler, the tracer and package flag.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}
