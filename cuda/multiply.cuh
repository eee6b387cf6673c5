// The dense passes of linear models: rows, as the host stores them, times weights, in float64.
#pragma once

#include "abi.cuh"

constexpr int kMultiplyThreads = 256;
constexpr int kFunctionsPerWarp = 8;

// out[f * count + k] = the dot product of row index[k] of x and row f of w, which are `width` long.
// A row of x is multiplied by its scale, unless scales is null.
//
// A warp takes one row, so that its loads are coalesced, and uses each element for several
// functions. Its lanes always add in the same order, so a value does not depend on the other rows.
//
// Grid: (count / warps in a block, functions / kFunctionsPerWarp), both rounded up.
template <class T>
__device__ __forceinline__ void multiply(const T* x, const double* scales, i64 width,
                                         const int* index, i64 count, const double* w,
                                         i64 functions, double* out) {
  const int lane = threadIdx.x % kWarp;
  const i64 k = (i64{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  if (k >= count) return;  // the whole warp does
  const i64 row = index[k], first = i64{blockIdx.y} * kFunctionsPerWarp;
  double sums[kFunctionsPerWarp] = {};
  for (i64 j = lane; j < width; j += kWarp) {
    const double value = x[row * width + j];
#pragma unroll
    for (int f = 0; f < kFunctionsPerWarp; f++) {
      if (first + f < functions) sums[f] += value * w[(first + f) * width + j];
    }
  }
  const double scale = scales ? scales[row] : 1.0;
#pragma unroll
  for (int f = 0; f < kFunctionsPerWarp; f++) {
    if (first + f >= functions) break;
#pragma unroll
    for (int step = kWarp / 2; step > 0; step /= 2) {
      sums[f] += __shfl_xor_sync(kAllLanes, sums[f], step);
    }
    if (lane == 0) out[(first + f) * count + k] = scale * sums[f];
  }
}
