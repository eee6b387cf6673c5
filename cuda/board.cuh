// What the blocks of a team (team.cuh) tell each other about one working set.
#pragma once

#include "abi.cuh"

// It lies after the set's tile, and tileBytes in gpu/round.go allows for it. Each array
// is as long as the tile's stride.
template <class T>
struct Board {
  struct Head {
    T rate;       // by which the parts scale the gradient
    int quota;    // of the lead's steps in a cycle
    double fall;  // of the objective over the last cycle's
    int steps, goes_on;
  };
  static_assert(sizeof(Head) <= kBoardHead);
  Head* head;
  double *beta, *goal;  // by place: before the parts' moves, and after
  T* gradient;
  int* order;  // the places, a part at a time
  T* images;   // a row for each part: K times its move

  __device__ __forceinline__ explicit Board(const Job& tile)
      : head(reinterpret_cast<Head*>(static_cast<T*>(tile.out) + tile.stride * tile.stride)),
        beta(reinterpret_cast<double*>(head) + kBoardHead / sizeof(double)),
        goal(beta + tile.stride),
        gradient(reinterpret_cast<T*>(goal + tile.stride)),
        order(reinterpret_cast<int*>(gradient + tile.stride)),
        images(reinterpret_cast<T*>(order + tile.stride)) {}
};

__device__ __forceinline__ int count_parts(int size) { return (size + kPart - 1) / kPart; }

// The thread's part of an aligned array by place. It must own at least one.
template <class U>
__device__ __forceinline__ Pack<U, kOwned>& own(U* array) {
  return reinterpret_cast<Pack<U, kOwned>*>(array)[threadIdx.x];
}
