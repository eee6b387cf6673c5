// Decision values from a block of stored kernel values.
#pragma once

#include "abi.cuh"

// out[s * count + r] = sum of coef[k] * values[index[k] * stride + r] in float64,
// over k from start[s] to start[s + 1].
//
// Grid: (sums, count / blockDim.x rounded up). Sums vary fastest, so that blocks
// which run together find their rows' values in the L2 cache.
template <class T>
__device__ __forceinline__ void combine(const T* values, i64 stride, i64 count, const i64* start,
                                        const int* index, const double* coef, double* out) {
  const i64 r = i64{blockIdx.y} * blockDim.x + threadIdx.x, end = start[blockIdx.x + 1];
  if (r >= count) return;
  double sum = 0;
#pragma unroll 8
  for (i64 k = start[blockIdx.x]; k < end; k++) {
    sum = fma(coef[k], static_cast<double>(values[index[k] * stride + r]), sum);
  }
  out[blockIdx.x * count + r] = sum;
}
