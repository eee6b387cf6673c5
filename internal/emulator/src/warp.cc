// The layouts here are those of NVIDIA's PTX ISA manual: "Warp-level matrix load instruction:
// ldmatrix", "Matrix Fragments for mma.m16n8k16 with floating point type" and "Matrix Fragments for
// mma.m16n8k32".
#include "warp.h"

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "trap.h"

namespace emulator {

Exchange exchange;
MatrixLoad matrix_load;
MatrixProduct matrix_product;

namespace {

void shuffle() {
  for (unsigned i = 0; i < kWarpSize; i++) exchange.result[i] = exchange.value[exchange.source[i]];
}

void ballot() {
  uint64_t votes = 0;
  for (unsigned i = 0; i < kWarpSize; i++) votes |= exchange.value[i] << i;
  std::ranges::fill(exchange.result, votes);
}

void maximum() { std::ranges::fill(exchange.result, std::ranges::max(exchange.value)); }

// Lanes 8m to 8m+7 give the rows of matrix m, which goes to register m. Each row's 16 bytes go to
// four consecutive lanes.
void load_matrices() {
  for (unsigned i = 0; i < kWarpSize; i++) {
    const void* row = matrix_load.row[i];
    if (!is_shared(row)) {
      trap(CUDA_ERROR_INVALID_ADDRESS_SPACE, "lane %u's ldmatrix row is not in shared memory", i);
    }
    if (uintptr_t(row) % 16 != 0) {
      trap(CUDA_ERROR_MISALIGNED_ADDRESS, "lane %u's ldmatrix row is misaligned", i);
    }
    std::memcpy(&matrix_load.result[i / 8][i % 8 * 4], row, 16);
  }
}

// Each of these widens the 16 bytes that four lanes hold in one register.
void widen_bytes(const uint32_t* registers, float* values) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(registers);
  std::copy(bytes, bytes + 16, values);
}

void widen_halves(const uint32_t* registers, float* values) {
  const auto* halves = reinterpret_cast<const __m128i*>(registers);
  _mm256_storeu_ps(values, _mm256_cvtph_ps(_mm_loadu_si128(halves)));
}

// Multiplies A (16 by K) and B (K by 8). Lanes 4g to 4g+3 form group g, and hold in lane order:
//
//   a0: A[g][0, K/2)    a1: A[g+8][0, K/2)    a2: A[g][K/2, K)    a3: A[g+8][K/2, K)
//   b0: B[0, K/2)[g]    b1: B[K/2, K)[g]
//   d0, d1: D[g][0, 8)  d2, d3: D[g+8][0, 8)
template <int K, void widen(const uint32_t*, float*), typename Sum>
void multiply_matrices() {
  float a[16][K], b_columns[8][K];
  for (int g = 0; g < 8; g++) {
    for (int r = 0; r < 4; r++)
      widen(&matrix_product.a[r][4 * g], &a[g + r % 2 * 8][r / 2 * K / 2]);
    for (int r = 0; r < 2; r++) widen(&matrix_product.b[r][4 * g], &b_columns[g][r * K / 2]);
  }
  Sum d[16][8] = {};
  for (int k = 0; k < K; k++) {
    Sum b[8];
    for (int n = 0; n < 8; n++) b[n] = b_columns[n][k];
    for (int m = 0; m < 16; m++) {
      for (int n = 0; n < 8; n++) d[m][n] += a[m][k] * b[n];
    }
  }
  for (unsigned lane = 0; lane < kWarpSize; lane++) {
    for (int i = 0; i < 4; i++) {
      matrix_product.product[lane][i] = d[lane / 4 + i / 2 * 8][lane % 4 * 2 + i % 2];
    }
  }
}

}  // namespace

const Operation kWarpBarrier{"__syncwarp", [] {}};
const Operation kShuffle{"shfl.sync", shuffle};
const Operation kBallot{"vote.sync", ballot};
const Operation kMaximum{"redux.sync", maximum};
const Operation kLoadMatrices{"ldmatrix", load_matrices};
// A float holds 32 * 255^2 exactly.
const Operation kMultiplyBytes{"mma.u8", multiply_matrices<32, widen_bytes, float>};
const Operation kMultiplyHalves{"mma.f16", multiply_matrices<16, widen_halves, double>};

}  // namespace emulator
