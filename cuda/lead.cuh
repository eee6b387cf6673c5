// The block of a team (team.cuh) that holds the whole working set.
#pragma once

#include "board.cuh"
#include "smo.cuh"

// The rest of a cycle takes about as long as the fewest steps.
constexpr int kFewestLeadSteps = 32, kMostLeadSteps = 1024;

template <class T>
__device__ __forceinline__ void open_board(const WorkingSet<T>& set, const Board<T>& board) {
  Pack<T, kOwned> gradient = {};
  set.load(board.beta, gradient.at);
  if (set.owns(0)) own(board.gradient) = gradient;
  if (threadIdx.x == 0) *board.head = {0.5, kFewestLeadSteps};
}

// Takes the parts' joint move d if it lowers the objective, and adapts the next cycle.
//
// Parts that mend the same error overshoot together, which shows as a best length,
// -g.d / d.Kd, under 1. The rate follows that length, times 1.5 because a little
// overshoot speeds the slow directions. If the slope g.d promises less than the lead
// would have gained in the time, as under a kernel of low rank, its quota doubles.
template <class T>
__device__ __forceinline__ void join_moves(const WorkingSet<T>& set, const Board<T>& board) {
  const Square<T> images{board.images, set.stride, set.size};
  T image[kOwned] = {};
#pragma unroll(32 / sizeof(T))
  for (int part = 0; part < count_parts(set.size); part++) {
    const Pack<T, kOwned> values = images.row(part);
#pragma unroll
    for (int e = 0; e < kOwned; e++) image[e] += values.at[e];
  }
  double totals[2] = {};
  auto& [slope, curvature] = totals;
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    if (!set.owns(e)) continue;
    const double d = own(board.goal).at[e] - own(board.beta).at[e];
    slope += d * own(board.gradient).at[e];
    curvature += d * image[e];
  }
  reduce_block(totals, Add());
  if (set.owns(0) && slope + curvature / 2 < 0) {
    own(board.beta) = own(board.goal);
#pragma unroll
    for (int e = 0; e < kOwned; e++) own(board.gradient).at[e] += image[e];
  }
  if (threadIdx.x != 0) return;
  const double aim = curvature > 0 ? -1.5 * slope / curvature : INFINITY;
  auto& head = *board.head;
  head.rate = fmin(head.rate * fmin(fmax(aim, 0.5), 2.0), 1.0);
  const bool paid = -slope * head.quota >= head.fall * kFewestLeadSteps;
  head.quota = paid ? max(head.quota / 2, kFewestLeadSteps) : min(head.quota * 2, kMostLeadSteps);
}

// Takes the cycle's steps on the whole set. Fewer than the quota end the round.
template <class T, int Threads>
__device__ __forceinline__ void lead_steps(const WorkingSet<T>& set, const Board<T>& board,
                                           Smo<T, Threads>& smo) {
  __syncthreads();  // the head is written
  Pack<T, kOwned> gradient = {};
  if (set.owns(0)) own(smo.beta) = own(board.beta), gradient = own(board.gradient);
  const int most = min(int(set.task.max_steps) - board.head->steps, board.head->quota);
  const int steps =
      smo.run(set, set.bounds(), gradient.at, set.problem.sides, set.task.tolerance, most);
  double fall[1] = {};  // exact for a quadratic: the move times the mean gradient
#pragma unroll
  for (int e = 0; e < kOwned; e++) {
    const double back = set.owns(e) ? own(board.beta).at[e] - own(smo.beta).at[e] : 0;
    if (back != 0) fall[0] += back * (own(board.gradient).at[e] + gradient.at[e]) / 2;
  }
  if (set.owns(0)) own(board.beta) = own(smo.beta), own(board.gradient) = gradient;
  reduce_block(fall, Add());
  if (threadIdx.x != 0) return;
  auto& head = *board.head;
  head.fall = fall[0];
  head.steps += steps;
  head.goes_on = steps == head.quota;
}
