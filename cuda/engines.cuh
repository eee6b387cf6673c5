// Engines multiply one slab of a tile's rows. They differ in arithmetic only:
// all read the same shared memory and leave their sums in the same registers.
//
// The block's 8 warps form a 2 x 4 grid, each on 64 rows of A by 32 rows of B.
// A thread holds 8 x 8 sums, placed as the tensor cores' mma instruction has them.
#pragma once

#include "abi.cuh"
#include "ptx.cuh"

constexpr int kChunk = 16;  // bytes in one copy or shared-memory load
constexpr int kChunks = kSlab / kChunk;
constexpr int kWarpColumns = 4;
constexpr int kPerThread = 8;  // rows of A, and of B

template <class T, int N>
struct alignas(kChunk) Pack {
  T at[N];
};

// kSlab bytes of kTile rows.
struct alignas(128) Slab {
  char bytes[kTile * kSlab];

  // Eight consecutive rows' copies of one chunk would share two groups of banks.
  // Permuting the chunks by the row spreads them over all eight.
  __device__ __forceinline__ char* chunk(int row, int c) {
    return bytes + row * kSlab + (c ^ (row / 2 % kChunks)) * kChunk;
  }
};

// Where the calling thread's sums lie in the tile.
struct Seat {
  int lane, warp_a, warp_b;

  __device__ __forceinline__ Seat()
      : lane(threadIdx.x % kWarp),
        warp_a(threadIdx.x / kWarp / kWarpColumns * 64),
        warp_b(threadIdx.x / kWarp % kWarpColumns * 32) {}
  __device__ __forceinline__ int a(int i) const { return warp_a + 8 * i + lane / 4; }
  __device__ __forceinline__ int b(int j) const {
    return warp_b + j / 2 * 8 + lane % 4 * 2 + j % 2;
  }
};

template <class Sum>
struct Sums {
  Sum fragment[4][4][4];

  // The sum for rows Seat::a(i) and Seat::b(j).
  __device__ __forceinline__ Sum& at(int i, int j) {
    return fragment[i / 2][j / 2][i % 2 * 2 + j % 2];
  }
};

// Feeds a slab to the tensor cores. Engine::fragment gets each pair of 16 rows of
// A, as the slab's two halves, and 8 rows of B, as its four chunks.
template <class Engine>
struct TensorEngine {
  using Value = float;

  template <class Sum>
  static __device__ __forceinline__ void multiply(Sums<Sum>& sums, Slab& a, Slab& b, Seat seat) {
    unsigned b_rows[4][4];
#pragma unroll
    for (int n = 0; n < 4; n++) {
      ptx::load_matrices(b_rows[n], b.chunk(seat.warp_b + 8 * n + seat.lane % 8, seat.lane / 8));
    }
#pragma unroll
    for (int m = 0; m < 4; m++) {
      unsigned first[4], second[4];
      const int row = seat.warp_a + 16 * m + seat.lane % 16;
      ptx::load_matrices(first, a.chunk(row, seat.lane / 16));
      ptx::load_matrices(second, a.chunk(row, seat.lane / 16 + 2));
      Engine::fragments(sums.fragment[m], first, second, b_rows);
    }
  }
};

// Exact products of bytes.
struct ByteEngine : TensorEngine<ByteEngine> {
  using Sum = int;

  static __device__ __forceinline__ void fragments(int (&c)[4][4], const unsigned (&first)[4],
                                                   const unsigned (&second)[4],
                                                   const unsigned (&b)[4][4]) {
#pragma unroll
    for (int n = 0; n < 4; n++) ptx::mma_u8(c[n], first, b[n][0], b[n][1]);
#pragma unroll
    for (int n = 0; n < 4; n++) ptx::mma_u8(c[n], second, b[n][2], b[n][3]);
  }
};

// Float32 accuracy from half-precision products. split_rows has written each
// number as high + low, 11 bits each, with a slab's 16 highs before its 16 lows.
// Then x * y = xh * yh + xh * yl + xl * yh, but for xl * yl, 2^-22 of it at most.
struct SplitEngine : TensorEngine<SplitEngine> {
  using Sum = float;

  static __device__ __forceinline__ void fragments(float (&c)[4][4], const unsigned (&high)[4],
                                                   const unsigned (&low)[4],
                                                   const unsigned (&b)[4][4]) {
    // Tensor cores truncate as they add, which over a long row is a bias well
    // past float32's error. So they sum one slab, and ordinary additions the rest.
    float slab[4][4] = {};
#pragma unroll
    for (int n = 0; n < 4; n++) ptx::mma_f16(slab[n], low, b[n][0], b[n][1]);
#pragma unroll
    for (int n = 0; n < 4; n++) ptx::mma_f16(slab[n], high, b[n][2], b[n][3]);
#pragma unroll
    for (int n = 0; n < 4; n++) ptx::mma_f16(slab[n], high, b[n][0], b[n][1]);
#pragma unroll
    for (int k = 0; k < 16; k++) c[k / 4][k % 4] += slab[k / 4][k % 4];
  }
};

// Register-blocked multiply-adds in T: 16 loads feed 64 products of chunks.
// With Differences it sums -(a - b)^2 in place of a * b.
template <class T, bool Differences = false>
struct PlainEngine {
  using Value = T;
  using Sum = T;

  static __device__ __forceinline__ void multiply(Sums<T>& sums, Slab& a, Slab& b, Seat seat) {
    constexpr int kDepth = kChunk / sizeof(T);
    using Chunk = Pack<T, kDepth>;
#pragma unroll 1
    for (int c = 0; c < kChunks; c++) {
      Chunk y[kPerThread];
#pragma unroll
      for (int j = 0; j < kPerThread; j++) y[j] = *reinterpret_cast<Chunk*>(b.chunk(seat.b(j), c));
#pragma unroll
      for (int i = 0; i < kPerThread; i++) {
        const Chunk x = *reinterpret_cast<Chunk*>(a.chunk(seat.a(i), c));
#pragma unroll
        for (int k = 0; k < kDepth; k++) {
#pragma unroll
          for (int j = 0; j < kPerThread; j++) {
            const T d = x.at[k] - y[j].at[k];
            T& sum = sums.at(i, j);
            sum = Differences ? fma(-d, d, sum) : fma(x.at[k], y[j].at[k], sum);
          }
        }
      }
    }
  }
};
