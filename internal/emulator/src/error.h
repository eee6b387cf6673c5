#pragma once

#include <cuda.h>

#include <string>

namespace emulator {

// Thrown to end a driver call, which prints the message, if there is one, and returns the code.
struct Error {
  CUresult code;
  std::string message;
};

// Throws an Error.
[[noreturn, gnu::format(printf, 2, 3)]] void reject(CUresult code, const char* format, ...);

}  // namespace emulator
