// The last step of a product: from t (see Terms) to the kernel value.
#pragma once

#include "abi.cuh"
#include "ptx.cuh"

__device__ __forceinline__ float power_of_two(float t) { return ptx::exp2_approx(t); }
__device__ __forceinline__ double power_of_two(double t) { return exp2(t); }

template <class T, int N>
__device__ __forceinline__ void apply_kernel(T (&t)[N], int kind, int degree) {
  if (kind == kRbf) {
    // No clamp at 1: rounding errors then cancel, and a NaN shows.
#pragma unroll
    for (int j = 0; j < N; j++) t[j] = power_of_two(t[j]);
  } else if (kind == kPoly) {
#pragma unroll
    for (int j = 0; j < N; j++) {
      T power = 1;
#pragma unroll 1
      for (int bits = degree; bits != 0; bits /= 2) {
        if (bits % 2 != 0) power *= t[j];
        t[j] *= t[j];
      }
      t[j] = power;
    }
  } else if (kind == kSigmoid) {
#pragma unroll
    for (int j = 0; j < N; j++) t[j] = tanh(t[j]);
  }
}
