//go:build !linux

package cpu

// newRegion returns zeroed memory, and a function that frees it.
func newRegion(size int64) ([]byte, func(), error) { return make([]byte, size), func() {}, nil }
