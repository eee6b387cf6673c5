#pragma once

#include <cstdint>
#include <vector>

#include "kernel.h"
#include "settings.h"
#include "thread.h"

namespace emulator {

struct Launch {
  const Kernel* kernel;
  std::vector<uint64_t> arguments;
  Dim3 grid;
  unsigned threads;  // in a block
  Order order;
  bool cooperative;
};

// Runs every block of a launch, one after another; those of a cooperative launch as far as each
// grid barrier in turn. Throws if one of them traps.
void run_grid(const Launch& launch);

}  // namespace emulator
