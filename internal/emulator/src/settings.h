// The SVMGPU_EMULATOR_* environment variables. Each function reads its variable anew.
#pragma once

#include <cstddef>

namespace emulator {

// The order in which blocks, warps and lanes take their turns.
enum class Order { kForward, kReverse, kShuffled };

Order order_setting();
size_t memory_setting();  // bytes on each device
int devices_setting();

}  // namespace emulator
