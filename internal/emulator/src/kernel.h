#pragma once

#include <cstdint>
#include <vector>

namespace emulator {

// A __global__ function. Its arguments are 8 bytes each.
struct Kernel {
  const char* name;
  void (*call)(const uint64_t* arguments);
  std::vector<bool> takes_pointer;  // for each parameter
  unsigned max_block_size;
};

// The kernels that the library was built with.
extern const std::vector<Kernel> kKernels;

}  // namespace emulator
