// What every method does before and after it optimises a working set, with one block.
#pragma once

#include "square.cuh"

template <class T>
struct WorkingSet : Square<T> {
  using Square<T>::first, Square<T>::size, Square<T>::owns;
  const Task& task;
  const Problem& problem;

  __device__ __forceinline__ WorkingSet(const Task& task, const Job& tile)
      : Square<T>{static_cast<const T*>(tile.out), int(tile.stride),
                  int(task.problem->status->size)},
        task(task),
        problem(*task.problem) {}

  __device__ __forceinline__ int variable(int e) const { return problem.set[first + e]; }

  // The bounds by place, once loaded. Their memory has no other use until commit.
  __device__ __forceinline__ double* bounds() const { return problem.change; }

  // Fills in the thread's places of beta and the bounds, and its gradients.
  __device__ __forceinline__ void load(double* beta, T (&gradient)[kOwned]) const {
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!owns(e)) continue;
      const int v = variable(e);
      beta[first + e] = problem.beta[v];
      bounds()[first + e] = problem.bound[v];
      gradient[e] = centred_gradient(v);
    }
  }

  // A variable's gradient less the middle of its side's extremes, so that rounding
  // is small beside the gap. The result only steers: the true gradients are
  // updated from the change of beta, in float64.
  __device__ __forceinline__ double centred_gradient(int v) const {
    const int side = problem.sides == 2 && problem.bound[v] < 0;
    const Status& status = *problem.status;
    const double middle = (from_order_key(status.down[side]) - from_order_key(status.up[side])) / 2;
    return fabs(middle) < INFINITY ? problem.gradient[v] - middle : 0;  // or the side cannot move
  }

  // Stores the new beta, lists the changes, keeps the free variables, and zeroes the
  // extremes for scan.
  __device__ __forceinline__ void commit(const double (&beta)[kOwned], int steps) const {
    int v[kOwned], row[kOwned];
    bool changed[kOwned] = {}, free[kOwned] = {};
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!owns(e)) continue;
      v[e] = variable(e);
      row[e] = problem.set_row[first + e];
      changed[e] = beta[e] != problem.beta[v[e]];
      free[e] = beta[e] != 0 && beta[e] != problem.bound[v[e]];
    }
    const Rank changes = rank_flags(changed);  // also: the lists are read, and may be rewritten
    const Rank frees = rank_flags(free);
    const int dropped = max(0, frees.total - int(task.keep));
    int next_change = changes.before, next_kept = frees.before - dropped;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (!owns(e)) continue;
      if (changed[e]) {
        problem.changed_row[next_change] = row[e];
        problem.change[next_change++] = beta[e] - problem.beta[v[e]];
        problem.beta[v[e]] = beta[e];
      }
      const bool kept = free[e] && next_kept >= 0;
      problem.taken[v[e]] = kept;
      if (kept) {
        problem.set[next_kept] = v[e];
        problem.set_row[next_kept] = row[e];
      }
      next_kept += free[e];
    }
    if (threadIdx.x == 0) {
      *problem.status = {{}, {}, size, frees.total - dropped, changes.total, steps};
    }
  }

  // The same, for beta by place.
  __device__ __forceinline__ void commit_all(const double* beta, int steps) const {
    double own[kOwned];
#pragma unroll
    for (int e = 0; e < kOwned; e++) own[e] = owns(e) ? beta[first + e] : 0;
    commit(own, steps);
  }
};
