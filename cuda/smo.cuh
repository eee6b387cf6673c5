// Second-order SMO on a working set.
//
// A step takes the up variable i of least gradient, and the down variable j that
// promises the greatest fall of the objective, (gj - gi)^2 / eta, where
// eta = Kii + Kjj - 2 Kij. It moves beta_i up and beta_j down by (gj - gi) / eta,
// or as far as their bounds allow.
//
// Steps depend on each other, so only their latency matters. Each has two
// elections, with one barrier and one read of a row each, and no branches. A key
// carries its variable's place in its low bits, so that one maximum finds both.
// That leaves 11 bits to rank by, which is plenty; the step itself is exact.
#pragma once

#include "kernel_function.cuh"
#include "working_set.cuh"

constexpr unsigned kPlaceBits = kOwned * kMaxThreads - 1;

// A barrier for the Threads of a block that take the steps: all, or its first warp.
template <int Threads>
__device__ __forceinline__ void sync_steppers() {
  Threads == kWarp ? __syncwarp() : __syncthreads();
}

// A choice of the greatest key. Two elections must alternate, so that
// each one's barrier protects the other's memory.
template <class T, int Threads>
struct Election {
  struct alignas(8) Ballot {
    unsigned key, raised;
  };
  Ballot ballots[Threads / kWarp];
  T values[Threads];

  struct Result {
    int place;
    T value;    // that the winner's thread gave
    bool flag;  // whether any thread raised it
  };

  __device__ __forceinline__ Result hold(unsigned key, T value, bool flag, int size) {
    const unsigned lane = threadIdx.x % kWarp;
    Ballot all{ptx::warp_max(key), __ballot_sync(kAllLanes, flag)};
    if (Threads > kWarp && lane == 0) ballots[threadIdx.x / kWarp] = all;
    values[threadIdx.x] = value;
    sync_steppers<Threads>();  // every warp's ballot is in
    if (Threads > kWarp) {
      const Ballot ballot = ballots[min(lane, blockDim.x / kWarp - 1)];
      all = {ptx::warp_max(ballot.key), __ballot_sync(kAllLanes, ballot.raised != 0)};
    }
    // With no candidate, any place may win.
    const unsigned place = min(all.key & kPlaceBits, unsigned(size - 1));
    return {int(place), values[place / kOwned], all.raised != 0};
  }
};

// The leading bits of a number, which order as it does if it is not negative.
__device__ __forceinline__ unsigned leading_bits(float x) { return __float_as_uint(x); }
__device__ __forceinline__ unsigned leading_bits(double x) { return __double_as_longlong(x) >> 32; }

// Returns the value whose place is in a key. Indexing would take it out of registers.
template <class T>
__device__ __forceinline__ T named_by(unsigned key, const T (&values)[kOwned]) {
  static_assert(kOwned == 4);
  const T a = values[0], b = values[1], c = values[2], d = values[3];
  const T low = key & 1 ? b : a, high = key & 1 ? d : c;
  return key & 2 ? high : low;
}

// The shared memory for steps on up to kOwned * Threads variables.
template <class T, int Threads>
struct Smo {
  Election<T, Threads> first, second;
  alignas(16) double beta[kOwned * Threads];

  // Takes steps until the gap is under the tolerance, and counts them. Each thread has
  // filled in its places of beta and bound. It ends with a barrier.
  __device__ __forceinline__ int run(const Square<T>& set, const double* bound,
                                     T (&gradient)[kOwned], int sides, T tolerance, int max_steps);
};

