// Second-order SMO on a working set, with one block for each problem.
//
// A step takes the up variable i of least gradient, and the down variable j that
// promises the greatest fall of the objective, (gj - gi)^2 / eta, where
// eta = Kii + Kjj - 2 Kij. It moves beta_i up and beta_j down by (gj - gi) / eta,
// or as far as their bounds allow.
//
// Steps depend on each other, so their latency is all that matters: the state
// lives in registers, and a step has two barriers and reads two rows of the tile.
// Gradients are kept in T, less the middle of their side's extremes, so that
// rounding is small beside the gap. They only steer; beta is float64, and the true
// gradients are updated from its change.
#pragma once

#include "engines.cuh"
#include "select.cuh"

// A variable as its owner announces it.
template <class T>
struct alignas(16) Nominee {
  int place;
  T gradient;
  T curvature;  // Kii for i, and eta for j
  double room;  // how far it can move
};

// A block-wide choice of the variable with the greatest key. Two elections must
// alternate, so that each one's barrier protects the other's memory.
template <class T>
struct Election {
  struct alignas(8) Ballot {
    unsigned key, raised;
  };
  Ballot ballots[kMaxThreads / kWarp];
  Nominee<T> nominees[kMaxThreads / kWarp];

  // Sets winner to the nominee of the first thread with the greatest key, and
  // reports whether any thread raised the flag.
  __device__ __forceinline__ bool hold(unsigned key, const Nominee<T>& nominee, bool flag,
                                       Nominee<T>& winner) {
    const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
    const unsigned raised = __ballot_sync(kAllLanes, flag);
    if (lane == first_with_greatest(key)) {
      ballots[warp] = {key, raised};
      nominees[warp] = nominee;
    }
    __syncthreads();  // every warp's nominee is in
    const Ballot ballot = lane < int(blockDim.x / kWarp) ? ballots[lane] : Ballot{};
    winner = nominees[first_with_greatest(ballot.key)];
    return __ballot_sync(kAllLanes, ballot.raised != 0) != 0;
  }

  static __device__ __forceinline__ int first_with_greatest(unsigned key) {
    return __ffs(__ballot_sync(kAllLanes, key == ptx::warp_max(key))) - 1;
  }
};

// Keys of positive gains, as precise as 32 bits allow.
__device__ __forceinline__ unsigned gain_key(float violation, float eta) {
  return __float_as_uint(__fdividef(violation * violation, eta)) | 1;
}
__device__ __forceinline__ unsigned gain_key(double violation, double eta) {
  return static_cast<unsigned>(__double_as_longlong(violation * violation / eta) >> 32) | 1;
}

// Returns values[e]. Indexing them would move them out of registers.
template <class T>
__device__ __forceinline__ T element(const T (&values)[kOwned], int e) {
  static_assert(kOwned == 4);
  const T a = values[0], b = values[1], c = values[2], d = values[3];
  const T low = e & 1 ? b : a, high = e & 1 ? d : c;
  return e & 2 ? high : low;
}

// The kOwned variables of one thread.
template <class T>
struct Owned {
  T gradient[kOwned], diagonal[kOwned];
  double beta[kOwned], bound[kOwned];
  // Bit kOwned * side + e is set if variable e is on that side and can move so.
  unsigned up, down;

  __device__ __forceinline__ void classify(int e, int side, double value) {
    const unsigned bit = 1u << (kOwned * side + e);
    up = value != limit(e, true) ? up | bit : up & ~bit;
    down = value != limit(e, false) ? down | bit : down & ~bit;
  }

  __device__ __forceinline__ double limit(int e, bool rising) const {
    const double b = element(bound, e);
    return rising == (b > 0) ? b : 0;
  }

  __device__ __forceinline__ Nominee<T> nominee(int e, bool rising, T curvature) const {
    return {int(kOwned * threadIdx.x) + e, element(gradient, e), curvature,
            fabs(limit(e, rising) - element(beta, e))};
  }

  // A step that uses up the room lands on the bound exactly.
  __device__ __forceinline__ void move(const Nominee<T>& nominee, double step, bool rising,
                                       int side) {
    if (nominee.place / kOwned != int(threadIdx.x)) return;
    const int moved = nominee.place % kOwned;
    const double value = step == nominee.room ? limit(moved, rising)
                                              : element(beta, moved) + (rising ? step : -step);
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      const double old = beta[e];
      beta[e] = e == moved ? value : old;
    }
    classify(moved, side, value);
  }
};

