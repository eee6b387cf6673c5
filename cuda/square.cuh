// The kernel values of some variables among themselves. Thread t owns the kOwned
// places from kOwned * t on.
#pragma once

#include "collectives.cuh"

template <class T>
struct Square {
  const T* tile;  // whose stride is a multiple of kOwned
  int stride, size;
  int first = kOwned * threadIdx.x;

  __device__ __forceinline__ bool owns(int e) const { return first + e < size; }
  __device__ __forceinline__ T diagonal(int place) const { return tile[place * (stride + 1)]; }

  // The thread's part of a row. Past the set it has any values.
  __device__ __forceinline__ Pack<T, kOwned> row(int place) const {
    return *reinterpret_cast<const Pack<T, kOwned>*>(tile +
                                                     (place * stride + (owns(0) ? first : 0)));
  }

  struct alignas(2 * sizeof(T)) Term {
    int place;
    T weight;
  };

  // Sets image to the thread's part of Kd, and returns how many entries of d are not
  // zero. Each thread gives kOwned of them, and terms is shared room for those.
  template <class PlaceOf>
  __device__ __forceinline__ int multiply(const double (&d)[kOwned], PlaceOf place_of, Term* terms,
                                          Pack<T, kOwned>& image) const {
    bool moves[kOwned];
#pragma unroll
    for (int e = 0; e < kOwned; e++) moves[e] = d[e] != 0;
    const Rank rank = rank_flags(moves);  // also: the last call's terms are read
    int at = rank.before;
#pragma unroll
    for (int e = 0; e < kOwned; e++) {
      if (moves[e]) terms[at++] = {place_of(e), static_cast<T>(d[e])};
    }
    __syncthreads();  // the terms are listed

    image = {};
    // Many rows must be in flight for one multiprocessor to read at its full rate.
#pragma unroll(32 / sizeof(T))
    for (int k = 0; k < rank.total; k++) {
      const Pack<T, kOwned> values = row(terms[k].place);
#pragma unroll
      for (int e = 0; e < kOwned; e++)
        image.at[e] = fma(terms[k].weight, values.at[e], image.at[e]);
    }
    return rank.total;
  }
};
