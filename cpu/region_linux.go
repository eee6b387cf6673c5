package cpu

import "golang.org/x/sys/unix"

// newRegion returns zeroed memory that costs nothing until it is touched, and a
// function that frees it. It is outside the Go heap, where a cache of gigabytes
// would let as much garbage build up, and in huge pages, which fault in far faster.
func newRegion(size int64) ([]byte, func(), error) {
	region, err := unix.Mmap(-1, 0, int(max(1, size)), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, nil, err
	}
	if size >= 8<<20 {
		_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only a hint
	}
	return region[:size], func() { _ = unix.Munmap(region) }, nil // which fails only for a wrong address
}
