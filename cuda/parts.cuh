// The parts into which a team (team.cuh) cuts a working set. Each function takes a block.
#pragma once

#include "board.cuh"
#include "smo.cuh"

constexpr int kPartSteps = 32;

// Orders the places so that each run of kPart holds neighbours: by the nearest of some
// seeds, and then by the distance to it. The seeds change with the cycle, so that no
// two variables stay apart. keys is shared room for the size, up to a power of two.
template <class T>
__device__ __forceinline__ void cut_parts(const Square<T>& set, const Board<T>& board, int cycle,
                                          u64* keys) {
  float nearest[kOwned] = {INFINITY, INFINITY, INFINITY, INFINITY};
  int cell[kOwned] = {};
#pragma unroll 4
  for (int part = 0; part < count_parts(set.size); part++) {
    const int seed = (part * kPart + cycle) % set.size;
    const Pack<T, kOwned> values = set.row(seed);
    const T itself = set.diagonal(seed);
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      const float distance = itself - 2 * values.at[e];  // squared, less the place's diagonal
      if (distance < nearest[e]) nearest[e] = distance, cell[e] = part;
    }
  }
  const int count = 1 << (32 - __clz(max(set.size, 1) - 1));
  for (int k = set.size + threadIdx.x; k < count; k += blockDim.x) keys[k] = ~0ull;
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    const u64 rank = u64(cell[e]) << 32 | order_key(nearest[e]);
    if (set.owns(e)) keys[set.first + e] = rank * (kPlaceBits + 1) + set.first + e;
  }
  sort_keys(keys, count);
  for (int k = threadIdx.x; k < set.size; k += blockDim.x) board.order[k] = keys[k] & kPlaceBits;
}

// The shared memory for one part at a time.
template <class T>
struct Part {
  alignas(16) T tile[kPart * kPart];
  int place[kPart];  // in the set
  double start[kPart], bound[kPart];
  alignas(16) T gradient[kPart];
  Smo<T, kWarp> smo;
  typename Square<T>::Term terms[kPart];

  __device__ __forceinline__ Square<T> square(int set_size, int index) const {
    return {tile, kPart, min(kPart, set_size - index * kPart)};
  }

  // Each loop loads before it stores, or the compiler would keep every load waiting
  // for the last store. A short part repeats its last variable.
  __device__ __forceinline__ void copy(const WorkingSet<T>& set, const Board<T>& board, int index) {
    for (int k = threadIdx.x; k < kPart; k += blockDim.x) {
      const int p = board.order[min(index * kPart + k, set.size - 1)];
      const double beta = board.beta[p], limit = set.bounds()[p];
      gradient[k] = board.head->rate * board.gradient[p];
      place[k] = p, smo.beta[k] = start[k] = beta, bound[k] = limit;
    }
    __syncthreads();  // the places are listed
    for (int k = threadIdx.x; k < kPart * kPart / kOwned; k += blockDim.x) {
      const T* const row = set.tile + place[kOwned * k / kPart] * set.stride;
      Pack<T, kOwned> values;
#pragma unroll
      for (int e = 0; e < kOwned; e++) values.at[e] = row[place[kOwned * k % kPart + e]];
      reinterpret_cast<Pack<T, kOwned>*>(tile)[k] = values;
    }
    __syncthreads();  // the tile is copied
  }

  // One warp takes the steps. Going on to half of the set's tolerance saves more cycles
  // than it costs.
  __device__ __forceinline__ void move(const WorkingSet<T>& set, const Board<T>& board, int index) {
    const T tolerance = board.head->rate * T(set.task.tolerance / 2);
    const int sides = set.problem.sides;
    copy(set, board, index);
    if (threadIdx.x >= kWarp) return;
    const Square<T> part = square(set.size, index);
    Pack<T, kOwned> slopes = part.owns(0) ? own(gradient) : Pack<T, kOwned>{};
    smo.run(part, bound, slopes.at, sides, tolerance, kPartSteps);
  }

  // Posts where the move leads, and its image. After this, the next move may begin.
  __device__ __forceinline__ void post(const Square<T>& set, const Board<T>& board, int index) {
    const Square<T> part = square(set.size, index);
    const auto place_of = [&](int e) { return place[part.first + e]; };
    double d[kOwned] = {};
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!part.owns(e)) continue;
      board.goal[place_of(e)] = smo.beta[part.first + e];
      d[e] = smo.beta[part.first + e] - start[part.first + e];
    }
    Pack<T, kOwned> image;
    set.multiply(d, place_of, terms, image);
    if (set.owns(0)) own(board.images + index * set.stride) = image;
  }
};
