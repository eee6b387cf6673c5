// Turns what goes wrong in device code into an Error. Exceptions cannot leave a fiber or a signal
// handler, so these jump instead, and no frame that they leave may own anything.
#pragma once

#include <cuda.h>

#include <functional>

namespace emulator {

// Calls `run`. If that traps or faults, throws an Error that names `kernel` and the thread.
void run_trapping(const char* kernel, const std::function<void()>& run);

// Abandons the running kernel.
[[noreturn, gnu::format(printf, 2, 3)]] void trap(CUresult code, const char* format, ...);

}  // namespace emulator