// Runs SMO steps until the set's gap is under the tolerance, and counts them.
template <class T>
__device__ __forceinline__ int take_steps(Owned<T>& own, const Task& task, const Job& tile,
                                          int size) {
  __shared__ Election<T> first, second;
  constexpr T kMinCurvature = 1e-12;
  using Values = Pack<T, kOwned>;

  // Threads past the set read its first values, and ignore them.
  const int start = kOwned * threadIdx.x;
  const T* const column = static_cast<const T*>(tile.out) + (start < size ? start : 0);
  const int stride = tile.stride, sides = task.problem->sides, max_steps = task.max_steps;
  const T tolerance = task.tolerance;

  int steps = 0;
  // The sides take turns, until each in a row has had nothing to do.
  for (int side = 0, idle = 0; idle < sides && steps < max_steps; side ^= sides - 1) {
    const unsigned up = own.up >> kOwned * side, down = own.down >> kOwned * side;
    unsigned key = 0;
    int best = 0;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      const unsigned urgency = up >> e & 1 ? order_key(static_cast<float>(-own.gradient[e])) : 0;
      if (urgency > key) key = urgency, best = e;
    }
    Nominee<T> i, j;
    const bool any_up =
        first.hold(key, own.nominee(best, true, element(own.diagonal, best)), key != 0, i);
    const Values row_i = *reinterpret_cast<const Values*>(column + i.place * stride);

    key = 0;
    T best_eta = 1;
    bool unsolved = false;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      const T violation = own.gradient[e] - i.gradient;
      const bool violates = any_up && down >> e & 1 && violation > 0;
      const T eta = fmax(i.curvature + own.diagonal[e] - 2 * row_i.at[e], kMinCurvature);
      const unsigned gain = violates ? gain_key(violation, eta) : 0;
      if (gain > key) key = gain, best = e, best_eta = eta;
      unsolved |= violates && violation >= tolerance;
    }
    if (!second.hold(key, own.nominee(best, false, best_eta), unsolved, j)) {
      idle++;
      continue;
    }
    const Values row_j = *reinterpret_cast<const Values*>(column + j.place * stride);

    const double step =
        fmin(static_cast<double>((j.gradient - i.gradient) / j.curvature), fmin(i.room, j.room));
    own.move(i, step, true, side);
    own.move(j, step, false, side);
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      own.gradient[e] = fma(static_cast<T>(step), row_i.at[e] - row_j.at[e], own.gradient[e]);
    }
    idle = 0;
    steps++;
  }
  return steps;
}

// Optimises each task's working set, whose kernel values its tile job has stored.
// It lists the changes, keeps the free variables, and zeroes the extremes for scan.
//
// Grid: tasks. A block has at least size / kOwned threads. The tile's stride is a
// multiple of kOwned.
template <class T>
__device__ __forceinline__ void optimise(const Task* tasks, const Job* tiles) {
  const Task& task = tasks[blockIdx.x];
  const Job& tile = tiles[blockIdx.x];
  const Problem& problem = *task.problem;
  Status& status = *problem.status;
  const int size = status.size, first = kOwned * threadIdx.x;

  Owned<T> own{};
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    if (first + e >= size) continue;
    const int v = problem.set[first + e];
    own.beta[e] = problem.beta[v];
    own.bound[e] = problem.bound[v];
    own.diagonal[e] = static_cast<const T*>(tile.out)[(first + e) * (tile.stride + 1)];
    const int side = side_of(problem, own.bound[e]);
    const double middle = (from_order_key(status.down[side]) - from_order_key(status.up[side])) / 2;
    own.gradient[e] = problem.gradient[v] - middle;  // NaN on a side that cannot move
    own.classify(e, side, own.beta[e]);
  }

  const int steps = take_steps(own, task, tile, size);

  int variable[kOwned], row[kOwned];
  bool changed[kOwned] = {}, free[kOwned] = {};
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    if (first + e >= size) continue;
    variable[e] = problem.set[first + e];
    row[e] = problem.set_row[first + e];
    changed[e] = own.beta[e] != problem.beta[variable[e]];
    free[e] = own.beta[e] != 0 && own.beta[e] != own.bound[e];
  }
  const Rank changes = rank_flags(changed);  // also: the set is read, so it may be rewritten
  const Rank frees = rank_flags(free);
  const int dropped = max(0, frees.total - int(task.keep));
  int next_change = changes.before, next_kept = frees.before - dropped;
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    if (first + e >= size) continue;
    if (changed[e]) {
      problem.changed_row[next_change] = row[e];
      problem.change[next_change++] = own.beta[e] - problem.beta[variable[e]];
      problem.beta[variable[e]] = own.beta[e];
    }
    const bool kept = free[e] && next_kept >= 0;
    problem.taken[variable[e]] = kept;
    if (kept) {
      problem.set[next_kept] = variable[e];
      problem.set_row[next_kept] = row[e];
    }
    next_kept += free[e];
  }
  if (threadIdx.x == 0) status = {{}, {}, size, frees.total - dropped, changes.total, steps};
}
