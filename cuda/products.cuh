// The two uses of a tile of kernel values: keeping them, and summing them.
#pragma once

#include "tile.cuh"

// out[r * stride + c] = K(row r of a, row c of b), for working sets and prediction.
//
// Grid: (tiles of b, tiles of a, jobs), or larger. A symmetric job computes the
// tiles on and above the diagonal, and mirrors them. The stride is even.
template <class Engine>
__device__ __forceinline__ void store_values(const Product& product, const Job* jobs) {
  using T = typename Engine::Value;
  __shared__ TileMemory<T> memory;

  const Job& job = jobs[blockIdx.z];
  const Window a{&job.a, int(blockIdx.y * kTile)};
  const Window b{&job.b, int(blockIdx.x * kTile)};
  if (!a.holds(0) || !b.holds(0) || (job.symmetric && b.first < a.first)) return;

  struct alignas(2 * sizeof(T)) Pair {
    T left, right;
  };
  T* const out = static_cast<T*>(job.out);
  const i64 stride = job.stride;
  const int a_count = a.count(), b_count = b.count();
  const bool mirror = job.symmetric && b.first > a.first;
  compute_tile<Engine>(memory, product, a, b, nullptr, [&](int i, const T(&values)[kPerThread]) {
    const Seat seat;
    const int r = a.first + seat.a(i);
#pragma unroll
    for (int j = 0; j < kPerThread; j += 2) {
      const int c = b.first + seat.b(j);
      if (r >= a_count || c >= b_count) continue;
      *reinterpret_cast<Pair*>(out + r * stride + c) = {values[j], values[j + 1]};
      if (mirror) {
        out[c * stride + r] = values[j];
        if (c + 1 < b_count) out[(c + 1) * stride + r] = values[j + 1];
      }
    }
  });
}

// The gradient update K(a, b) * weights, in float64, with no kernel value stored.
//
// Grid: (kUpdateLanes * tiles of a, jobs), or larger. Lane l takes every
// kUpdateLanes-th tile of b, and writes its part of the sum for row r of a to
// out[l * stride + r]; a lane with no tile writes nothing. Lanes let one problem
// fill the card, and blocks that run together share a's rows in the L2 cache.
// Leaving the parts for scan_variables to add keeps their order fixed.
template <class Engine>
__device__ __forceinline__ void sum_values(const Product& product, const Job* jobs) {
  using T = typename Engine::Value;
  __shared__ TileMemory<T> memory;

  const Job& job = jobs[blockIdx.y];
  const int lane = blockIdx.x % kUpdateLanes;
  const Window a{&job.a, int(blockIdx.x / kUpdateLanes * kTile)};
  Window b{&job.b, lane * kTile};
  if (!a.holds(0) || !b.holds(0)) return;

  Epilogue<T>& epilogue = memory.epilogue();
  for (; b.holds(0); b.first += kUpdateLanes * kTile) {
    compute_tile<Engine>(
        memory, product, a, b, job.weights, [&](int i, const T(&values)[kPerThread]) {
          const Seat seat;
          double sum = 0;
#pragma unroll
          for (int j = 0; j < kPerThread; j++) {
            sum = fma(epilogue.weights[seat.b(j)], static_cast<double>(values[j]), sum);
          }
          // Four neighbouring lanes of the warp hold the same row.
          sum += __shfl_xor_sync(kAllLanes, sum, 1);
          sum += __shfl_xor_sync(kAllLanes, sum, 2);
          if (seat.lane % 4 == 0) epilogue.row_sums[seat.warp_b / 32][seat.a(i)] = sum;
        });
    __syncthreads();  // every warp's row sums are in
    if (threadIdx.x < kTile && a.holds(threadIdx.x)) {
      double& out = static_cast<double*>(job.out)[lane * job.stride + a.first + threadIdx.x];
      double total = b.first == lane * kTile ? 0 : out;
#pragma unroll
      for (int w = 0; w < kWarpColumns; w++) total += epilogue.row_sums[w][threadIdx.x];
      out = total;
    }
  }
}
