// One block's kTile x kTile kernel values, from rows gathered by index.
//
// Slabs flow from global memory through a ring of three buffers, so that two are
// in flight while the engine multiplies the third. A tile that overhangs a
// selection repeats its last row, and the caller ignores those values.
#pragma once

#include "engines.cuh"
#include "kernel_function.cuh"

constexpr int kStages = 3;

// What a tile needs once its slabs are done.
template <class T>
struct Epilogue {
  Terms<T> terms[2 * kTile];  // of A's rows, then B's
  double weights[kTile];
  double row_sums[kWarpColumns][kTile];
};

template <class T>
struct TileMemory {
  struct Stage {
    Slab a, b;
  };
  Stage stages[kStages];

  // The epilogue borrows the last stage, which the next tile does not write
  // before its first barrier.
  __device__ __forceinline__ Epilogue<T>& epilogue() {
    static_assert(sizeof(Epilogue<T>) <= sizeof(Stage));
    return *reinterpret_cast<Epilogue<T>*>(&stages[kStages - 1]);
  }
};

// The rows of a selection from first on.
struct Window {
  const int* index;
  int first, count;

  __device__ __forceinline__ bool holds(int r) const { return first + r < count; }
  __device__ __forceinline__ int row(int r) const {
    const int at = min(first + r, count - 1);
    return index ? index[at] : at;
  }
};

template <class Engine>
struct Tile {
  using T = typename Engine::Value;

  TileMemory<T>& memory;
  const Product& product;
  Seat seat;
  Sums<typename Engine::Sum> sums;

  // Multiplies the rows, and publishes their terms and B's weights, if there are any.
  __device__ __forceinline__ void multiply(Window a, Window b, const double* weights) {
    const int pitch = product.pitch, slabs = pitch / kSlab;
    // Each thread copies one chunk of two rows on each side.
    const int row = threadIdx.x / kChunks, c = threadIdx.x % kChunks;
    const int a_rows[2] = {a.row(row), a.row(row + kTile / 2)};
    const int b_rows[2] = {b.row(row), b.row(row + kTile / 2)};
    const char* const from_a = product.a.rows + c * kChunk;
    const char* const from_b = product.b.rows + c * kChunk;
    // Past the last slab it commits an empty group, so that waits count alike.
    const auto fetch = [&](int slab, int stage) {
      if (slab < slabs) {
#pragma unroll
        for (int h = 0; h < 2; h++) {
          auto& to = memory.stages[stage];
          ptx::copy16_async(to.a.chunk(row + h * kTile / 2, c),
                            from_a + slab * kSlab + i64{a_rows[h]} * pitch);
          ptx::copy16_async(to.b.chunk(row + h * kTile / 2, c),
                            from_b + slab * kSlab + i64{b_rows[h]} * pitch);
        }
      }
      ptx::commit_copies();
    };
    fetch(0, 0);
    fetch(1, 1);

    sums = {};
    for (int slab = 0, stage = 0, spare = kStages - 1; slab < slabs; slab++) {
      ptx::wait_copies<1>();
      __syncthreads();  // every thread's part of this slab is in, and the spare stage is read
      fetch(slab + 2, spare);
      Engine::multiply(sums, memory.stages[stage].a, memory.stages[stage].b, seat);
      spare = stage;
      stage = stage == kStages - 1 ? 0 : stage + 1;
    }

    const int r = threadIdx.x % kTile;
    const bool of_a = threadIdx.x < kTile;
    const void* all_terms = of_a ? product.a.terms : product.b.terms;
    const Terms<T> terms = static_cast<const Terms<T>*>(all_terms)[of_a ? a.row(r) : b.row(r)];
    const double weight = weights && !of_a && b.holds(r) ? weights[b.first + r] : 0;
    __syncthreads();  // the stages are read, so the epilogue may take one
    memory.epilogue().terms[threadIdx.x] = terms;
    if (!of_a) memory.epilogue().weights[r] = weight;
    __syncthreads();  // terms and weights are published
  }

  // Sets values[j] to the kernel value of rows seat.a(i) and seat.b(j).
  __device__ __forceinline__ void row_values(int i, T (&values)[kPerThread]) {
    const Terms<T>* terms = memory.epilogue().terms;
    const Terms<T> a = terms[seat.a(i)];
#pragma unroll
    for (int j = 0; j < kPerThread; j++) {
      const Terms<T> b = terms[kTile + seat.b(j)];
      values[j] = fma(static_cast<T>(sums.at(i, j)), a.scale * b.scale, a.offset + b.offset);
    }
    apply_kernel(values, product.kind, product.degree);
  }
};
