//go:build !linux

package memory

func preferHugePages([]byte) {}

// Reserve returns zeroed memory, and a function that frees it.
func Reserve(size int64) ([]byte, func(), error) { return make([]byte, size), func() {}, nil }
