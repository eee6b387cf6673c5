// Package cuda holds the CUDA kernels: their sources, and nvcc's output for them.
package cuda

import _ "embed"

// Image is a fat binary of kernels.cu, rebuilt by "make cuda".
//
//go:embed kernels.fatbin
var Image string
