// Rewrites float32 rows in place for SplitEngine.
#pragma once

#include "abi.cuh"
#include "ptx.cuh"

// Half precision has a narrow range, so each row is first scaled by the power of
// two that brings its largest element into [2^14, 2^15), and its Terms by the
// inverse. One warp takes a row, and one lane a slab.
__device__ __forceinline__ void split_rows_in_place(char* rows, Terms<float>* terms, i64 count,
                                                    i64 pitch) {
  constexpr int kDepth = kSlab / sizeof(float);
  using Floats = Pack<float, kDepth>;
  const i64 r = (i64{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  if (r >= count) return;
  Floats* const row = reinterpret_cast<Floats*>(rows + r * pitch);
  const int lane = threadIdx.x % kWarp, slabs = pitch / kSlab;

  float largest = 0;
  for (int s = lane; s < slabs; s += kWarp) {
    const Floats x = row[s];
#pragma unroll
    for (int k = 0; k < kDepth; k++) largest = fmax(largest, fabs(x.at[k]));
  }
  // Biased exponents; the floor keeps both factors finite for a row of zeros.
  const int exponent = max(int(ptx::warp_max(__float_as_uint(largest)) >> 23), 40);
  const float factor = __uint_as_float((2 * 127 + 14 - exponent) << 23);
  if (lane == 0) terms[r].scale *= __uint_as_float((exponent - 14) << 23);

  for (int s = lane; s < slabs; s += kWarp) {
    const Floats x = row[s];
    Floats words;
#pragma unroll
    for (int k = 0; k < kDepth; k += 2) {
      unsigned highs = 0, lows = 0;
#pragma unroll
      for (int h = 0; h < 2; h++) {
        const float scaled = x.at[k + h] * factor;
        const unsigned short high = ptx::to_half(scaled);
        highs |= unsigned{high} << 16 * h;
        lows |= unsigned{ptx::to_half(scaled - ptx::from_half(high))} << 16 * h;
      }
      words.at[k / 2] = __uint_as_float(highs);
      words.at[(kDepth + k) / 2] = __uint_as_float(lows);
    }
    row[s] = words;
  }
}
