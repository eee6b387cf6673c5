package cpu

import "github.com/svmgpu/svmgpu/internal/simd"

// transpose copies so many rows and columns of src into the columns and rows of dst.
func transpose[T simd.Float](dst []T, dstStride int, src []T, srcStride, rows, columns int) {
	r := 0
	for ; r+4 <= rows; r += 4 {
		from, to := src[r*srcStride:], dst[r:]
		a, b, c, d := from[:columns], from[srcStride:][:columns], from[2*srcStride:][:columns], from[3*srcStride:][:columns]
		for k := range a {
			out := to[k*dstStride : k*dstStride+4]
			out[0], out[1], out[2], out[3] = a[k], b[k], c[k], d[k]
		}
	}
	for ; r < rows; r++ {
		for k, value := range src[r*srcStride:][:columns] {
			dst[k*dstStride+r] = value
		}
	}
}
