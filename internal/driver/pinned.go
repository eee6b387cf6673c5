//go:build cuda && linux

package driver

// #include <cuda.h>
import "C"

import (
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

// AllocPinned returns n bytes of page-locked host memory, which the device copies to and from
// asynchronously and at full speed. The bytes are not cleared. It needs a current context, and the
// memory lasts until [FreePinned] or the end of that context.
func AllocPinned(n int) ([]byte, error) {
	if n == 0 {
		return nil, nil
	}
	var p unsafe.Pointer
	if status := C.cuMemAllocHost(&p, C.size_t(n)); status != C.CUDA_SUCCESS {
		return nil, fmt.Errorf("pinning %d bytes of host memory: %w", n, asResult(cu.Success, status))
	}
	return unsafe.Slice((*byte)(p), n), nil
}

// FreePinned frees b, which must start where a slice from [AllocPinned] does.
func FreePinned(b []byte) error {
	if cap(b) == 0 {
		return nil
	}
	return cu.MemFreeHost(unsafe.Pointer(unsafe.SliceData(b)))
}
