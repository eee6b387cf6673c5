package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

func preferHugePages(b []byte) {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	if len(b) >= skip+hugePage {
		_ = unix.Madvise(b[skip:][:(len(b)-skip)&^(hugePage-1)], unix.MADV_HUGEPAGE) // only a hint
	}
}

// Reserve returns zeroed memory that costs nothing until it is touched, and a
// function that frees it. It is outside the Go heap, where a cache of gigabytes
// would let as much garbage build up.
func Reserve(size int64) ([]byte, func(), error) {
	region, err := unix.Mmap(-1, 0, int(max(1, size)), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, nil, err
	}
	preferHugePages(region)
	return region[:size], func() { _ = unix.Munmap(region) }, nil // which fails only for a wrong address
}