template <class T, int Threads>
__device__ __forceinline__ int Smo<T, Threads>::run(const Square<T>& set, const double* bound,
                                                    T (&gradient)[kOwned], int sides, T tolerance,
                                                    int max_steps) {
  constexpr T kNever = 1e38;  // the gradient of a variable that cannot rise
  T diagonal[kOwned] = {};
  // Bit e says whether variable e can rise, can fall, and is on the side in turn.
  unsigned up = 0, down = 0, in_turn = 0;
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    if (!set.owns(e)) continue;
    const double b = beta[set.first + e], limit = bound[set.first + e];
    diagonal[e] = set.diagonal(set.first + e);
    up |= can_rise(b, limit) << e;
    down |= can_fall(b, limit) << e;
    in_turn |= (sides == 1 || limit > 0) << e;
  }
  const unsigned next_turn = sides == 1 ? 0 : ~0u;
  const auto bit_of = [&](int place) {
    return place / kOwned == int(threadIdx.x) ? 1u << place % kOwned : 0;
  };

  // Threads 0 and 1 store a step's two betas, once everyone has read the old ones.
  int steps = 0, moved = -1;
  double moved_beta = 0;
  // The sides take turns, until each in a row has had nothing to do.
  for (int idle = 0; idle < sides && steps < max_steps; in_turn ^= next_turn) {
    T offered[kOwned];
    unsigned key = 0;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      offered[e] = (up & in_turn) >> e & 1 ? gradient[e] : kNever;
      key = max(key, (~order_key(static_cast<float>(offered[e])) & ~kPlaceBits) | (set.first + e));
    }
    const auto i = first.hold(key, named_by(key, offered), false, set.size);
    const Pack<T, kOwned> row_i = set.row(i.place);
    const T kii = set.diagonal(i.place);
    const double bound_i = bound[i.place];
    if (moved >= 0) beta[moved] = moved_beta;

    key = 0;
    T worst = 0;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      const bool violates = (down & in_turn) >> e & 1 && gradient[e] > i.value;
      const T violation = violates ? gradient[e] - i.value : 0;
      const T eta = fmax(fma(T(-2), row_i.at[e], kii + diagonal[e]), T(kMinCurvature));
      offered[e] = violation * reciprocal(eta);
      key = max(key, (leading_bits(violation * offered[e]) & ~kPlaceBits) | (set.first + e));
      worst = fmax(worst, violation);
    }
    const auto j = second.hold(key, named_by(key, offered), worst >= tolerance, set.size);
    const Pack<T, kOwned> row_j = set.row(j.place);
    const double bound_j = bound[j.place], beta_i = beta[i.place], beta_j = beta[j.place];
    if (!j.flag || !(j.value > 0)) {
      idle++;
      moved = -1;
      continue;
    }

    const double top = bound_i > 0 ? bound_i : 0, bottom = bound_j < 0 ? bound_j : 0;
    const double room_i = top - beta_i, room_j = beta_j - bottom;
    const double room = room_i < room_j ? room_i : room_j, step = j.value < room ? j.value : room;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      gradient[e] = fma(static_cast<T>(step), row_i.at[e] - row_j.at[e], gradient[e]);
    }
    // A step that uses up the room lands on the bound exactly.
    const bool i_lands = step == room_i, j_lands = step == room_j;
    up = (up | bit_of(j.place)) & ~(i_lands ? bit_of(i.place) : 0);
    down = (down | bit_of(i.place)) & ~(j_lands ? bit_of(j.place) : 0);
    moved = threadIdx.x == 0 ? i.place : threadIdx.x == 1 ? j.place : -1;
    moved_beta =
        threadIdx.x == 0 ? (i_lands ? top : beta_i + step) : (j_lands ? bottom : beta_j - step);
    idle = 0;
    steps++;
  }
  sync_steppers<Threads>();  // the last step's betas are read
  if (moved >= 0) beta[moved] = moved_beta;
  sync_steppers<Threads>();  // and written
  return steps;
}

// Grid: tasks. A block has at least size / kOwned threads, and at most Threads.
template <class T, int Threads>
__device__ __forceinline__ void smo(const Task* tasks, const Job* tiles) {
  __shared__ Smo<T, Threads> memory;
  const WorkingSet<T> set(tasks[blockIdx.x], tiles[blockIdx.x]);
  T gradient[kOwned] = {};
  set.load(memory.beta, gradient);
  const int steps = memory.run(set, set.bounds(), gradient, set.problem.sides, set.task.tolerance,
                               set.task.max_steps);
  set.commit_all(memory.beta, steps);
}
