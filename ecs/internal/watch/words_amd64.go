//go:build !purego

package watch

// differingWords has a bit for each 8 bytes that differ. It needs only SSE2, which every amd64 has.
//
//go:noescape
func differingWords(a, b []byte) (words uint64)
