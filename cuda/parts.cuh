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
  double bound[kPart];
  Smo<T, kWarp> smo;
  typename Square<T>::Term terms[kPart];

  __device__ __forceinline__ Square<T> square(int set_size, int index) const {
    return {tile, kPart, min(kPart, set_size - index * kPart)};
  }

  // Copies the part, and has one warp take its steps. Going on to half of the set's
  // tolerance saves more cycles than it costs.
  __device__ __forceinline__ void move(const WorkingSet<T>& set, const Board<T>& board, int index) {
    const int* const places = board.order + index * kPart;
    const Square<T> part = square(set.size, index);
#pragma unroll 4
    for (int k = threadIdx.x; k < part.size * kPart; k += blockDim.x) {
      tile[k] = set.tile[places[k / kPart] * set.stride + places[min(k % kPart, part.size - 1)]];
    }
    const T rate = board.head->rate;
    T gradient[kOwned] = {};
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!part.owns(e)) continue;
      const int place = places[part.first + e];
      smo.beta[part.first + e] = board.beta[place];
      bound[part.first + e] = set.bounds()[place];
      gradient[e] = rate * board.gradient[place];
    }
    __syncthreads();  // the part is copied
    if (threadIdx.x >= kWarp) return;
    smo.run(part, bound, gradient, set.problem.sides, rate * T(set.task.tolerance / 2), kPartSteps);
  }

  // Posts where the move leads, and its image. After this, the next move may begin.
  __device__ __forceinline__ void post(const Square<T>& set, const Board<T>& board, int index) {
    const Square<T> part = square(set.size, index);
    const auto place_of = [&](int e) { return board.order[index * kPart + part.first + e]; };
    double d[kOwned] = {};
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!part.owns(e)) continue;
      const double goal = board.goal[place_of(e)] = smo.beta[part.first + e];
      d[e] = goal - board.beta[place_of(e)];
    }
    Pack<T, kOwned> image;
    set.multiply(d, place_of, terms, image);
    if (set.owns(0)) own(board.images + index * set.stride) = image;
  }
};
