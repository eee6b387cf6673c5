// The warp-wide operations. Each lane stores its operands and awaits the operation, which computes
// the results of all lanes at once.
#pragma once

#include <cstdint>

#include "thread.h"

namespace emulator {

struct Exchange {
  uint64_t value[kWarpSize];
  unsigned source[kWarpSize];  // kShuffle's lane to read
  uint64_t result[kWarpSize];
};

struct MatrixLoad {
  const void* row[kWarpSize];
  uint32_t result[4][kWarpSize];
};

// The registers of D = A*B + C. Each lane adds its own part of C.
struct MatrixProduct {
  uint32_t a[4][kWarpSize];
  uint32_t b[2][kWarpSize];
  double product[kWarpSize][4];  // exact for bytes
};

extern Exchange exchange;
extern const Operation kWarpBarrier, kShuffle, kBallot, kMaximum;

extern MatrixLoad matrix_load;
extern const Operation kLoadMatrices;

extern MatrixProduct matrix_product;
extern const Operation kMultiplyBytes, kMultiplyHalves;

[[gnu::always_inline]] inline uint64_t exchange_values(const Operation& operation, uint64_t value,
                                                       Site site) {
  const unsigned self = lane();
  exchange.value[self] = value;
  await(operation, site);
  return exchange.result[self];
}

// Returns the running lane's four entries of A*B.
[[gnu::always_inline]] inline const double* multiply(const Operation& operation,
                                                     const unsigned (&a)[4], unsigned b0,
                                                     unsigned b1, Site site) {
  const unsigned self = lane();
  for (int i = 0; i < 4; i++) matrix_product.a[i][self] = a[i];
  matrix_product.b[0][self] = b0;
  matrix_product.b[1][self] = b1;
  await(operation, site);
  return matrix_product.product[self];
}

}  // namespace emulator
