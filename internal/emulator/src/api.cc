#include "api.h"

#include <cstdio>
#include <mutex>

namespace emulator {

CUresult driver_call(const std::function<void()>& body, const char* name) {
  static std::mutex turn;
  const std::lock_guard lock(turn);
  try {
    body();
    return CUDA_SUCCESS;
  } catch (const Error& error) {
    if (!error.message.empty()) {
      std::fprintf(stderr, "CUDA emulator: %s: %s\n", name, error.message.c_str());
    }
    return error.code;
  }
}

}  // namespace emulator
